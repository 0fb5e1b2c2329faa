"""sort, argsort, rank and top-k, against numpy's stable sort and scipy's rankdata."""

import importlib
from typing import Any

import numpy as np
from checker import Array, Checker

stats: Any = importlib.import_module("scipy.stats")

TIES = ["average", "min", "max", "dense", "ordinal"]


def reversed_keys(keys: Array) -> Array:
    """Keys whose rising order is the falling order of these, with the same ties and NaNs."""
    flipped: Array = -keys if keys.dtype.kind == "f" else ~keys
    return flipped


def stable_order(keys: Array, axis: int, descending: bool) -> Array:
    return np.argsort(reversed_keys(keys) if descending else keys, axis, kind="stable")


def compare_sorts(checker: Checker, name: str, keys: Array, axis: int, descending: bool) -> None:
    flags = ["--axis", axis, *["--descending"] * descending]
    label = f"{' '.join(map(str, flags))} of {name}"
    order = stable_order(keys, axis, descending)
    checker.same(f"argsort {label}", checker.run("argsort", keys, *flags), order.astype(np.uint32))
    expected = np.take_along_axis(keys, order, axis)
    checker.same(f"sort {label}", checker.run("sort", keys, *flags), expected)


def compare_nan_first(checker: Checker, name: str, keys: Array) -> None:
    order = np.lexsort((keys, ~np.isnan(keys)))
    actual = checker.run("argsort", keys, "--nan", "first", "--origin", 1)
    checker.same(f"argsort --nan first --origin 1 of {name}", actual, order.astype(np.uint32) + 1)


def compare_ranks(checker: Checker, name: str, keys: Array, axis: int, descending: bool) -> None:
    flags = ["--axis", axis, *["--descending"] * descending]
    ranked = reversed_keys(keys) if descending else keys
    for ties in TIES:
        expected = stats.rankdata(ranked, ties, axis=axis, nan_policy="omit").astype(np.float64)
        actual = checker.run("rank", keys, "--ties", ties, *flags)
        checker.same(f"rank --ties {ties} {' '.join(map(str, flags))} of {name}", actual, expected)


def compare_top(checker: Checker, name: str, keys: Array, axis: int, k: int) -> None:
    indices = checker.scratch / "indices.npy"
    for flags in ([], ["--smallest"]):
        order = stable_order(keys, axis, not flags).take(range(k), axis)
        values = checker.run("top-k", keys, "-k", k, "--axis", axis, "--indices", indices, *flags)
        label = " ".join([f"top-k -k {k} --axis {axis}", *flags, f"of {name}"])
        checker.same(label, values, np.take_along_axis(keys, order, axis))
        checker.same(f"{label}: indices", np.load(indices), order.astype(np.uint32))


def compare_types(checker: Checker, rng: np.random.Generator) -> None:
    codes = ["?", "u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8"]
    for number, code in enumerate(codes):
        # A few values of any bits, so that there are ties.
        pool = np.frombuffer(rng.bytes(400), code) if code != "?" else np.array([False, True])
        if pool.dtype.kind == "f":
            pool = np.r_[pool[:40], np.array([0.0, -0.0, np.inf, -np.inf, np.nan], code)]
        keys = rng.choice(pool, (7, 90, 11))
        compare_sorts(checker, f"type {code}", keys, number % 3, number % 2 == 1)
    wide = rng.integers(2**62, 2**62 + 50, (300, 4))
    compare_ranks(checker, "64-bit integers", wide, 0, True)
    compare_top(checker, "64-bit integers", wide, 0, 17)


def compare_depths(checker: Checker, name: str, depths: Array) -> None:
    for descending in (False, True):
        compare_sorts(checker, name, depths, -1, descending)
    for row_len in (32, 640):
        compare_sorts(
            checker, f"{name} in rows of {row_len}", depths.reshape(-1, row_len), 1, False
        )
    compare_nan_first(checker, name, depths)
    compare_ranks(checker, name, depths, -1, False)
    compare_top(checker, name, depths, 0, 1000)
    compare_top(checker, f"{name} in rows", depths.reshape(-1, 640), 1, 8)


def compare(checker: Checker) -> None:
    rng = np.random.default_rng(1)
    compare_types(checker, rng)
    depths = rng.standard_normal(640 * 30).round(2).astype(np.float32)
    depths[rng.random(len(depths)) < 0.3] = np.nan
    compare_depths(checker, "generated depths", depths)
    if (points := checker.real("points_table_scene_f32.npy")) is not None:
        compare_depths(checker, "the real depths", points[:, 2])
