"""A reduction of the values that share each code."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from . import _native
from ._arrays import Array, Data, DeviceArray, DType, beside, cast, flat
from ._checks import count, one_of
from ._codes import MOST_TARGETS, Codes, codes_of
from ._layout import Layout
from ._native import Statistic
from ._operands import Operand, exactly, flags_of, operand
from ._reading import fits_float64
from ._reductions import trimming
from ._sets import Question, Request
from ._sums import count_codes, reduce_rows, sum_type

STATISTICS = ("median", "quantile", "trim_mean")
FUNCTIONS = ("sum", "mean", "min", "max", "argmin", "argmax", "count", *STATISTICS)
NO_POSITION = np.array(MOST_TARGETS, np.uint32)


class Groups:
    def __init__(self, samples: Data, codes: Codes, size: int) -> None:
        self.layout, self.shape, self._codes = Layout(samples), [size], codes

    def run(self, request: Request, samples: Data) -> None:
        _native.groups(request, flat(self._codes.beside(samples)), self.shape[0])


@dataclass
class Grouped:
    """Values with a code for each row."""

    values: Operand
    codes: Codes
    size: int
    # The shape of the results, and the values that make one of the caller's rows.
    shape: tuple[int, ...]
    per_row: int = 1

    def by_element(self) -> "Grouped":
        """With a code for each value, and none that is masked."""
        values, codes, width = self.values, self.codes, math.prod(self.values.data.shape[1:])
        size = count("the number of results", self.size * width, 0, MOST_TARGETS)
        if width != 1:
            rows = codes.array()[:, None]
            each = np.where(rows < 0, -1, rows * width + np.arange(width)).ravel()
            codes = Codes(each, each.shape, -1, size - 1)
        bare = Operand(values.data.reshape(values.data.size), values.dtype)
        return Grouped(bare, codes.hiding(values.mask), size, self.shape, self.per_row * width)

    def hiding(self, mask: Array) -> "Grouped":
        return replace(self, codes=self.codes.hiding(mask))

    def reduce(self, name: str, empty: Array, skipna: bool) -> Data:
        return reduce_rows(name, self.codes, self.values.data, self.size, empty, skipna)

    def counts(self, skipna: bool) -> Data:
        if self.values.data.ndim == 1 and not (skipna and self.values.dtype.kind == "f"):
            return count_codes(self.codes, self.size)
        return cast(self.reduce("count", np.zeros((), np.uint32), skipna), np.intp)


def row_shape(values: tuple[int, ...], codes: tuple[int, ...]) -> tuple[int, ...]:
    if not codes or values[: len(codes)] != codes:
        raise ValueError(f"codes has the shape {codes}, but needs the first axes of {values}")
    return values[len(codes) :]


def grouped(values: Any, codes: Any, size: int | None) -> Grouped:
    samples, names = operand(values, "values"), codes_of(codes, "codes")
    row = row_shape(samples.data.shape, names.shape)
    size = count("size", names.greatest + 1 if size is None else size, 0, MOST_TARGETS)
    if names.least < -1 or names.greatest >= size:
        bad = names.least if names.least < -1 else names.greatest
        raise IndexError(f"codes holds {bad}, but a code must be -1, or from 0 and below {size}")
    return Grouped(samples.reshape(math.prod(names.shape), *row), names, size, (size, *row))


def result_type(func: str, values: Operand) -> DType:
    if func in ("count", "argmin", "argmax"):
        return np.dtype(np.intp)
    if func == "sum" and values.dtype.kind == "M":
        raise TypeError("dates have no sum")
    if func == "sum" and values.dtype.kind in "biu":
        return np.dtype(np.uint64 if values.dtype.kind == "u" else np.int64)
    return values.dtype if func in ("min", "max") else values.inexact


def _statistic(func: str, q: float | None, trim: float | None) -> Statistic | None:
    for name, value, owner in (("q", q, "quantile"), ("trim", trim, "trim_mean")):
        if (value is None) == (func == owner):
            raise ValueError(f"{name} goes with the func '{owner}', which needs it")
    if q is not None:
        return Statistic.quantile(q, "linear")
    if trim is not None:
        return trimming(trim)
    return Statistic.median() if func == "median" else None


def _reduce(groups: Grouped, func: str, dtype: DType, skipna: bool) -> Data:
    if func == "count":
        return groups.counts(skipna)
    if func in ("argmin", "argmax"):
        found = np.asarray(groups.reduce(func, NO_POSITION, skipna)).astype(np.intp)
        return np.where(found == NO_POSITION, -1, found // max(groups.per_row, 1))
    own = groups.values.data.dtype
    exact = own if func in ("min", "max") else sum_type(own if func == "sum" else dtype)
    empty = np.array(np.nan if func != "sum" and exact.kind == "f" else 0, exact)
    results = groups.reduce(func, empty, skipna)
    with np.errstate(over="ignore"):
        return cast(np.asarray(results) if dtype == np.float16 != exact else results, dtype)


def filled_type(dtype: DType, fill_value: Any) -> DType:
    is_fraction = isinstance(fill_value, float | np.floating) and not float(fill_value).is_integer()
    is_widened = is_fraction and dtype.kind in "biu"
    return np.dtype(np.float64) if is_widened else dtype


def filled(results: Data, counts: Data, func: str, fill_value: Any) -> Data:
    """With `fill_value`, or else NaT, where there were no values."""
    is_empty, dtype = np.asarray(counts).reshape(results.shape) == 0, results.dtype
    if fill_value is None:
        if dtype.kind not in "mM" and is_empty.any():
            raise ValueError(f"an empty group has no {func} of {dtype}; give a fill_value")
        return (
            np.where(is_empty, np.array("NaT", dtype), results) if dtype.kind in "mM" else results
        )
    fill = exactly(fill_value, filled_type(dtype, fill_value))
    if fill is None or (fill.dtype != dtype and not fits_float64(np.asarray(results))):
        raise ValueError(f"fill_value is {fill_value!r}, which {dtype} cannot hold")
    return np.where(is_empty, fill, results)


def needs_filling(func: str, dtype: DType, fill_value: Any) -> bool:
    is_extreme = func in ("min", "max") and dtype.kind != "f"
    return fill_value is not None or is_extreme


def group_reduce(
    values: Any,
    codes: Any,
    func: str,
    *,
    size: int | None = None,
    q: float | None = None,
    trim: float | None = None,
    skipna: bool = True,
    fill_value: Any = None,
) -> Any:
    """A result for each code from 0 to `size - 1`, from the values that have it. -1 is left out.

    `func` is "sum", "mean", "min", "max", "argmin", "argmax", "count", "median", "quantile" with `q`,
    or "trim_mean" with the proportion `trim`. Sums and means are exact. `codes` has the shape of the
    first axes of `values`, and the results keep the others.

    A group with no values gives `fill_value`. By default that is 0 for a sum or a count, -1 for a
    position, and else NaN. The least or greatest of integers has no default, and a `fill_value`
    such as NaN turns integers into float64.

    >>> group_reduce([1.0, 10.0, 2.0, 30.0, 90.0], [0, 2, 0, 2, 0], "median")
    array([ 2., nan, 20.])
    """
    statistic = _statistic(one_of("func", func, *FUNCTIONS), q, trim)
    groups, skipna = grouped(values, codes, size), bool(skipna)
    given = groups.values
    dtype, nats = result_type(func, given), given.nans() if given.is_time else None
    if isinstance(codes, DeviceArray):
        given.data, given.was_on_gpu = beside(codes, given.data), True
    if func == "mean" and given.is_time:
        statistic = trimming(0)
    if statistic or given.mask is not None or nats is not None:
        groups = groups.by_element()
    whole = groups
    if nats is not None and (skipna or func != "count"):
        groups = whole.hiding(nats)

    if statistic:
        sets = Groups(groups.values.data, groups.codes, groups.size)
        results = (
            Question(statistic, dtype, 1 if skipna else None).ask(groups.values, sets).values[0]
        )
    else:
        results = _reduce(groups, func, dtype, skipna)
    if needs_filling(func, dtype, fill_value):
        results = filled(results, (groups if skipna else whole).counts(skipna), func, fill_value)
    if nats is not None and not skipna and func != "count":
        # The first NaT of a group wins, as the first NaN does.
        flags = replace(whole.hiding(~nats), values=flags_of(nats.ravel()))
        first = np.asarray(_reduce(flags, "argmax", dtype, False))
        results = np.where(
            first < 0, results, first if dtype.kind == "i" else np.array("NaT", dtype)
        )
    return given.dress(results.reshape(groups.shape))
