"""Counts and exact sums by index."""

import math
import os
import threading
from typing import Any

import numpy as np

from . import _native
from ._arrays import Array, Data, DeviceArray, DType, beside, cast, empty_beside, flat, stored
from ._checks import count
from ._codes import MOST_TARGETS, Codes, codes_of
from ._operands import Operand, operand
from ._reading import check_one_unit

# Two threads that add to one array must take turns, as the GIL makes them do in numpy.
_adding = threading.Lock()


def _unlock_in_child() -> None:
    global _adding
    _adding = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unlock_in_child)


def sum_type(dtype: DType) -> DType:
    """That in which the library adds such numbers."""
    if dtype.kind == "f":
        return np.dtype(np.float32 if dtype == np.float32 else np.float64)
    return np.dtype(np.uint64 if dtype.kind in "bu" else np.int64)


def count_codes(codes: Codes, size: int) -> Data:
    counts = empty_beside(codes.data, [size], np.uint32)
    _native.count(flat(codes.data), flat(counts))
    return cast(counts, np.intp)


def reduce_rows(
    name: str, codes: Codes, values: Data, size: int, empty: Array, skips_nan: bool = False
) -> Data:
    """The results have the type of `empty`, which is that of no values."""
    results = empty_beside(values, [size, *values.shape[1:]], empty.dtype)
    if width := math.prod(values.shape[1:]):
        indices = flat(codes.beside(values))
        _native.reduce(
            name, indices, flat(values), flat(results), width, skips_nan, empty.tobytes()
        )
    return results


def binning(x: Any, weights: Any) -> tuple[Codes, Operand | None]:
    """Checks the arrays of `bincount`, and gives the weights as floats."""
    codes = codes_of(x, "x")
    if len(codes.shape) != 1:
        raise ValueError(f"x has {len(codes.shape)} dimensions, but must have one")
    if codes.least < 0:
        raise ValueError(f"x holds {codes.least}, but must hold no negative number")
    if weights is None:
        return codes, None
    values = operand(weights, "weights")
    values.refuse_times("bincount")
    if values.data.shape != codes.shape:
        raise ValueError(f"weights has the shape {values.data.shape}, but x has {codes.shape}")
    if values.dtype.kind != "f":
        values.data = values.array().astype(np.float64)
    return codes.hiding(values.mask), values


def bincount(x: Any, weights: Any = None, minlength: int = 0) -> Any:
    """`numpy.bincount`. Each total of weights is exact, and rounded once. What is masked is left out.

    >>> bincount([0, 1, 0, 0], [1e300, 7.0, 0.1, -1e300])
    array([0.1, 7. ])
    """
    codes, values = binning(x, weights)
    size = max(count("minlength", minlength), codes.greatest + 1)
    count("the number of bins", size, 0, MOST_TARGETS)
    if values is None:
        return count_codes(codes, size)
    data = beside(x, values.data) if isinstance(x, DeviceArray) else values.data
    totals = reduce_rows("sum", codes, data, size, np.zeros(()))
    return values.dress(totals) if values.was_on_gpu else totals


def _targets(shape: tuple[int, ...], indices: Any) -> tuple[Codes, tuple[int, ...]]:
    """The rows that numpy's indexing selects, and the shape of one."""
    parts = list(indices) if isinstance(indices, tuple) else [indices]
    parts = [
        np.asarray(it, None if len(it) else int) if isinstance(it, list) else it for it in parts
    ]
    kinds = [
        it.dtype.kind if isinstance(it, DeviceArray) else np.asarray(it).dtype.kind for it in parts
    ]
    if not 0 < len(parts) <= len(shape) or not set(kinds) <= {"i", "u"}:
        positions = np.arange(math.prod(shape)).reshape(shape)
        return codes_of(positions[indices], "indices"), ()
    each = [codes_of(part, "indices") for part in parts]
    for axis, (codes, length) in enumerate(zip(each, shape, strict=False)):
        if codes.least < -length or codes.greatest >= length:
            bad = codes.greatest if codes.greatest >= length else codes.least
            raise IndexError(f"index {bad} is out of bounds for axis {axis} with size {length}")
    if len(parts) == 1 and each[0].least >= 0:
        return each[0], shape[1:]
    arrays = [operand(part) for part in parts]
    try:
        wrapped = np.broadcast_arrays(*(it.array().astype(np.intp) for it in arrays))
    except ValueError as error:
        raise IndexError(f"the index arrays do not go together: {error}") from None
    rows = (
        np.ravel_multi_index(wrapped, shape[: len(parts)], "wrap")
        if wrapped[0].size
        else wrapped[0]
    )
    codes = codes_of(rows, "indices")
    for array in arrays:
        codes = codes.hiding(
            None if array.mask is None else np.broadcast_to(array.mask, codes.shape)
        )
    return codes, shape[len(parts) :]


