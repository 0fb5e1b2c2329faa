"""Arrays as people have them, and results in the same dress."""

from __future__ import annotations

import sys
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ._arrays import Array, Data, DeviceArray, DType, cast, storage_type, stored, upload
from ._checks import one_of
from ._reading import Read, is_pandas, read

NAT = np.iinfo(np.int64).min


@dataclass
class Operand:
    # Numbers of a kernel's type, in this machine's byte order.
    data: Data
    dtype: DType
    # Where it is masked, if it is of a kind that can be.
    mask: Array | None = None
    # The Series or DataFrame that it came as.
    labels: Any = None
    was_on_gpu: bool = False

    @property
    def is_time(self) -> bool:
        return self.dtype.kind in "mM"

    @property
    def is_series(self) -> bool:
        return self.labels is not None and self.labels.ndim == 1

    @property
    def inexact(self) -> DType:
        """The type of its mean in numpy."""
        return self.dtype if self.dtype.kind in "fmM" else np.dtype(np.float64)

    @property
    def scaled_type(self) -> DType:
        """The narrowest float of 32 or 64 bits that suits it."""
        return np.promote_types(self.dtype, np.float32)

    def on_host(self) -> Operand:
        return replace(self, data=np.asarray(self.data))

    def array(self) -> Array:
        """On the host, in the caller's type, without its mask."""
        return np.asarray(cast(self.data, self.dtype))

    def reshape(self, *shape: int) -> Operand:
        mask = None if self.mask is None else self.mask.reshape(shape)
        return replace(self, data=self.data.reshape(shape), mask=mask)

    def nans(self) -> Array | None:
        """Where it has a NaN or a NaT that is not masked, if anywhere."""
        if self.dtype.kind not in "fmM":
            return None
        found = np.isnan(self.array())
        found = found if self.mask is None else found & ~self.mask
        return np.asarray(found) if found.any() else None

    def hiding(self, mask: Array | None) -> Operand:
        """With more of it masked."""
        if mask is None:
            return self
        return replace(self.on_host(), mask=mask if self.mask is None else mask | self.mask)

    def least_present(self, nan_policy: str) -> int | None:
        """The samples that a result needs under that policy, unless it needs them all."""
        one_of("nan_policy", nan_policy, "propagate", "omit", "raise")
        if nan_policy == "raise" and self.nans() is not None:
            raise ValueError("the input contains NaN, and nan_policy is 'raise'")
        return 1 if nan_policy == "omit" else None

    def refuse_times(self, function: str) -> None:
        if self.is_time:
            raise TypeError(f"{function} takes numbers, not {self.dtype}")

    def dress(self, result: Data, absent: Array | None = None, *, labelled: bool = False) -> Any:
        """A result as the caller expects it. One that is `labelled` has a value for each of its own."""
        if result.ndim == 0:
            is_masked = self.mask is not None and absent is not None and absent
            return np.ma.masked if is_masked else np.asarray(result)[()]
        if self.was_on_gpu:
            return result if isinstance(result, DeviceArray) else upload(result)
        if self.mask is not None and absent is not None:
            result = np.ma.MaskedArray(result, absent)
        if labelled and self.labels is not None and result.shape == self.labels.shape:
            return _with_labels(result, self.labels)
        return result


def _with_labels(result: Any, labels: Any) -> Any:
    pandas = sys.modules["pandas"]
    if labels.ndim == 2:
        return pandas.DataFrame(result, labels.index, labels.columns, copy=False)
    if np.ma.isMaskedArray(result):
        # pandas would make floats of masked integers.
        mask = np.ma.getmaskarray(result)
        result = pandas.array(result.data)
        result[mask] = pandas.NA
    return pandas.Series(result, labels.index, name=labels.name, copy=False)


def operand(source: Any, name: str = "the input") -> Operand:
    if isinstance(source, DeviceArray):
        # Positions and counts are held narrower than their dtype says.
        is_narrow = stored(source).dtype != storage_type(source.dtype)
        data = stored(upload(source.numpy()) if is_narrow else source)
        return Operand(data, source.dtype, was_on_gpu=True)
    return operand_of(read(source, name), name, source if is_pandas(source) else None)


def operand_of(contents: Read, name: str, labels: Any = None) -> Operand:
    array, mask = contents
    if array.dtype.kind not in "biufmM" or array.dtype.itemsize > 8:
        raise TypeError(
            f"{name} has the dtype {array.dtype}, but must hold booleans, integers, times, or "
            "floats of up to 64 bits"
        )
    array = array.astype(array.dtype.newbyteorder("="), copy=False)
    return Operand(stored(array), array.dtype, mask, labels)


def flags_of(mask: Array) -> Operand:
    """As samples of 0 and 1."""
    return Operand(mask.view(np.uint8), np.dtype(np.uint8))


def unmasked(source: Any, name: str) -> Array:
    given = operand(source, name)
    if given.mask is not None and given.mask.any():
        raise TypeError(f"{name} cannot be masked; fill its masked entries first")
    return given.array()


def exactly(value: Any, dtype: DType) -> Array | None:
    """`value` in that type, unless that changes an integer or a time. A float is rounded."""
    given = np.asarray(value)
    if given.ndim > 0 or given.dtype.kind not in "biufmMO":
        raise TypeError(f"{value!r} is not a number")
    try:
        with np.errstate(all="ignore"):
            held = given.astype(dtype)
    except OverflowError:
        return None
    if dtype.kind in "mM":
        return (
            held if given.dtype.kind == dtype.kind and (held == given or np.isnat(given)) else None
        )
    return held if dtype.kind == "f" or held.item() == given.item() else None


def to_device(a: Any) -> DeviceArray:
    """Copies an array to the GPU. A function that is given one there leaves its results there.

    >>> to_device([[1, 2], [3, 4]])
    DeviceArray(shape=(2, 2), dtype=int64)
    """
    return a if isinstance(a, DeviceArray) else upload(unmasked(a, "a DeviceArray"))
