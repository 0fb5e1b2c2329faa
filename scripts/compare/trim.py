"""stack, rolling, filter and segment statistics, against scipy and pandas."""

import itertools
import warnings

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from checker import Array, Checker
from peers import NDIMAGE_MODES, agree, ndimage, pandas, spiky, stats, with_holes


def compare_stack(checker: Checker, name: str, frames: Array) -> None:
    wide = frames.astype(np.float64)
    for fraction, axis in [(0.1, 0), (0.29, 0), (0.35, -1)]:
        actual = checker.run("stack", frames, "--trim", fraction, "--axis", axis)
        expected = stats.trim_mean(wide, fraction, axis=axis)
        agree(checker, f"stack --trim {fraction} --axis {axis} of {name}", actual, expected)
    actual = checker.run("stack", *frames, "--median")
    agree(checker, f"stack --median of {name}, a file a frame", actual, np.median(wide, 0))

    corner = wide[:, :10, :10]
    expected = np.asarray(stats.mstats.winsorize(corner, (0.25, 0.125), axis=0).mean(0))
    actual = checker.run("stack", frames, "--trim", "0.25,0.125", "--winsorize")[:10, :10]
    agree(checker, f"stack --winsorize of {name}", actual, expected)

    offsets = np.array([1, 4, len(frames) - 2])
    expected = np.array([np.median(frames[a:b], 0) for a, b in itertools.pairwise(offsets)])
    actual = checker.run("segments", offsets, frames, "--median")
    agree(checker, f"segments --median of {name}", actual, expected)


def compare_series(checker: Checker, name: str, series: Array) -> None:
    wide = series.astype(np.float64)
    for window, center, least in [(8, False, None), (8, True, 3), (288, True, 1), (5001, False, 9)]:
        flags = ["--center"] * center + ["--min-count", least] * (least is not None)
        actual = checker.run("rolling", series, "--window", window, "--median", *flags)
        expected = pandas.Series(wide).rolling(window, least, center).median().to_numpy()
        agree(checker, f"rolling --median of {window} {flags} on {name}", actual, expected)
    for window in (31, 101):
        actual = checker.run("rolling", series, "--window", window, "--trim", 0.1)[window - 1 :]
        expected = stats.trim_mean(sliding_window_view(wide, window), 0.1, axis=1)
        agree(checker, f"rolling --trim of {window} on {name}", actual, expected)

    offsets = np.r_[0, np.unique(np.geomspace(1, len(series), 40).astype(int))]
    parts = [wide[start:end] for start, end in itertools.pairwise(offsets)]
    expected = np.array([stats.trim_mean(part, 0.2, nan_policy="omit") for part in parts])
    actual = checker.run("segments", offsets, series, "--trim", 0.2, "--min-count", 1)
    agree(checker, f"segments --trim of {name}", actual, expected)


def compare_picture(checker: Checker, name: str, picture: Array, sides: list[int]) -> None:
    for side, (edge, mode) in zip(sides, itertools.cycle(NDIMAGE_MODES.items())):
        actual = checker.run("filter", picture, "--size", side, "--median", "--edge", edge)
        expected = ndimage.median_filter(picture, side, mode=mode, cval=7, axes=(0, 1))
        agree(checker, f"filter --median of {side}, {edge}, on {name}", actual, expected)

    channels = [(0, 0)] * (picture.ndim - 2)
    padded = np.pad(picture.astype(np.float64), [(2, 1), (3, 2), *channels], "symmetric")
    windows = sliding_window_view(padded, (4, 6), (0, 1)).reshape(*picture.shape, -1)
    actual = checker.run("filter", picture, "--size", "4x6", "--trim", 0.25)
    expected = stats.trim_mean(windows, 0.25, axis=-1)
    agree(checker, f"filter --trim of 4x6 on {name}", actual, expected)


def compare_holes(checker: Checker, name: str, depths: Array) -> None:
    for side in (5, 9):
        padded = np.pad(depths.astype(np.float64), side // 2, constant_values=np.nan)
        windows = sliding_window_view(padded, (side, side)).reshape(*depths.shape, -1)
        command = ["filter", depths, "--size", side, "--median", "--edge", "missing"]
        filled = checker.run(*command, "--min-count", 1)
        agree(checker, f"filling holes by {side} in {name}", filled, np.nanmedian(windows, -1))
        spread = checker.run(*command)
        agree(checker, f"spreading holes by {side} in {name}", spread, np.median(windows, -1))


def compare_generated(checker: Checker, rng: np.random.Generator) -> None:
    compare_stack(checker, "generated floats", spiky(rng, 20, 30, 140))
    compare_stack(checker, "generated words", spiky(rng, 200, 12, 11).clip(0, 60_000).astype("u2"))
    compare_series(checker, "a generated series", with_holes(rng, spiky(rng, 6000)))
    colour = rng.integers(256, size=(40, 50, 3), dtype=np.uint8)
    compare_picture(checker, "a generated picture", colour, [3, 5, 7, 9, 15])
    compare_holes(checker, "a generated depth image", with_holes(rng, spiky(rng, 60, 70)))


def compare(checker: Checker) -> None:
    rng = np.random.default_rng(1)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "All-NaN slice")
        compare_generated(checker, rng)
        if (frames := checker.real("stack_bulk_water_u8.npy")) is not None:
            compare_stack(checker, "the microscope video", frames)
        if (series := checker.real("series_tweets_f32.npy")) is not None:
            compare_series(checker, "the message counts", series)
        if (sky := checker.real("image_hubble_green_u8.npy")) is not None:
            compare_picture(checker, "the deep field", sky, [3, 5, 15])
            compare_picture(checker, "a corner of the deep field", sky[:150, :200], [51])
        if (points := checker.real("points_table_scene_f32.npy")) is not None:
            compare_holes(checker, "the real depth image", points[:, 2].reshape(480, 640))
