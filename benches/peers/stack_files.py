"""Times `rankfold stack --trim 0.1` on frame files, start to finish, beside numpy with scipy.

The frames have just been written, so both sides read them from the page cache where memory allows.
"""

import argparse
import importlib
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

stats: Any = importlib.import_module("scipy.stats")

Array = NDArray[Any]
TRIM = 0.1
FITS_BLOCK = 2880

# A child starts with its parent's peak memory, so a small process stands between us and it.
MEASURE = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss)
sys.exit(status != 0)
"""


def save_fits(path: Path, frame: Array) -> None:
    height, width = frame.shape
    values = {"SIMPLE": "T", "BITPIX": 16, "NAXIS": 2, "NAXIS1": width, "NAXIS2": height}
    cards = [f"{key:8}= {value:>20}" for key, value in {**values, "BZERO": 32768}.items()]
    with path.open("wb") as file:
        file.write("".join(card.ljust(80) for card in [*cards, "END"]).ljust(FITS_BLOCK).encode())
        (frame ^ 0x8000).astype(">u2").tofile(file)
        file.write(bytes(-frame.nbytes % FITS_BLOCK))


def load_frame(path: Path, side: int) -> Array:
    frame: Array
    if path.suffix == ".npy":
        frame = np.load(path)
    else:
        frame = np.fromfile(path, ">u2", side * side, offset=FITS_BLOCK) ^ 0x8000
    return np.reshape(frame, (side, side))


def generate(folder: Path, suffix: str, frames: int, side: int) -> list[Path]:
    def write(number: int) -> Path:
        rng = np.random.default_rng(number)
        frame = rng.integers(1000, 1400, (side, side), np.uint16)
        frame.flat[rng.integers(frame.size, size=frame.size // 200)] = 65_535
        path = folder / f"frame-{number:04}{suffix}"
        (np.save if suffix == ".npy" else save_fits)(path, frame)
        return path

    with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
        return list(pool.map(write, range(frames)))


def run(command: list[object]) -> tuple[float, float, str]:
    """The seconds, the peak resident MiB, and what the command said."""
    words = [sys.executable, "-S", "-c", MEASURE, *map(str, command)]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"rankfold failed: {done.stderr}")
    seconds, peak = map(float, done.stdout.split())
    return seconds, peak / 2 ** (20 if sys.platform == "darwin" else 10), done.stderr


def with_scipy(paths: list[Path], side: int, rows: Array) -> tuple[float, float, Array]:
    """The seconds to read every frame and to compute these rows, and the rows."""
    start = time.perf_counter()
    stack = np.empty((len(paths), side, side), np.uint16)
    for number, path in enumerate(paths):
        stack[number] = load_frame(path, side)
    reading = time.perf_counter() - start
    part = np.ascontiguousarray(stack[:, rows])
    start = time.perf_counter()
    means = stats.trim_mean(part, TRIM, axis=0)
    return reading, time.perf_counter() - start, means


def compare(arguments: argparse.Namespace, suffix: str, folder: Path) -> None:
    side = arguments.side
    paths = generate(folder, suffix, arguments.frames, side)
    output = folder / f"result{suffix}"
    command = [arguments.binary.resolve(), "stack", *paths, "--trim", TRIM, "-o", output]
    runs = []
    for flags in [()] * arguments.runs + [("--timing",)]:
        output.unlink(missing_ok=True)
        runs.append(run([*command, *flags]))
    times, peaks, _ = zip(*runs[:-1], strict=True)

    rows = np.linspace(0, side - 1, math.ceil(side * arguments.fraction)).astype(int)
    *_, expected = with_scipy(paths, side, rows)
    warm = [with_scipy(paths, side, rows) for _ in range(arguments.runs)]
    reading = statistics.median(seconds for seconds, _, _ in warm)
    computing = statistics.median(seconds for _, seconds, _ in warm)
    if suffix == ".npy":
        result = np.load(output)
    else:
        # The header grows with the names of the frames.
        start = output.stat().st_size - math.ceil(4 * side * side / FITS_BLOCK) * FITS_BLOCK
        result = np.fromfile(output, ">f4", side * side, offset=start).reshape(side, side)
    if not np.array_equal(result[rows], expected.astype(np.float32)):
        sys.exit(f"{suffix}: the result differs from scipy's")

    ours, theirs = statistics.median(times), reading + computing * side / len(rows)
    each = ", ".join(f"{seconds:.2f}" for seconds in times)
    print(f"{arguments.frames} frames of {side} x {side} u16 as {suffix}")
    print(f"  rankfold: {ours:.2f} s (the median of {each}), peak {max(peaks):.0f} MiB")
    print(f"  one more run with --timing: {runs[-1][2].splitlines()[-1].split(': ')[-1]}")
    print(
        f"  numpy and scipy: {theirs:.2f} s, or {theirs / ours:.1f} times as long (reading"
        f" {reading:.2f} s; trim_mean {computing:.2f} s on {len(rows)} of {side} rows, scaled)"
    )
    print("  the results are equal on those rows", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True, help="the rankfold program")
    parser.add_argument("--frames", type=int, default=100)
    parser.add_argument("--side", type=int, default=4096)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--fraction", type=float, default=1 / 16, help="of the rows, for scipy")
    arguments = parser.parse_args()
    if min(arguments.frames - 1, arguments.side, arguments.runs) < 1:
        parser.error("--frames must be at least 2, and --side and --runs at least 1")
    if not 0 < arguments.fraction <= 1:
        parser.error("--fraction must be above 0 and at most 1")
    for suffix in (".npy", ".fits"):
        with tempfile.TemporaryDirectory() as folder:
            compare(arguments, suffix, Path(folder))


if __name__ == "__main__":
    main()