def _addends(b: Any, dtype: DType, shape: tuple[int, ...]) -> Data:
    """`b` in that shape, in a type whose sums the library gives as `sum_type(dtype)`."""
    given = operand(b, "b")
    values = given.data
    if dtype.kind == "m":
        values = stored(given.array().astype(dtype, casting="safe"))
        if given.nans() is not None:
            raise ValueError("b contains NaT, which add_at cannot add")
    elif given.is_time or (given.dtype.kind == "f" and dtype.kind != "f" and values.size):
        raise TypeError(f"cannot add {given.dtype} to {dtype} without losing digits")
    elif sum_type(values.dtype).kind != sum_type(dtype).kind:
        values = given.array().astype(np.float64 if dtype.kind == "f" else sum_type(dtype))
    if given.mask is not None:
        values = np.where(given.mask, values.dtype.type(0), values)
    return values if values.shape == shape else np.broadcast_to(values, shape)


def add_at(a: Any, indices: Any, b: Any) -> None:
    """`numpy.add.at`: `a[indices] += b`, in place, in which repeated indices add up.

    A float is the exact total, rounded once. Integers wrap. What is masked in `indices` or `b` is left out.

    >>> totals = np.zeros(3)
    >>> add_at(totals, [0, -1, 0, 0], [1e300, 7.0, 0.1, -1e300])
    >>> totals
    array([0.1, 0. , 7. ])
    """
    if not isinstance(a, np.ndarray | DeviceArray):
        raise TypeError(f"a is a {type(a).__name__}, but must be an array")
    if isinstance(a, np.ndarray) and not a.flags.writeable:
        raise ValueError("a is read-only")
    if isinstance(a, DeviceArray) and not stored(a).dtype == a.dtype == sum_type(a.dtype):
        raise TypeError(
            "a DeviceArray to add to must be uploaded as float32, float64, int64 or uint64"
        )
    check_one_unit([a, b], "a and b")
    with _adding:
        _add_at(a, indices, b)


def _add_at(a: Data, indices: Any, b: Any) -> None:
    target = operand(a, "a")
    if target.dtype.kind == "M" or (target.is_time and target.nans() is not None):
        raise TypeError("add_at cannot add to dates or to NaT")
    codes, row = _targets(a.shape, indices)
    values = _addends(b, target.dtype, codes.shape + row)
    totals, dtype = target.data, sum_type(target.dtype)
    if isinstance(totals, DeviceArray):
        totals._derived.clear()
        is_shared = isinstance(values, DeviceArray) and values._buffer is totals._buffer
        values = np.asarray(values) if is_shared else values
    else:
        is_shared = any(
            np.may_share_memory(totals, it)
            for it in (values, codes.data)
            if isinstance(it, np.ndarray)
        )
        is_ready = totals.flags.carray and totals.dtype == dtype and not is_shared
        totals = totals if is_ready else totals.astype(dtype, order="C")
    if totals.size and values.size:
        indices, addends = flat(codes.beside(totals)), flat(beside(totals, values))
        _native.reduce("sum", indices, addends, flat(totals), math.prod(row), False, None)
    if isinstance(totals, np.ndarray) and not np.may_share_memory(totals, a):
        with np.errstate(over="ignore"):
            np.copyto(
                np.asarray(a), totals.view(target.dtype) if target.is_time else totals, "unsafe"
            )
