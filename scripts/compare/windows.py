"""Filters of pictures and volumes, with axes and footprints, against scipy.ndimage."""

import numpy as np
from checker import Array, Checker
from peers import NDIMAGE_MODES, agree, ndimage, near, skipping, spiky, widened, with_holes


def ball(radius: int, axes: int) -> Array:
    """As scikit-image's `disk` and `ball`."""
    offsets = np.indices((2 * radius + 1,) * axes) - radius
    return np.asarray((offsets**2).sum(0) <= radius**2)


def compare_ranks(
    checker: Checker, name: str, array: Array, axes: tuple[int, ...], rng: np.random.Generator
) -> None:
    command = ["filter", array, "--axes", ",".join(map(str, axes))]
    name = f"along {axes} of {name}"
    sides = (3, 7, 5)[-len(axes) :]
    actual = checker.run(*command, "--size", "x".join(map(str, sides)), "--median")
    agree(checker, f"box median {name}", actual, ndimage.median_filter(array, sides, axes=axes))

    cells = ball(2, len(axes))
    flags = ["--size", 5, "--footprint", "disk", "--edge", "mirror"]
    actual = checker.run(*command, *flags, "--quantile", 0.25, "--method", "lower")
    expected = ndimage.percentile_filter(array, 25, footprint=cells, mode="mirror", axes=axes)
    agree(checker, f"round percentile {name}", actual, expected)

    cells = rng.random((2, 5, 4)[-len(axes) :]) < 0.6
    edge = str(rng.choice(list(NDIMAGE_MODES)))
    flags = ["--footprint", cells, "--edge", edge, "--method", "nearest"]
    actual = checker.run(*command, *flags, "--quantile", 2 / (cells.sum() - 1))
    mode = NDIMAGE_MODES[edge]
    expected = ndimage.rank_filter(array, 2, footprint=cells, mode=mode, cval=7, axes=axes)
    agree(checker, f"rank in a ragged footprint, {edge}, {name}", actual, expected)


def compare_generic(checker: Checker, name: str, array: Array, missing: int | None) -> None:
    cells = ball(2, array.ndim)
    command = ["filter", array, "--footprint", cells, "--edge", "missing", *skipping(missing)]

    def of_present(window: Array, statistic: str) -> float:
        present = window[~np.isnan(window)]
        if present.size == 0:
            return np.nan
        if statistic == "--mad":
            return float(np.median(np.abs(present - np.median(present))))
        return float(np.quantile(present, 0.8))

    for statistic, ulps in [("--mad", 8), ("--quantile=0.8", 2)]:
        expected = ndimage.generic_filter(
            widened(array, missing),
            of_present,
            footprint=cells,
            mode="constant",
            cval=np.nan,
            extra_arguments=(statistic,),
        )
        near(
            checker,
            f"filter {statistic} of {name}",
            checker.run(*command, statistic),
            expected,
            ulps,
        )


def compare(checker: Checker) -> None:
    rng = np.random.default_rng(4)
    volume = spiky(rng, 9, 20, 23)
    compare_ranks(checker, "a generated volume", volume, (0, 1, 2), rng)
    compare_ranks(checker, "a generated volume", volume, (0, 2), rng)
    words = rng.integers(60_000, size=(8, 2, 11, 12), dtype=np.uint16)
    compare_ranks(checker, "a volume with channels", words, (0, 2, 3), rng)
    compare_generic(checker, "a generated volume", with_holes(rng, volume[:6, :12], 0.2), None)
    compare_generic(checker, "a generated picture", rng.integers(9, size=(30, 40), dtype="u1"), 0)
    if (video := checker.real("stack_bulk_water_u8.npy")) is not None:
        compare_ranks(checker, "the microscope video", video[:, :60, :70], (0, 1, 2), rng)
    if (sky := checker.real("image_hubble_green_u8.npy")) is not None:
        compare_ranks(checker, "the deep field", sky[:400], (0, 1), rng)
    if (points := checker.real("points_table_scene_f32.npy")) is not None:
        depths = points[:, 2].reshape(480, 640)[200:260, 300:380]
        compare_generic(checker, "the real depth image", depths, None)
