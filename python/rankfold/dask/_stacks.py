"""Statistics along axes, in chunks that are whole along them."""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _combine, _reductions
from .._combine import Combined
from .._layout import axes_of
from .._operands import operand
from .._reading import check_one_unit
from ._graphs import Arguments, chunked, da, lazily, meta_for, sample_of, whole_along
from ._selection import is_selected, selected


def _result_type(function: Callable[..., Any], array: Any, arguments: Arguments) -> Any:
    samples = sample_of(array)
    if "q" in arguments:
        dtype = _reductions.quantile_type(samples, arguments["q"], arguments["method"])
        is_empty = any(array.shape[at] == 0 for at in axes_of(arguments["axis"], array.ndim))
        return np.dtype(np.float64) if is_empty and dtype.kind in "biu" else dtype
    if function is not _reductions.median_abs_deviation:
        return samples.inexact
    if np.ndim(arguments["scale"]) > 0:
        raise TypeError("scale cannot be an array here")
    return _reductions.spread_type(samples)


def _reduce(function: Callable[..., Any], source: Any, arguments: Arguments) -> Any:
    array = chunked(source)
    axes, levels = axes_of(arguments["axis"], array.ndim), np.shape(arguments.get("q", 0))
    dtype = _result_type(function, array, arguments)
    if function is not _reductions.median_abs_deviation and is_selected(array, axes):
        result = selected(function, array, axes, arguments, dtype)
    else:
        array = whole_along(array, axes)
        chunks = [(1,) if axis in axes else sizes for axis, sizes in enumerate(array.chunks)]
        result = array.map_blocks(
            functools.partial(function, **arguments | {"keepdims": True}),
            chunks=(*((length,) for length in levels), *chunks),
            new_axis=list(range(len(levels))),
            meta=meta_for(array, len(levels) + array.ndim, dtype),
        )
    return (
        result if arguments["keepdims"] else result.squeeze(tuple(len(levels) + at for at in axes))
    )


def _call(function: Callable[..., Any], arguments: Arguments, chunk: Any, mask: Any = None) -> Any:
    return function(chunk, mask=mask, **arguments)


def _several(
    function: Callable[..., Any],
    array: Any,
    mask: Any,
    axes: tuple[int, ...],
    arguments: Arguments,
    dtypes: list[Any],
) -> list[Any]:
    """For a function that takes a mask, drops the axes and gives a tuple."""
    arrays = [whole_along(array, axes)]
    if mask is not None:
        arrays.append(da.broadcast_to(mask, array.shape).rechunk(arrays[0].chunks))
    empty = (0,) * (array.ndim - len(axes))
    of_chunk = functools.partial(_call, function, arguments)
    tuples = da.map_blocks(of_chunk, *arrays, drop_axis=list(axes), meta=np.empty(empty))
    return [
        tuples.map_blocks(operator.itemgetter(at), meta=np.empty(empty, dtype))
        for at, dtype in enumerate(dtypes)
    ]


def _mask(mask: Any, *shapes: tuple[int, ...]) -> Any:
    if mask is None:
        return None
    flags = _stacked(mask)
    if flags.shape not in shapes:
        raise ValueError(f"mask has the shape {flags.shape}, but must have one of {shapes}")
    return flags


def _stacked(frames: Any) -> Any:
    is_list = isinstance(frames, list | tuple) and any(hasattr(it, "shape") for it in frames)
    check_one_unit(frames if is_list else [], "frames")
    return da.stack([_lazy(frame) for frame in frames]) if is_list else chunked(frames)


class _Frame:
    """What slices like an array, which Dask would otherwise copy whole, or refuse."""

    def __init__(self, source: Any) -> None:
        self._source = _combine.sliceable(source, "frames")
        self.shape = tuple(self._source.shape)
        self.ndim = len(self.shape)
        self.dtype = self[tuple(slice(0, 1) for _ in self.shape)].dtype

    def __getitem__(self, band: Any) -> Any:
        part = operand(self._source[band or ...], "frames")
        return part.array() if part.mask is None else np.ma.MaskedArray(part.array(), part.mask)


def _lazy(source: Any) -> Any:
    if isinstance(source, da.Array):
        return chunked(source)
    frame = _Frame(source)
    meta = np.empty((0,) * frame.ndim, frame.dtype)
    return da.from_array(frame, name=False, asarray=False, fancy=False, meta=meta)


def _clipped(function: Callable[..., Any], source: Any, arguments: Arguments) -> Any:
    array = chunked(source)
    mask, axis = _mask(arguments.pop("mask"), array.shape, ()), arguments["axis"]
    dtypes = [_reductions.clipped_type(sample_of(array), axis)] * 3
    return tuple(_several(function, array, mask, axes_of(axis, array.ndim), arguments, dtypes))


def _combined(function: Callable[..., Any], source: Any, arguments: Arguments) -> Any:
    if arguments["progress"]:
        raise ValueError("progress is not for Dask arrays; use Dask's own progress bar")
    array = _stacked(source)
    mask, dtype = (
        _mask(arguments.pop("mask"), array.shape, array.shape[1:]),
        sample_of(array).scaled_type,
    )
    return Combined(*_several(function, array, mask, (0,), arguments, [dtype, dtype, np.uint32]))


median = lazily(_reductions.median, _reduce)
nanmedian = lazily(_reductions.nanmedian, _reduce)
quantile = lazily(_reductions.quantile, _reduce)
nanquantile = lazily(_reductions.nanquantile, _reduce)
trim_mean = lazily(_reductions.trim_mean, _reduce)
median_abs_deviation = lazily(_reductions.median_abs_deviation, _reduce)
sigma_clipped_stats = lazily(_reductions.sigma_clipped_stats, _clipped)
combine = lazily(_combine.combine, _combined)
