"""Runs the command line on arrays, and keeps the score of its comparisons."""

import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass
class Checker:
    binary: Path
    scratch: Path
    folder: Path | None
    passed: int = 0
    failed: int = 0

    def real(self, name: str) -> Array | None:
        """A file of the folder of real data, or None if no folder was given."""
        return None if self.folder is None else np.load(self.folder / name)

    def run(self, *arguments: object) -> Array:
        """What the command writes to `-o`. An array among the arguments goes through a file."""
        result: Array = np.load(self.write(".npy", *arguments))
        return result

    def write(self, suffix: str, *arguments: object) -> Path:
        """Like `run`, but gives the output file, whose format the suffix picks."""
        words = []
        for position, argument in enumerate(arguments):
            if isinstance(argument, np.ndarray):
                np.save(path := self.scratch / f"argument-{position}.npy", argument)
                words.append(str(path))
            else:
                words.append(str(argument))
        output = self.scratch / f"output{suffix}"
        output.unlink(missing_ok=True)
        command = [str(self.binary), *words, "-o", str(output)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise RuntimeError(f"{' '.join(command)} failed: {done.stderr.strip()}")
        return output

    def refuses(self, name: str, cause: str, *arguments: object) -> None:
        try:
            self.run(*arguments)
            self.report(name, "it succeeded")
        except RuntimeError as error:
            self.report(name, None if cause in str(error) else str(error))

    def same(self, name: str, actual: Array, expected: Array) -> None:
        """The types, the shapes and the values must match, down to the sign of a zero."""
        if actual.dtype != expected.dtype:
            self.report(name, f"type {actual.dtype}, not {expected.dtype}")
        elif actual.shape != expected.shape:
            self.report(name, f"shape {actual.shape}, not {expected.shape}")
        else:
            equal = (actual == expected) & (np.signbit(actual) == np.signbit(expected))
            self.judge(name, actual, expected, equal)

    def close(self, name: str, actual: Array, expected: Array, tolerance: Array | float) -> None:
        """The shapes must match, and each value must be within an absolute tolerance."""
        if actual.shape != expected.shape:
            self.report(name, f"shape {actual.shape}, not {expected.shape}")
            return
        with np.errstate(invalid="ignore"):
            near = np.abs(actual.astype(np.float64) - expected) <= tolerance
        self.judge(name, actual, expected, near | (actual == expected))

    def judge(self, name: str, actual: Array, expected: Array, right: Array) -> None:
        wrong = np.flatnonzero(~(right | (np.isnan(actual) & np.isnan(expected))))
        fault = None
        if wrong.size:
            at = wrong[0]
            fault = f"{wrong.size} differ; {at} is {actual.flat[at]}, not {expected.flat[at]}"
        self.report(name, fault)

    def report(self, name: str, fault: str | None) -> None:
        self.passed += fault is None
        self.failed += fault is not None
        print(f"ok      {name}" if fault is None else f"FAILED  {name}: {fault}", flush=True)
