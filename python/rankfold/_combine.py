"""Combines a stack of frames, a band at a time."""

from __future__ import annotations

import itertools
import math
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ._arrays import Array, DeviceArray, DType
from ._checks import count, one_of
from ._native import Statistic
from ._operands import Operand, operand, operand_of, unmasked
from ._reading import check_one_unit, is_pandas, read, stacked
from ._reductions import clipping
from ._sets import EachFrame, Question, Stacks

# The samples of all frames that are read at a time take at most about this much memory.
BAND_BYTES = 128 << 20

Band = tuple[slice, ...]


class Combined(NamedTuple):
    """The mean or median of what was kept at each pixel, its standard deviation, and its count."""

    data: Any
    deviation: Any
    count: Any


def _bands(shape: Sequence[int], pixels: int) -> Iterator[Band]:
    """Runs of at most so many pixels, in order."""
    steps = [max(1, pixels // max(1, math.prod(shape[at + 1 :]))) for at in range(len(shape))]
    starts = [range(0, max(length, 1), step) for length, step in zip(shape, steps, strict=True)]
    for corner in itertools.product(*starts):
        sides = zip(corner, steps, shape, strict=True)
        yield tuple(slice(start, min(start + step, length)) for start, step, length in sides)


def sliceable(frame: Any, name: str) -> Any:
    if hasattr(frame, "section") or isinstance(frame, str | os.PathLike):
        raise TypeError(f"{name} must be arrays; for a FITS file, give its HDU's `section`")
    if hasattr(frame, "shape") and hasattr(frame, "__getitem__") and not is_pandas(frame):
        return frame
    array, mask = read(frame, name)
    return array if mask is None else np.ma.MaskedArray(array, mask)


class Frames:
    """An array, or a list of what slices like one, with the frames along its first axis."""

    def __init__(self, source: Any, name: str) -> None:
        self._name, self._each = name, None
        self._cube: Any = None
        if hasattr(source, "shape"):
            self._cube = source if isinstance(source, DeviceArray) else sliceable(source, name)
            if not source.shape:
                raise ValueError(f"{name} has no axis of frames")
            self.depth, self.shape = source.shape[0], tuple(source.shape[1:])
            return
        self._each = [sliceable(frame, name) for frame in source]
        check_one_unit(self._each, name)
        self.depth = count(f"the number of {name}", len(self._each), 1)
        self.shape = tuple(self._each[0].shape)
        for at, frame in enumerate(self._each):
            if tuple(frame.shape) != self.shape:
                own = tuple(frame.shape)
                raise ValueError(f"{name}[{at}] has the shape {own}, but the first {self.shape}")

    @property
    def is_ready(self) -> bool:
        """Whether the library can stream it as it is."""
        cube = self._cube
        return (
            type(cube) in (np.ndarray, np.memmap)
            and cube.flags.c_contiguous
            and cube.dtype.isnative
        )

    def read(self, band: Band) -> Operand:
        name, cube = self._name, self._cube
        if self._each is None:
            return operand(cube if isinstance(cube, DeviceArray) else cube[:, *band], name)
        return operand_of(stacked([read(it[band or ...], name) for it in self._each], name), name)


def _masks(mask: Any, frames: Frames) -> Callable[[Band], Array | None]:
    if mask is None:
        return lambda band: None
    each = Frames(
        np.asarray(mask) if isinstance(mask, DeviceArray) or not frames.shape else mask, "mask"
    )
    if (each.depth, *each.shape) == (frames.depth, *frames.shape):
        return lambda band: each.read(band).array().astype(bool, copy=False)
    if (each.depth, *each.shape) == frames.shape:
        shared = np.asarray(mask, bool)
        return lambda band: np.broadcast_to(shared[band], (frames.depth, *shared[band].shape))
    raise ValueError(
        f"mask has the shape {(each.depth, *each.shape)}, but must have that of one frame, "
        f"{frames.shape}, or of them all"
    )


def _rejection(
    sigma: Any,
    trim: Any,
    maxiters: int | None,
    cenfunc: str,
    stdfunc: str,
    floor: float,
    depth: int,
) -> Statistic:
    if sigma is not None and trim is not None:
        raise ValueError("give sigma or trim, not both")
    if sigma is None and (maxiters, cenfunc, stdfunc, floor) != (5, "median", "mad_std", 0):
        raise ValueError(
            "cenfunc, stdfunc, maxiters and floor are for clipping, which needs a sigma"
        )
    name, given = ("trim", trim) if sigma is None else ("sigma", sigma)
    ends = np.asarray(0 if given is None else given)
    if ends.shape not in ((), (2,)) or ends.dtype.kind not in "iuf":
        raise ValueError(f"{name} is {given!r}, but must be a number, or a low and a high one")
    low, high = np.broadcast_to(ends, 2).tolist()
    if sigma is not None:
        return clipping((low, high), maxiters, cenfunc, stdfunc, depth, floor)
    if ends.dtype.kind == "f":
        return Statistic.trim_fractions(low, high)
    return Statistic.trim_counts(count("trim", low), count("trim", high))


def _for_each_frame(name: str, numbers: Any, depth: int, dtype: DType) -> bytes | None:
    if numbers is None:
        return None
    given = unmasked(numbers, name)
    if given.shape not in ((), (depth,)):
        raise ValueError(f"{name} has the shape {given.shape}, but there are {depth} frames")
    with np.errstate(over="ignore"):
        return np.broadcast_to(given, depth).astype(dtype).tobytes()


def _show_progress(done: int, total: int) -> None:
    ending = "\n" if done == total else ""
    print(f"\rcombine: {done / max(total, 1):4.0%}", end=ending, file=sys.stderr, flush=True)


def combine(
    frames: Any,
    method: str = "mean",
    *,
    sigma: Any = None,
    cenfunc: str = "median",
    stdfunc: str = "mad_std",
    maxiters: int | None = 5,
    trim: Any = None,
    scale: Any = None,
    offset: Any = None,
    weights: Any = None,
    mask: Any = None,
    floor: float = 0.0,
    progress: bool | Callable[[int, int], object] = False,
) -> Combined:
    """The "mean" or "median" of what `sigma` or `trim` keeps of each pixel's samples.

    `frames` is an array, or a list of anything that slices like one: memory maps, FITS sections, h5py
    or zarr arrays. They are read in bands, so they need not fit in memory. NaN and what is masked are
    left out. The result is float32, or float64 for samples that need it.

    - `sigma` clips as `sigma_clipped_stats` does. `trim` cuts a proportion from each end, or with an
      integer so many samples. Either may be a pair, for the low end and the high.
    - `floor` is the least spread for clipping. Without one, a pixel of which over half the samples are
      equal, as in quiet integer frames, has a `mad_std` of 0 and loses all the others.
    - A sample is `x * scale + offset`, with a number for each frame. `weights` apply to the mean.
    - `mask` is true for samples to leave out. It has the shape of one frame or of them all.
    - `progress` is True to show it, or a function of the pixels that are done and of all.

    >>> frames = [[100, 5], [101, 6], [99, 7], [100, 6], [60000, 6]]
    >>> combine(np.array(frames, np.uint16), sigma=3).data
    array([100.,   6.], dtype=float32)
    """
    is_median = one_of("method", method, "mean", "median") == "median"
    if is_median and weights is not None:
        raise ValueError("weights are for the method 'mean', not for a median")
    source = Frames(frames, "frames")
    depth, shape, masks = source.depth, source.shape, _masks(mask, source)
    statistic = _rejection(sigma, trim, maxiters, cenfunc, stdfunc, floor, depth)
    report = progress if callable(progress) else _show_progress if progress else lambda *_: None

    def of_band(band: Band) -> tuple[Operand, list[Any]]:
        samples = source.read(band).hiding(masks(band))
        samples.refuse_times("combine")
        dtype = samples.scaled_type
        each_frame = EachFrame(
            _for_each_frame("scale", scale, depth, dtype),
            _for_each_frame("offset", offset, depth, dtype),
            _for_each_frame("weights", weights, depth, np.dtype(np.float64)),
        )
        measures = ("median" if is_median else "statistic", "deviation")
        question = Question(statistic, dtype, 1, measures, is_counted=True)
        values, counts = question.ask(samples, Stacks(samples, (0,), each_frame))
        return samples, [np.asarray(it)[0, ...] for it in (*values, counts)]

    total, done = math.prod(shape), 0
    report(0, total)
    if isinstance(frames, DeviceArray) or (source.is_ready and mask is None and not progress):
        samples, results = of_band(tuple(slice(0, length) for length in shape))
        report(total, total)
        return Combined(*map(samples.dress, results))
    sample_bytes = source.read(tuple(slice(0, min(1, it)) for it in shape)).dtype.itemsize
    wholes: list[Array] = []
    for band in _bands(shape, BAND_BYTES // (max(depth, 1) * sample_bytes)):
        results = of_band(band)[1]
        wholes = wholes or [np.empty(shape, it.dtype) for it in results]
        for whole, result in zip(wholes, results, strict=True):
            whole[band] = result
        done += results[0].size
        report(done, total)
    return Combined(*(whole[()] for whole in wholes))
