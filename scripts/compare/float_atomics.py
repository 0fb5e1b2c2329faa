"""Prints the error of index-sum beside that of PyTorch's float atomics. It needs CUDA."""

import argparse
import importlib
import math
import tempfile
from pathlib import Path

import numpy as np
from checker import Array, Checker

N = 1 << 22


def with_atomics(index: Array, values: Array, bins: int) -> Array:
    torch = importlib.import_module("torch")
    on_gpu = [torch.from_numpy(array).cuda() for array in (index, values)]
    sums: Array = torch.zeros(bins, device="cuda").index_add_(0, *on_gpu).cpu().numpy()
    return sums


def describe(runs: list[Array], exact: Array) -> str:
    """The worst error in units of the last place, and how many bins differ between two runs."""
    worst = np.max(np.abs(runs[0] - exact) / np.spacing(np.abs(exact).astype(np.float32)))
    return f"{worst:,.1f} | {np.mean(runs[0] != runs[1]):.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True, help="the rankfold program")
    binary = parser.parse_args().binary.resolve()
    rng = np.random.default_rng(1)
    cases = [
        ("uniform in 0..1", 1 << 16, rng.random(N)),
        ("uniform in 0..1", 16, rng.random(N)),
        ("standard normal", 1 << 16, rng.standard_normal(N)),
        ("`[1e8, 1, -1e8, 1]` repeated", 1, np.resize([1e8, 1, -1e8, 1], N)),
    ]
    print("| Values | Bins | Atomics: error | Changed | rankfold: error | Changed |")
    with tempfile.TemporaryDirectory() as scratch:
        checker = Checker(binary, Path(scratch), None)
        for name, bins, drawn in cases:
            index, values = np.sort(rng.integers(bins, size=N)), drawn.astype(np.float32)
            groups = np.split(values, np.searchsorted(index, np.arange(1, bins)))
            exact = np.array([math.fsum(group.tolist()) for group in groups])
            order = rng.permutation(N)
            index, values = index[order], values[order]
            theirs = [with_atomics(index, values, bins) for _ in range(2)]
            ours = [checker.run("index-sum", index, values, "--bins", bins) for _ in range(2)]
            print(f"| {name} | {bins:,} | {describe(theirs, exact)} | {describe(ours, exact)} |")


if __name__ == "__main__":
    main()
