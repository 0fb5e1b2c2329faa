"""Sorts, ranks and top-k."""

from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from . import _native
from ._arrays import Array, Data, DeviceArray, cast, empty_beside, flat
from ._checks import count, one_of
from ._layout import Layout
from ._operands import Operand, operand


def _along(source: Any, axis: int | None) -> tuple[Operand, int]:
    keys = operand(source)
    if axis is None:
        return keys.reshape(keys.data.size), 0
    return keys, normalize_axis_index(axis, keys.data.ndim)


def _ranks(keys: Data, axis: int, method: str) -> Array:
    keys = np.asarray(keys)
    layout = Layout(keys, (axis,))
    ranks = np.empty(layout.shape)
    _native.rank(flat(layout.arrange(keys)), layout.lines, method, flat(ranks))
    return np.asarray(layout.restore(ranks))


def _stand_ins(keys: Operand, axis: int) -> Array | None:
    """Floats in the same order, with NaN for what is masked or NaT, if anything is."""
    gaps = keys.hiding(keys.nans() if keys.is_time else None).mask
    if gaps is None or not gaps.any():
        return None
    is_exact_as_float = keys.dtype.kind == "f" or keys.dtype.itemsize < 8
    return np.where(
        gaps, np.nan, keys.data if is_exact_as_float else _ranks(keys.data, axis, "min")
    )


def _positions(keys: Data, axis: int, descending: bool) -> Data:
    layout, is_on_gpu = Layout(keys, (axis,)), isinstance(keys, DeviceArray)
    positions = empty_beside(keys, layout.shape, np.uint32 if is_on_gpu else np.int64)
    _native.argsort(flat(layout.arrange(keys)), layout.lines, bool(descending), flat(positions))
    return cast(layout.restore(positions), np.intp)


def _taken(keys: Operand, positions: Data, axis: int) -> Any:
    """The keys at these positions, each with its own mask and label."""
    if keys.is_series:
        return keys.labels.iloc[positions]
    at = np.asarray(positions)
    mask = None if keys.mask is None else np.take_along_axis(keys.mask, at, axis)
    return keys.dress(np.take_along_axis(keys.array(), at, axis), mask)


def sort(a: Any, axis: int | None = -1, *, descending: bool = False) -> Any:
    """`numpy.sort`, but always stable. NaN, NaT and what is masked go last, even if `descending`.

    The labels of a Series move with its values.

    >>> sort([2.0, float("nan"), 3.0, 1.0], descending=True)
    array([ 3.,  2.,  1., nan])
    """
    keys, axis = _along(a, axis)
    stand_ins = _stand_ins(keys, axis)
    if stand_ins is not None or keys.is_series:
        order = _positions(keys.data if stand_ins is None else stand_ins, axis, descending)
        return _taken(keys, order, axis)
    layout = Layout(keys.data, (axis,))
    result = empty_beside(keys.data, layout.shape, keys.data.dtype)
    _native.sort(flat(layout.arrange(keys.data)), layout.lines, bool(descending), flat(result))
    mask = None if keys.mask is None else np.zeros_like(keys.mask)
    return keys.dress(cast(layout.restore(result), keys.dtype), mask)


def argsort(a: Any, axis: int | None = -1, *, descending: bool = False) -> Any:
    """`numpy.argsort`, but always stable: the positions that `sort` takes the values from.

    >>> argsort([20, 10, 20, 5], descending=True)
    array([0, 2, 1, 3])
    """
    keys = operand(a)
    if axis is None or keys.data.ndim == 0:
        keys = keys.reshape(keys.data.size)
    axis = normalize_axis_index(0 if axis is None else axis, keys.data.ndim)
    stand_ins = _stand_ins(keys, axis)
    positions = _positions(keys.data if stand_ins is None else stand_ins, axis, descending)
    return keys.dress(positions, labelled=True)


def _top(keys: Data, k: int, axis: int, largest: bool) -> tuple[Data, Data]:
    layout = Layout(keys, (axis,))
    shape = layout.with_lines_of(k)
    values, positions = empty_beside(keys, shape, keys.dtype), empty_beside(keys, shape, np.uint32)
    arranged = flat(layout.arrange(keys))
    _native.top_k(arranged, layout.lines, k, bool(largest), flat(values), flat(positions))
    return layout.restore(values), cast(layout.restore(positions), np.intp)


def top_k(a: Any, k: int, axis: int | None = -1, *, largest: bool = True) -> tuple[Any, Any]:
    """The `k` largest or smallest values along an axis, the most extreme first, and their positions.

    Of equal values the earlier win. NaN and what is masked are taken only when nothing else is left.

    >>> top_k([5, 9, 1, 9], 3)
    (array([9, 9, 5]), array([1, 3, 0]))
    """
    keys, axis = _along(a, axis)
    k = count("k", k, 0, keys.data.shape[axis])
    stand_ins = _stand_ins(keys, axis)
    values, positions = _top(keys.data if stand_ins is None else stand_ins, k, axis, largest)
    if stand_ins is not None or keys.mask is not None or keys.is_series:
        return _taken(keys, positions, axis), keys.dress(positions)
    return keys.dress(cast(values, keys.dtype)), keys.dress(positions)


def rankdata(
    a: Any, method: str = "average", *, axis: int | None = None, nan_policy: str = "propagate"
) -> Any:
    """`scipy.stats.rankdata`. What is masked takes no rank, and stays masked.

    >>> rankdata([10, 20, 20, 30])
    array([1. , 2.5, 2.5, 4. ])
    """
    one_of("method", method, "average", "min", "max", "dense", "ordinal")
    keys, axis = _along(a, axis)
    keys = keys.on_host()
    nans, spreads = keys.nans(), keys.least_present(nan_policy) is None
    stand_ins = _stand_ins(keys, axis)
    ranks = _ranks(keys.data if stand_ins is None else stand_ins, axis, method)
    if nans is not None and spreads:
        np.copyto(ranks, np.nan, where=nans.any(axis, keepdims=True))
    if nans is None and method != "average":
        ranks = (ranks if keys.mask is None else np.nan_to_num(ranks)).astype(np.intp)
    return keys.dress(ranks, None if keys.mask is None else keys.mask.copy(), labelled=True)
