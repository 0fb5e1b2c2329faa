"""Quantiles, the MAD and weighted means of stacks, series and groups, against their peers."""

import io
import subprocess
from typing import Literal

import numpy as np
from checker import Array, Checker
from clipping import Clip
from numpy.lib.stride_tricks import sliding_window_view
from peers import agree, near, pandas, skipping, spiky, stats, widened, with_holes

Method = Literal["linear", "lower", "higher", "nearest", "midpoint"]
Quantiles = list[tuple[float, Method]]
QUANTILES: Quantiles = [
    (0.9, "linear"),
    (0.29, "lower"),
    (0.05, "higher"),
    (0.25, "nearest"),
    (0.7, "midpoint"),
]


def mad(wide: Array, axis: int = 0) -> Array:
    return np.asarray(stats.median_abs_deviation(wide, axis, nan_policy="omit"))


def judge(checker: Checker, name: str, actual: Array, expected: Array, method: Method) -> None:
    """Only an interpolated quantile may be off."""
    if method == "linear":
        near(checker, name, actual, expected, 2)
    else:
        agree(checker, name, actual, expected)


def compare_stack(
    checker: Checker, name: str, frames: Array, missing: int | None, quantiles: Quantiles
) -> None:
    wide, command = widened(frames, missing), ["stack", frames, *skipping(missing)]
    for q, method in quantiles:
        actual = checker.run(*command, "--quantile", q, "--method", method)
        expected = np.nanquantile(wide, q, axis=0, method=method)
        judge(checker, f"stack --quantile {q} {method} of {name}", actual, expected, method)
    near(checker, f"stack --mad of {name}", checker.run(*command, "--mad"), mad(wide), 8)
    weights = np.random.default_rng(len(frames)).integers(0, 1000, len(frames)) / 64
    expected = np.ma.filled(np.ma.average(np.ma.masked_invalid(wide), 0, weights), np.nan)
    actual = checker.run(*command, "--trim", 0, "--weights", weights)
    agree(checker, f"stack --weights of {name}", actual, expected)


def compare_series(checker: Checker, name: str, series: Array) -> None:
    wide = widened(series)
    for window, (q, method) in zip([288, 8, 31, 7, 2001], QUANTILES, strict=True):
        flags = ["--window", window, "--center", "--min-count", 3]
        actual = checker.run("rolling", series, *flags, "--quantile", q, "--method", method)
        expected = pandas.Series(wide).rolling(window, 3, True).quantile(q, method).to_numpy()
        judge(checker, f"rolling --quantile {q} {method} on {name}", actual, expected, method)
    for window in (8, 101):
        actual = checker.run("rolling", series, "--window", window, "--mad")[window - 1 :]
        expected = stats.median_abs_deviation(sliding_window_view(wide, window), 1)
        near(checker, f"rolling --mad of {window} on {name}", actual, expected, 8)


def compare_groups(checker: Checker, name: str, keys: Array, values: Array) -> None:
    """Every key up to the largest must have a value. Sorted by key, the groups are segments."""
    groups = pandas.Series(widened(values)).groupby(keys)
    offsets = np.r_[0, np.bincount(keys).cumsum()]
    command = ["segments", offsets, values[np.argsort(keys)], "--min-count", 1]
    for q, method in QUANTILES[:2]:
        actual = checker.run(*command, "--quantile", q, "--method", method)
        expected = groups.quantile(q, method).to_numpy()
        judge(checker, f"segments --quantile {q} {method} of {name}", actual, expected, method)
    mads = groups.apply(lambda group: float(mad(group.to_numpy()))).to_numpy()
    near(checker, f"segments --mad of {name}", checker.run(*command, "--mad"), mads, 8)

    np.savetxt(table := checker.scratch / "groups.txt", np.c_[keys, values], ["%d", "%.17g"])
    example = checker.binary.parent / "examples" / "by_group"
    printed = subprocess.run([example, table], capture_output=True, text=True, check=True).stdout
    columns = np.genfromtxt(io.StringIO(printed), names=True)
    clip = Clip(spread="mad")
    for column, expected in {
        "median": groups.median(),
        "upper_quartile": groups.quantile(0.75),
        "second_smallest": groups.apply(lambda group: np.sort(np.r_[group, np.nan])[1]),
        "mad": mads,
        "clipped_mean": groups.apply(lambda group: clip.kept(group.to_numpy())[0].mean()),
    }.items():
        wanted = np.asarray(expected, np.float64)
        checker.close(f"{column} by group of {name}", columns[column], wanted, 1e-13 * wanted)


def compare(checker: Checker) -> None:
    rng = np.random.default_rng(3)
    floats = with_holes(rng, spiky(rng, 20, 10, 40), 0.1)
    compare_stack(checker, "generated floats", floats, None, QUANTILES)
    words = np.nan_to_num(with_holes(rng, spiky(rng, 200, 12, 11), 0.2), nan=-9).clip(-9, 30_000)
    compare_stack(checker, "generated words", words.astype("i2"), -9, QUANTILES[:2])
    series = with_holes(rng, spiky(rng, 6000))
    compare_series(checker, "a generated series", series)
    keys = np.unique(rng.geometric(0.08, len(series)), return_inverse=True)[1]
    compare_groups(checker, "a generated series", keys, series)
    if (frames := checker.real("stack_bulk_water_u8.npy")) is not None:
        compare_stack(checker, "the microscope video", frames[:, :30, :80], None, QUANTILES[:1])
    if (counts := checker.real("series_tweets_f32.npy")) is not None:
        compare_series(checker, "the message counts", counts)
        # There is a count for every five minutes.
        compare_groups(checker, "the counts by hour", np.arange(len(counts)) // 12 % 24, counts)
