"""Indices, which name a result for each value."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from . import _native
from ._arrays import Array, Data, DeviceArray, cast, flat, upload
from ._operands import operand

MOST_TARGETS = 2**32 - 1
# From here on, all cores find the bounds.
MANY_CODES = 1 << 18


@dataclass
class Codes:
    # Flat, of int64 or uint32. The library leaves out -1 in either.
    data: Data
    shape: tuple[int, ...]
    # Of those that are not masked. With none, they are 0 and -1.
    least: int
    greatest: int

    def beside(self, values: Data) -> Data:
        if isinstance(values, DeviceArray) == isinstance(self.data, DeviceArray):
            return self.data
        return self.array() if isinstance(self.data, DeviceArray) else upload(self._narrow())

    def array(self) -> Array:
        """As int64 on the host."""
        data = np.asarray(self.data)
        return (
            data if data.dtype == np.int64 else np.where(data == MOST_TARGETS, np.int64(-1), data)
        )

    def hiding(self, mask: Array | None) -> Codes:
        if mask is None:
            return self
        return replace(self, data=np.where(mask.ravel(), -1, self.array()))

    def _narrow(self) -> Array:
        return np.asarray(self.data).astype(np.uint32, copy=False)


def _bounds(codes: Array) -> tuple[int, int]:
    if codes.size >= MANY_CODES and codes.dtype == np.int64:
        return _native.bounds(flat(codes))
    return (int(codes.min()), int(codes.max())) if codes.size else (0, -1)


def codes_of(source: Any, name: str) -> Codes:
    if isinstance(source, DeviceArray):
        # Their bounds and their narrow form are found once.
        if "codes" not in source._derived:
            codes = codes_of(source.numpy(), name)
            source._derived["codes"] = upload(codes._narrow()), codes.least, codes.greatest
        data, least, greatest = source._derived["codes"]
        return Codes(data, source.shape, least, greatest)
    given = operand(source, name)
    is_empty_list = given.data.size == 0 and isinstance(source, list | tuple)
    if given.dtype.kind not in "biu" and not is_empty_list:
        raise TypeError(f"{name} has the dtype {given.dtype}, but must hold integers")
    data = np.asarray(given.data).ravel()
    least, greatest = _bounds(data if given.mask is None else data[~given.mask.ravel()])
    if data.dtype in (np.int32, np.uint64):
        data = data.view(np.uint32 if data.dtype == np.int32 else np.int64)
    elif data.dtype != np.int64:
        data = cast(data, np.uint32)
    return Codes(data, given.data.shape, least, greatest).hiding(given.mask)
