"""Medians, quantiles and trimmed means of a line that spans many chunks.

Counts of the samples' leading bits find the samples of a few ranks, 16 bits to a pass.
"""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .. import _reductions
from .._arrays import Array, DType
from .._checks import one_of
from .._operands import operand
from .._partial import Totals
from .._sums import bincount
from ._graphs import Arguments, Graph, da, is_masked, is_too_long, sample_of


def is_selected(array: Any, axes: tuple[int, ...]) -> bool:
    is_plain = array.dtype.kind in "iuf" and not is_masked(array) and array.size > 0
    is_one_cut_line = (
        array.npartitions > 1 and math.prod(array.shape[at] for at in axes) == array.size
    )
    return bool(is_plain and (is_one_cut_line or is_too_long(array, axes)))


def _present(chunk: Any) -> tuple[Array, int]:
    """The samples that are not masked or NaN, and the number of NaNs."""
    given = operand(chunk)
    nans = given.nans()
    gaps, samples = given.hiding(nans).mask, given.array()
    return samples.ravel() if gaps is None else samples[~gaps], 0 if nans is None else int(
        nans.sum()
    )


def _flips(is_negative: Any, dtype: DType) -> Any:
    """The bits in which a sample differs from its key, an unsigned integer of the same order."""
    unsigned = np.dtype(f"u{dtype.itemsize}").type
    sign = unsigned(0 if dtype.kind == "u" else 1 << (8 * dtype.itemsize - 1))
    return np.where(is_negative, ~unsigned(0), sign) if dtype.kind == "f" else sign


def _keys(samples: Array) -> Array:
    return np.asarray(
        samples.view(f"u{samples.itemsize}") ^ _flips(np.signbit(samples), samples.dtype)
    )


@dataclass
class Found:
    """The sample of a rank, of whose key only the leading bits may be known."""

    key: int
    # How many with those bits come before it, and how many have them.
    before: int
    ties: int


@dataclass
class Search:
    dtype: DType
    ranks_among: Callable[[int], list[int]]
    known: int = 0
    present: int = 0
    has_nan: bool = False
    found: tuple[Found, ...] = ()

    @property
    def step(self) -> int:
        return min(16, 8 * self.dtype.itemsize)

    @property
    def prefixes(self) -> list[int]:
        return sorted({it.key for it in self.found}) or [0]

    def has_result(self, nan_policy: str) -> bool:
        if self.has_nan and nan_policy == "raise":
            raise ValueError("the input contains NaN, and nan_policy is 'raise'")
        return bool(self.found) and (nan_policy == "omit" or not self.has_nan)

    def samples(self) -> Array:
        keys = np.array([it.key for it in self.found], f"u{self.dtype.itemsize}")
        return np.asarray(
            (keys ^ _flips(keys >> (self.known - 1) == 0, self.dtype)).view(self.dtype)
        )


def _tally(chunk: Any, search: Search) -> Array:
    """A row for each prefix, whose last bin counts NaNs."""
    (samples, nans), bins = _present(chunk), 1 << search.step
    leading = _keys(samples) >> (8 * search.dtype.itemsize - search.known - search.step)
    tallies = np.full((len(search.prefixes), bins + 1), nans)
    for row, prefix in zip(tallies, search.prefixes, strict=True):
        own = leading[leading >> search.step == prefix] if search.known else leading
        row[:-1] = bincount((own & (bins - 1)).astype(np.uint32), minlength=bins)
    return tallies


def _narrow(search: Search, tallies: Array) -> Search:
    if search.known == 0:
        present = int(tallies[0, :-1].sum())
        ranks = search.ranks_among(present) if present else []
        first = tuple(Found(0, rank, present) for rank in ranks)
        search = replace(search, present=present, has_nan=bool(tallies[0, -1]), found=first)
    found = []
    for it in search.found:
        counts = tallies[search.prefixes.index(it.key), :-1]
        digit = int(counts.cumsum().searchsorted(it.before, "right"))
        before = it.before - int(counts[:digit].sum())
        found.append(Found(it.key << search.step | digit, before, int(counts[digit])))
    return replace(search, known=search.known + search.step, found=tuple(found))


