"""The libraries that statistics are compared with, and how near a result must be to theirs."""

import importlib
from typing import Any

import numpy as np
from checker import Array, Checker

# These ship without type annotations.
astropy_stats: Any = importlib.import_module("astropy.stats")
ndimage: Any = importlib.import_module("scipy.ndimage")
pandas: Any = importlib.import_module("pandas")
stats: Any = importlib.import_module("scipy.stats")

NDIMAGE_MODES = {
    "symmetric": "reflect",
    "mirror": "mirror",
    "nearest": "nearest",
    "wrap": "wrap",
    "constant=7": "constant",
}


def agree(checker: Checker, name: str, actual: Array, expected: Array) -> None:
    """These samples have so few digits that their totals in f64 are exact."""
    checker.same(name, actual, expected.astype(np.float32))


def near(checker: Checker, name: str, actual: Array, expected: Array, ulps: int) -> None:
    """Within so many steps of f32."""
    checker.close(name, actual, expected, ulps * np.spacing(np.abs(expected).astype(np.float32)))


def spiky(rng: np.random.Generator, *shape: int) -> Array:
    return (100 + 20 * rng.pareto(1.5, shape)).astype(np.float32)


def with_holes(rng: np.random.Generator, samples: Array, part: float = 0.01) -> Array:
    return np.where(rng.random(samples.shape) < part, np.float32(np.nan), samples)


def widened(samples: Array, missing: float | None = None) -> Array:
    """As f64, with NaN for the value that means missing."""
    wide = samples.astype(np.float64)
    return wide if missing is None else np.where(wide == missing, np.nan, wide)


def skipping(missing: float | None) -> list[object]:
    """The flags that leave out NaN, and any value that means missing."""
    return ["--min-count", 1, *([] if missing is None else ["--missing", missing])]
