"""Medians, quantiles and trimmed means of a line that spans many chunks.

Counts of the samples' leading bits find the samples of a few ranks, 16 bits to a pass.
"""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _reductions
from .._arrays import Array, DType
from .._checks import one_of
from .._operands import operand
from .._partial import Totals
from .._sums import bincount
from ._graphs import Arguments, blocks, da, is_masked, is_too_long, merged, sample_of, task


def is_selected(array: Any, axes: tuple[int, ...]) -> bool:
    is_plain = array.dtype.kind in "iuf" and not is_masked(array) and array.size > 0
    is_one_cut_line = (
        array.npartitions > 1 and math.prod(array.shape[at] for at in axes) == array.size
    )
    return bool(is_plain and (is_one_cut_line or is_too_long(array, axes)))


def _present(chunk: Any) -> Array:
    samples = operand(chunk).array().ravel()
    return samples[~np.isnan(samples)] if samples.dtype.kind == "f" else samples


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
    found: tuple[Found, ...] = ()

    @property
    def step(self) -> int:
        return min(16, 8 * self.dtype.itemsize)

    @property
    def prefixes(self) -> list[int]:
        return sorted({it.key for it in self.found}) or [0]

    def samples(self) -> Array:
        keys = np.array([it.key for it in self.found], f"u{self.dtype.itemsize}")
        return np.asarray(
            (keys ^ _flips(keys >> (self.known - 1) == 0, self.dtype)).view(self.dtype)
        )


def _tally(chunk: Any, search: Search) -> Array:
    leading = _keys(_present(chunk)) >> (8 * search.dtype.itemsize - search.known - search.step)
    bins = 1 << search.step
    own = [
        leading[leading >> search.step == key] if search.known else leading
        for key in search.prefixes
    ]
    return np.stack([bincount((it & (bins - 1)).astype(np.uint32), minlength=bins) for it in own])


def _narrow(search: Search, tallies: Array) -> Search:
    present = search.present if search.known else int(tallies.sum())
    ranks = search.ranks_among(present) if present and not search.known else []
    found = []
    for it in search.found or [Found(0, rank, present) for rank in ranks]:
        counts = tallies[search.prefixes.index(it.key)]
        digit = int(counts.cumsum().searchsorted(it.before, "right"))
        before = it.before - int(counts[:digit].sum())
        found.append(Found(it.key << search.step | digit, before, int(counts[digit])))
    return Search(
        search.dtype, search.ranks_among, search.known + search.step, present, tuple(found)
    )


def _search(chunks: list[Any], dtype: DType, ranks_among: Callable[[int], list[int]]) -> Any:
    search = Search(dtype, ranks_among)
    passes, search = (
        8 * dtype.itemsize // search.step,
        task(functools.partial(Search, dtype, ranks_among)),
    )
    for _ in range(passes):
        search = task(
            _narrow, search, merged(sum, [task(_tally, chunk, search) for chunk in chunks])
        )
    return search


def _neighbours(levels: list[float], present: int) -> list[int]:
    return [round_to((present - 1) * q) for q in levels for round_to in (math.floor, math.ceil)]


def _quantiles(search: Search, levels: list[float], method: str, dtype: DType, least: int) -> Array:
    """The library finishes each from its two samples, as it would from all."""
    if search.present < least:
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
    samples = _present(chunk)
    keys, ends = _keys(samples), [it.key for it in search.found] or [0, 0]
    return Totals.of_all(samples[(keys > ends[0]) & (keys < ends[1])])


def _trimmed(search: Search, between: Totals, dtype: DType, least: int) -> Array:
    if search.present < least or not search.found:
        return np.full(1, np.nan, dtype)
    (low, high), samples = search.found, search.samples()
    copies = [low.ties - low.before, high.before + 1] if low.key < high.key else [1, 0]
    ends = [Totals.of_all(samples[at : at + 1]).times(copies[at]) for at in (0, 1) if copies[at]]
    return Totals.merge([between, *ends]).rounded("mean", dtype)[0]


def _refuse_nan(search: Search, size: int) -> Search:
    if search.present < size:
        raise ValueError("the input contains NaN, and nan_policy is 'raise'")
    return search


def _of_line(function: Callable[..., Any], line: Any, arguments: Arguments, dtype: DType) -> Any:
    chunks, own = blocks(line), sample_of(line)
    if function is _reductions.trim_mean:
        proportion, policy = arguments["proportiontocut"], arguments["nan_policy"]
        if not 0 <= 2 * int(proportion * line.size) <= line.size or proportion < 0:
            raise ValueError(f"proportiontocut is {proportion}, but must be from 0 to 0.5")
        search = _search(chunks, own.dtype, functools.partial(_cuts, proportion))
        search = task(_refuse_nan, search, line.size) if policy == "raise" else search
        between = merged(Totals.merge, [task(_between, chunk, search) for chunk in chunks])
        return task(_trimmed, search, between, dtype, own.least_present(policy) or line.size)
    levels = _reductions.levels_of(arguments.get("q", 0.5)).astype(float).ravel().tolist()
    method = one_of("method", arguments.get("method", "midpoint"), *_reductions.METHODS)
    least = 1 if function in (_reductions.nanmedian, _reductions.nanquantile) else line.size
    search = _search(chunks, own.dtype, functools.partial(_neighbours, levels))
    return task(_quantiles, search, levels, method, dtype, least)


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
        results = _of_line(function, line, arguments, dtype)
        lines.append(da.from_delayed(results, (math.prod(levels),), dtype))
    return da.stack(lines, axis=1).reshape(*levels, *kept)