def _search(graph: Graph, chunks: list[Any], start: Search) -> Any:
    search = start
    for _ in range(8 * start.dtype.itemsize // start.step):
        tallies = graph.merged(sum, [graph.task(_tally, chunk, search) for chunk in chunks])
        search = graph.task(_narrow, search, tallies)
    return search


def _neighbours(levels: list[float], present: int) -> list[int]:
    return [round_to((present - 1) * q) for q in levels for round_to in (math.floor, math.ceil)]


def _quantiles(
    search: Search, levels: list[float], method: str, dtype: DType, nan_policy: str
) -> Array:
    """The library finishes each from its two samples, as it would from all."""
    if not search.has_result(nan_policy):
        return np.full(len(levels), np.nan, dtype)
    results = []
    for q, pair in zip(levels, search.samples().reshape(-1, 2), strict=True):
        position = (search.present - 1) * q
        between = round(position) - math.floor(position) if method == "nearest" else position % 1
        results.append(_reductions.of_all(pair, between, method, dtype))
    return np.array(results, dtype)


def _cuts(proportion: float, present: int) -> list[int]:
    cut = int(proportion * present)
    return [cut, present - cut - 1] if 2 * cut < present else []


def _between(chunk: Any, search: Search) -> Totals:
    samples = _present(chunk)[0]
    keys, ends = _keys(samples), [it.key for it in search.found] or [0, 0]
    return Totals.of_all(samples[(keys > ends[0]) & (keys < ends[1])])


def _trimmed(search: Search, between: Totals, dtype: DType, nan_policy: str) -> Array:
    if not search.has_result(nan_policy):
        return np.full(1, np.nan, dtype)
    (low, high), samples = search.found, search.samples()
    copies = [low.ties - low.before, high.before + 1] if low.key < high.key else [1, 0]
    ends = [Totals.of_all(samples[at : at + 1]).times(copies[at]) for at in (0, 1) if copies[at]]
    return Totals.merge([between, *ends]).rounded("mean", dtype)[0]


def _of_line(function: Callable[..., Any], line: Any, arguments: Arguments, dtype: DType) -> Any:
    graph, own = Graph(function.__name__), sample_of(line)
    chunks = graph.chunks(line)
    if function is _reductions.trim_mean:
        proportion, policy = arguments["proportiontocut"], arguments["nan_policy"]
        _reductions.trimming(proportion)
        own.least_present(policy)
        if 2 * int(proportion * line.size) > line.size:
            raise ValueError(f"cutting {proportion} from each end leaves none; cut fewer")
        search = _search(graph, chunks, Search(own.dtype, functools.partial(_cuts, proportion)))
        between = graph.merged(Totals.merge, [graph.task(_between, it, search) for it in chunks])
        return graph.array(graph.task(_trimmed, search, between, dtype, policy), (1,), dtype)
    levels = _reductions.levels_of(arguments.get("q", 0.5)).astype(float).ravel().tolist()
    method = one_of("method", arguments.get("method", "midpoint"), *_reductions.METHODS)
    omits = function in (_reductions.nanmedian, _reductions.nanquantile)
    search = _search(graph, chunks, Search(own.dtype, functools.partial(_neighbours, levels)))
    results = graph.task(
        _quantiles, search, levels, method, dtype, "omit" if omits else "propagate"
    )
    return graph.array(results, (len(levels),), dtype)


def selected(
    function: Callable[..., Any],
    array: Any,
    axes: tuple[int, ...],
    arguments: Arguments,
    dtype: DType,
) -> Any:
    """With the axes kept, behind any of `q`."""
    levels = np.shape(arguments.get("q", 0))
    kept = [1 if axis in axes else length for axis, length in enumerate(array.shape)]
    lines = []
    for place in np.ndindex(*kept):
        line = array[tuple(slice(None) if axis in axes else at for axis, at in enumerate(place))]
        lines.append(_of_line(function, line, arguments, dtype))
    return da.stack(lines, axis=1).reshape(*levels, *kept)
