"""Sigma clipping, with weights and deviations, against astropy and numpy."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np
from checker import Array, Checker
from peers import agree, astropy_stats, near, skipping, spiky, widened, with_holes


@dataclass
class Clip:
    low: float = 3
    high: float = 3
    around: str = "median"
    spread: str = "std"
    rounds: int | None = 5

    def flags(self) -> list[object]:
        sigmas = f"{self.low},{self.high}"
        rules = ["--around", self.around, "--spread", self.spread, "--rounds", self.rounds or "all"]
        return ["--sigma-clip", sigmas, *rules]

    def kept(self, wide: Array) -> tuple[Any, Array]:
        """What astropy keeps along axis 0, and where no sample is within rounding of a bound."""
        tight, loose = (
            astropy_stats.sigma_clip(
                np.ma.masked_invalid(wide),
                sigma_lower=self.low * factor,
                sigma_upper=self.high * factor,
                maxiters=self.rounds,
                cenfunc=self.around,
                stdfunc="mad_std" if self.spread == "mad" else "std",
                axis=0,
            )
            for factor in (1 - 3e-6, 1 + 3e-6)
        )
        return tight, (tight.mask == loose.mask).all(0)


# Most of a run's time goes to compiling its kernels, so each kind of data takes only some of these.
USUAL, ROBUST = Clip(), Clip(spread="mad")
ABOUT_MEAN = Clip(2.1, 2.6, around="mean", rounds=None)
ONE_ROUND = Clip(3.5, 2.5, around="mean", spread="mad", rounds=1)
TIGHT = Clip(1.7, 1.9, spread="mad", rounds=None)


def compare_stack(
    checker: Checker,
    name: str,
    clip: Clip,
    wide: Array,
    arguments: list[object],
    weights: Array | None = None,
) -> None:
    """`arguments` must give the command line the samples `wide`."""
    counts, deviations = checker.scratch / "counts.npy", checker.scratch / "deviations.npy"
    flags = [*clip.flags(), "--counts", counts, "--deviation", deviations]
    flags += [] if weights is None else ["--weights", weights]
    actual = checker.run("stack", *arguments, *flags)
    kept, clear = clip.kept(wide)
    name = f"{name} by {clip}"
    if clear.mean() < 0.95:
        checker.report(f"stack of {name}", "too many samples lie on a bound")
    means = np.ma.filled(np.ma.average(kept, 0, weights), np.nan)
    agree(checker, f"stack of {name}", actual[clear], means[clear])
    expected = kept.count(0).astype(np.uint32)
    checker.same(f"stack --counts of {name}", np.load(counts)[clear], expected[clear])
    expected = kept.std(0).filled(np.nan)
    near(checker, f"stack --deviation of {name}", np.load(deviations)[clear], expected[clear], 8)


def compare_frames(
    checker: Checker, name: str, frames: Array, missing: int | None, clips: list[Clip]
) -> None:
    rng = np.random.default_rng(len(frames))
    wide, arguments = widened(frames, missing), [frames, *skipping(missing)]
    for clip in clips:
        compare_stack(checker, name, clip, wide, arguments)

    weights = rng.integers(0, 40, len(frames)) / 8
    scale = (2.0 ** rng.integers(-1, 2, len(frames))).astype(np.float32)
    offset = rng.random(len(frames), dtype=np.float32)
    calibrated = widened(wide.astype(np.float32) * scale[:, None, None] + offset[:, None, None])
    arguments += ["--scale", scale, "--offset", offset]
    compare_stack(checker, f"{name}, scaled and weighted,", ROBUST, calibrated, arguments, weights)


def compare_segments(checker: Checker, name: str, samples: Array, clips: list[Clip]) -> None:
    offsets = np.r_[0, np.geomspace(9, len(samples), 8).round().astype(int)]
    for clip in clips:
        parts = [clip.kept(widened(samples[a:b])) for a, b in itertools.pairwise(offsets)]
        clear = np.array([clear for _, clear in parts])
        if clear.mean() < 0.7:
            checker.report(f"segments of {name} by {clip}", "too many samples lie on a bound")
        expected = np.array([np.ma.filled(kept.mean(), np.nan) for kept, _ in parts])
        actual = checker.run("segments", offsets, samples, *clip.flags(), "--min-count", 1)
        agree(checker, f"segments of {name} by {clip}", actual[clear], expected[clear])


def compare(checker: Checker) -> None:
    rng = np.random.default_rng(2)
    floats = with_holes(rng, spiky(rng, 20, 30, 140), 0.1)
    compare_frames(checker, "generated floats", floats, None, [USUAL, ABOUT_MEAN, ONE_ROUND])
    words = np.nan_to_num(with_holes(rng, spiky(rng, 200, 12, 11), 0.2)).clip(0, 60_000)
    compare_frames(checker, "generated words", words.astype("u2"), 0, [TIGHT])
    series = with_holes(rng, spiky(rng, 6000))
    compare_segments(checker, "a generated series", series, [TIGHT, ABOUT_MEAN])
    if (frames := checker.real("stack_bulk_water_u8.npy")) is not None:
        compare_frames(
            checker, "the microscope video", frames[:, :50], int(frames[0, 0, 0]), [USUAL]
        )
    if (counts := checker.real("series_tweets_f32.npy")) is not None:
        compare_segments(checker, "the message counts", counts, [USUAL])
    if (sky := checker.real("image_hubble_green_u8.npy")) is not None:
        compare_segments(checker, "the deep field", sky.ravel(), [ROBUST])
