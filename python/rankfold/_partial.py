"""Exact totals that are not yet rounded, and can be merged in any order."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from . import _native
from ._arrays import Array, Data, DType, flat, host_flat
from ._sums import sum_type


@dataclass(frozen=True)
class Totals:
    exported: bytes
    value_type: DType
    shape: tuple[int, ...]

    @staticmethod
    def of(indices: Data, values: Array, size: int, skips_nan: bool = False) -> Totals:
        width = math.prod(values.shape[1:])
        exported = _native.totals(flat(indices), flat(values), size, width, skips_nan)
        return Totals(exported, values.dtype, (size, *values.shape[1:]))

    @staticmethod
    def of_all(values: Array) -> Totals:
        return Totals.of(np.zeros(len(values), np.uint32), values, 1)

    @staticmethod
    def merge(parts: list[Totals]) -> Totals:
        code = parts[0].value_type.str[1:]
        return replace(parts[0], exported=_native.merge_totals(code, [it.exported for it in parts]))

    def times(self, copies: int) -> Totals:
        if copies == 1:
            return self
        half = self.times(copies // 2)
        return Totals.merge([half, half, *[self] * (copies % 2)])

    def rounded(self, func: str, dtype: DType) -> tuple[Array, Array]:
        """The "sum" or "mean", and the counts."""
        results = np.empty(self.shape, sum_type(self.value_type if dtype.kind != "f" else dtype))
        code = self.value_type.str[1:]
        counts = _native.round_totals(code, self.exported, func == "mean", host_flat(results))
        with np.errstate(over="ignore"):
            return results.astype(dtype, copy=False), counts.reshape(self.shape)

    def __sizeof__(self) -> int:
        # Dask weighs results by it.
        return len(self.exported)
