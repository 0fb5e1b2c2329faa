"""Windows, in chunks that overlap."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _filters, _moving
from .._reductions import spread_type
from .._windows import filter_window, moving_window
from ._graphs import Arguments, chunked, da, lazily, meta_for, sample_of


def _overlapped(
    function: Callable[[Any], Any], array: Any, reach: list[int], wraps: bool, dtype: Any
) -> Any:
    """At the array's own edges, `function` supplies what lies past them, unless that is far away."""
    short = {axis: -1 for axis, length in enumerate(array.shape) if reach[axis] >= length}
    array = array.rechunk(short)
    depth = {axis: far if array.numblocks[axis] > 1 else 0 for axis, far in enumerate(reach)}
    boundary = {axis: "periodic" if wraps and far else "none" for axis, far in depth.items()}
    meta = meta_for(array, array.ndim, dtype)
    return da.map_overlap(function, array, depth=depth, boundary=boundary, meta=meta, dtype=dtype)


def _filter(function: Callable[..., Any], source: Any, arguments: Arguments) -> Any:
    array, output = chunked(source), arguments["output"]
    if hasattr(output, "shape") and not isinstance(output, type | np.dtype):
        raise TypeError("output cannot be an array here, but may be a dtype")
    names = ("size", "footprint", "mode", "cval", "origin", "axes")
    samples = sample_of(array)
    window = filter_window(array.ndim, samples.dtype, *(arguments[name] for name in names))
    own = samples.inexact if function is _filters.trim_mean_filter else samples.dtype
    reach = [
        side // 2 + abs(shift) for side, shift in zip(window.sides, window.origins, strict=True)
    ]
    of_chunk = functools.partial(function, **arguments)
    return _overlapped(
        of_chunk, array, reach, window.mode == "wrap", own if output is None else np.dtype(output)
    )


def _move(function: Callable[..., Any], source: Any, arguments: Arguments) -> Any:
    array = chunked(source)
    window = moving_window(array.shape, arguments["window"], arguments["axis"], False)
    samples = sample_of(array)
    dtype = spread_type(samples) if function is _moving.move_mad else samples.inexact
    reach = [side - 1 for side in window.sides]
    return _overlapped(functools.partial(function, **arguments), array, reach, False, dtype)


def _cleaned(chunk: Any, **arguments: Any) -> Any:
    return _filters.hampel(chunk, **arguments)[0]


def _replaced(before: Any, after: Any) -> Any:
    return np.ma.filled((before != after) & ~np.isnan(before), False)


def _hampel(function: Callable[..., Any], source: Any, arguments: Arguments) -> Any:
    array = chunked(source)
    dtype = sample_of(array).dtype
    window = filter_window(array.ndim, dtype, arguments["size"], axes=arguments["axes"])
    reach = [side // 2 for side in window.sides]
    cleaned = _overlapped(functools.partial(_cleaned, **arguments), array, reach, False, dtype)
    meta = np.empty((0,) * array.ndim, bool)
    return cleaned, da.map_blocks(_replaced, array.rechunk(cleaned.chunks), cleaned, meta=meta)


median_filter = lazily(_filters.median_filter, _filter)
rank_filter = lazily(_filters.rank_filter, _filter)
percentile_filter = lazily(_filters.percentile_filter, _filter)
trim_mean_filter = lazily(_filters.trim_mean_filter, _filter)
hampel = lazily(_filters.hampel, _hampel)
move_median = lazily(_moving.move_median, _move)
move_trim_mean = lazily(_moving.move_trim_mean, _move)
move_quantile = lazily(_moving.move_quantile, _move)
move_mad = lazily(_moving.move_mad, _move)
