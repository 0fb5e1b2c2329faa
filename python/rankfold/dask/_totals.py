"""Reductions by index: a part for each chunk, and a tree that merges them."""

import functools
import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from .. import _groups, _sums
from .._arrays import Array, DType
from .._checks import count, one_of
from .._codes import codes_of
from .._partial import Totals
from ._graphs import Arguments, Graph, chunked, lazily, sample_of, whole_along

# Results with their counts.
Part = tuple[Array, Array]


def _needed(codes: Any, least: int) -> int:
    return max(codes_of(codes, "the indices").greatest + 1, least)


def _size(graph: Graph, codes: Any, least: int) -> Any:
    return graph.merged(max, [graph.task(_needed, chunk, least) for chunk in graph.chunks(codes)])


def _weighed(x: Any, weights: Any, size: int) -> Totals:
    codes, values = _sums.binning(x, weights)
    assert values is not None
    return Totals.of(codes.data, np.asarray(values.data), size)


def _sums_of(totals: Totals) -> Array:
    return totals.rounded("sum", np.dtype(np.float64))[0]


def _bincount(function: Callable[..., Any], source: Any, arguments: Arguments) -> Any:
    x, weights = chunked(source), arguments["weights"]
    if x.ndim != 1:
        raise ValueError(f"x has {x.ndim} dimensions, but must have one")
    graph = Graph("bincount")
    size = _size(graph, x, count("minlength", arguments["minlength"]))
    if weights is None:
        counts = graph.merged(
            sum, [graph.task(function, chunk, None, size) for chunk in graph.chunks(x)]
        )
        return graph.array(counts, (math.nan,), np.intp)
    weights = chunked(weights)
    if weights.shape != x.shape:
        raise ValueError(f"weights has the shape {weights.shape}, but x has {x.shape}")
    pairs = zip(graph.chunks(x), graph.chunks(weights.rechunk(x.chunks)), strict=True)
    totals = graph.merged(Totals.merge, [graph.task(_weighed, *pair, size) for pair in pairs])
    return graph.array(graph.task(_sums_of, totals), (math.nan,), np.float64)


def _extremes(values: Any, codes: Any, func: str, size: int, skipna: bool) -> Array:
    unused = None if values.dtype.kind in "fmM" else 0
    reduced = _groups.group_reduce(values, codes, func, size=size, skipna=skipna, fill_value=unused)
    return np.asarray(reduced)


def _part(values: Any, codes: Any, size: int, func: str, skipna: bool) -> Totals | Part:
    if func in ("sum", "mean"):
        groups = _groups.grouped(values, codes, size)
        groups = groups if groups.values.mask is None else groups.by_element()
        totals = Totals.of(groups.codes.data, np.asarray(groups.values.data), groups.size, skipna)
        return replace(totals, shape=groups.shape)
    counts = _groups.group_reduce(values, codes, "count", size=size, skipna=skipna)
    return counts if func == "count" else _extremes(values, codes, func, size, skipna), counts


def _merge(func: str, parts: list[Any]) -> Totals | Part:
    if func in ("sum", "mean"):
        return Totals.merge(parts)
    results, counts = map(np.stack, zip(*parts, strict=True))
    if func == "count":
        return counts.sum(0), counts.sum(0)
    found = np.ma.MaskedArray(results, counts == 0)
    return _extremes(found, [0] * len(parts), func, 1, False)[0], counts.sum(0)


def _finish(whole: Totals | Part, func: str, dtype: DType, fill_value: Any) -> Any:
    results, counts = whole.rounded(func, dtype) if isinstance(whole, Totals) else whole
    is_filled = _groups.needs_filling(func, dtype, fill_value)
    return _groups.filled(results, counts, func, fill_value) if is_filled else results


def _group_reduce(function: Callable[..., Any], source: Any, arguments: Arguments) -> Any:
    func = one_of("func", arguments["func"], "sum", "mean", "min", "max", "count")
    if arguments["q"] is not None or arguments["trim"] is not None:
        raise ValueError(f"the func '{func}' takes no q or trim")
    values, codes, fill_value = (
        chunked(source),
        chunked(arguments["codes"]),
        arguments["fill_value"],
    )
    row = _groups.row_shape(values.shape, codes.shape)
    if func in ("sum", "mean"):
        sample_of(values).refuse_times(f"a {func} by Dask")
    values = whole_along(values, tuple(range(codes.ndim, values.ndim)))
    codes = codes.rechunk(values.chunks[: codes.ndim])
    known = None if arguments["size"] is None else count("size", arguments["size"])
    graph = Graph("group-reduce")
    size = _size(graph, codes, 0) if known is None else known
    pairs = zip(graph.chunks(values), graph.chunks(codes), strict=True)
    parts = [graph.task(_part, *pair, size, func, bool(arguments["skipna"])) for pair in pairs]
    dtype = _groups.result_type(func, sample_of(values))
    result = graph.task(
        _finish, graph.merged(functools.partial(_merge, func), parts), func, dtype, fill_value
    )
    shape = (math.nan if known is None else known, *row)
    return graph.array(result, shape, _groups.filled_type(dtype, fill_value))


bincount = lazily(_sums.bincount, _bincount)
group_reduce = lazily(_groups.group_reduce, _group_reduce)
