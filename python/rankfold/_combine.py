"""Combines a stack of frames, a band at a time."""

from __future__ import annotations

import itertools
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ._arrays import Array, DeviceArray, DType
from ._checks import count, one_of
from ._native import Statistic
from ._operands import Operand, operand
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


class Frames:
    """An array, or a list of what slices like one, with the frames along its first axis."""

    def __init__(self, source: Any, name: str) -> None:
        self._name, self._each, self._cube = name, None, None
        if hasattr(source, "shape") and not hasattr(source, "iloc"):
            self._cube, shape = source, tuple(source.shape)
            if not shape:
                raise ValueError(f"{name} has no axis of frames")
            self.depth, self.shape = shape[0], shape[1:]
            return
        listed = np.asarray(source) if hasattr(source, "iloc") else source
        self._each = [self._sliceable(frame) for frame in listed]
        self.depth = count(f"the number of {name}", len(self._each), 1)
        self.shape = tuple(self._each[0].shape)
        for at, frame in enumerate(self._each):
            if tuple(frame.shape) != self.shape:
                raise ValueError(
                    f"{name}[{at}] has the shape {tuple(frame.shape)}, but the first has {self.shape}"
                )

    @staticmethod
    def _sliceable(frame: Any) -> Any:
        slices = (
            hasattr(frame, "shape") and hasattr(frame, "__getitem__") and not hasattr(frame, "iloc")
        )
        return frame if slices else np.asarray(frame)

    @property
    def is_ready(self) -> bool:
        """Whether the library can stream it as it is."""
        cube = self._cube
        is_plain = type(cube) in (np.ndarray, np.memmap) and cube.flags.c_contiguous  # type: ignore[union-attr]
        return isinstance(cube, DeviceArray) or (is_plain and cube.dtype.isnative)  # type: ignore[union-attr]

    def read(self, band: Band) -> Operand:
        if self._each is None:
            cube: Any = self._cube
            return operand(cube if isinstance(cube, DeviceArray) else cube[:, *band], self._name)
        parts = [frame[band or ...] for frame in self._each]
        parts = [part if np.ma.isMaskedArray(part) else np.asarray(part) for part in parts]
        dtypes = {part.dtype.newbyteorder("=") for part in parts}
        dtype = np.result_type(*dtypes)
        long = [it for it in parts if it.dtype.kind in "iu" and it.itemsize == 8]
        if dtype.kind == "f" and any(((it > 2**53) | (it < -(2**53))).any() for it in long):
            raise TypeError(f"no dtype holds all of {self._name}: {', '.join(map(str, dtypes))}")
        stacked = operand(np.stack([np.asarray(part) for part in parts], dtype=dtype), self._name)
        is_masked = any(map(np.ma.isMaskedArray, parts))
        return stacked.hiding(
            np.stack([np.ma.getmaskarray(it) for it in parts]) if is_masked else None
        )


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
    given = operand(numbers, name).array()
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
    report = _show_progress if progress is True else progress or (lambda done, total: None)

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
