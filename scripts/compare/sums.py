"""index-sum and segments, against math.fsum and numpy's unbuffered ufuncs."""

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np
from checker import Array, Checker


def nearest_f32(rounded: float, error: float) -> np.float32:
    """Rounds to f32 a number given as its nearest f64 and what is left, without rounding twice."""
    if error != 0 and np.float64(rounded).view(np.uint64) % 2 == 0:
        rounded = math.nextafter(rounded, math.copysign(math.inf, error))
    return np.float32(rounded)


def exact_sum(terms: list[float]) -> np.float32:
    total = math.fsum(terms)
    return nearest_f32(total, math.fsum([*terms, -total]))


def exact_mean(terms: list[float]) -> np.float32:
    if not terms:
        return np.float32(math.nan)
    mean = sum(map(Fraction, terms), Fraction()) / len(terms)
    return nearest_f32(float(mean), float(mean - Fraction(float(mean))))


def by_bin(
    reduce: Callable[[list[float]], np.float32], index: Array, values: Array, bins: int
) -> Array:
    columns = values.reshape(len(index), -1).T
    results = [[reduce(column[index == at].tolist()) for column in columns] for at in range(bins)]
    return np.array(results).reshape(bins, *values.shape[1:])


def with_ufunc(ufunc: np.ufunc, start: Array, index: Array, values: Array) -> Array:
    results = start.copy()
    ufunc.at(results, index, values.astype(start.dtype))
    return results


def compare_floats(checker: Checker, rng: np.random.Generator) -> None:
    bins = 300
    index = (rng.zipf(1.2, 20_000) - 1) % (bins - 5)
    scales = 10.0 ** rng.integers(-20, 20, (len(index), 3))
    values = (rng.standard_normal(scales.shape) * scales).astype(np.float32)
    order = np.argsort(index)
    offsets = np.searchsorted(index[order], np.arange(bins + 1))
    infinities = np.full((bins, 3), np.inf, np.float32)
    expected = {
        "sum": by_bin(exact_sum, index, values, bins),
        "mean": by_bin(exact_mean, index, values, bins),
        "min": with_ufunc(np.minimum, infinities, index, values),
        "max": with_ufunc(np.maximum, -infinities, index, values),
        "count": np.bincount(index, minlength=bins).astype(np.uint32),
    }
    for op, results in expected.items():
        by_index = checker.run("index-sum", index, values, "--bins", bins, "--op", op)
        checker.same(f"index-sum --op {op}", by_index, results)
        by_segment = checker.run("segments", offsets, values[order], "--op", op)
        checker.same(f"segments --op {op}", by_segment, results)

    old = rng.standard_normal((100, 3)).astype(np.float32)
    joined = by_bin(exact_sum, np.r_[index, :100], np.r_[values, old], 100)
    actual = checker.run("index-sum", index, values, "--into", old, "--skip-bad")
    checker.same("index-sum --into --skip-bad", actual, joined)


def compare_types(checker: Checker, rng: np.random.Generator) -> None:
    index = rng.integers(7, size=500)
    for code in ["?", "u1", ">u2", "u4", ">u8", "i1", "i2", ">i4", "i8", "f2", ">f4", ">f8"]:
        kind = np.dtype(code).kind
        drawn = rng.integers(2 if code == "?" else 2**31, size=(500, 2, 3))
        values = np.asfortranarray((drawn % 1000 if kind == "f" else drawn).astype(code))
        # Totals of integers are widened where 32 bits cannot hold them.
        size = 8 if kind != "f" and values.itemsize >= 4 else 4
        start = np.zeros((7, 2, 3), f"{kind.replace('b', 'u')}{size}")
        expected = with_ufunc(np.add, start, index, values)
        checker.same(f"index-sum of {code}", checker.run("index-sum", index, values), expected)


def compare_mesh(checker: Checker, name: str, faces: Array, rng: np.random.Generator) -> None:
    of_triangles = rng.standard_normal(len(faces)).astype(np.float32)
    of_corners = np.repeat(of_triangles[:, None], 3, axis=1)
    expected = by_bin(exact_sum, faces.ravel(), of_corners.ravel(), int(faces.max()) + 1)
    checker.same(f"index-sum onto {name}", checker.run("index-sum", faces, of_corners), expected)


def compare(checker: Checker) -> None:
    rng = np.random.default_rng(1)
    compare_floats(checker, rng)
    compare_types(checker, rng)
    compare_mesh(checker, "a generated mesh", rng.integers(500, size=(1000, 3)), rng)
    if (faces := checker.real("faces_spot_u32.npy")) is not None:
        compare_mesh(checker, "the real mesh", faces, rng)
