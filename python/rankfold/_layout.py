"""Gives an array's axes the order that the library needs, with no copy where its memory has one."""

import math
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_tuple

from ._arrays import Data, DeviceArray


def axes_of(axis: Any, ndim: int) -> tuple[int, ...]:
    return tuple(range(ndim)) if axis is None else normalize_axis_tuple(axis, ndim)


class Layout:
    """An order of the axes of `data` in which `together` are neighbours."""

    def __init__(self, data: Data, together: tuple[int, ...] = ()) -> None:
        order = list(range(data.ndim))
        if not isinstance(data, DeviceArray) and not data.flags.c_contiguous:
            order.sort(key=lambda axis: -abs(data.strides[axis]))
        first = min(map(order.index, together), default=0)
        self._together = slice(first, first + len(together))
        later = sorted(order[first:], key=lambda axis: axis not in together)
        self.order = order[:first] + later
        self._is_plain = self.order == sorted(order)
        self.shape = [data.shape[axis] for axis in self.order]

    @property
    def lines(self) -> tuple[int, int, int]:
        """The elements before, along and after the axes that are together."""
        before, after = self.shape[: self._together.start], self.shape[self._together.stop :]
        return math.prod(before), math.prod(self.shape[self._together]), math.prod(after)

    def with_lines_of(self, length: int) -> list[int]:
        shape = list(self.shape)
        shape[self._together] = [length] * len(shape[self._together])
        return shape

    def arrange(self, data: Data) -> Data:
        return data if self._is_plain else np.asarray(data).transpose(self.order)

    def restore(self, result: Data) -> Data:
        return result if self._is_plain else np.asarray(result).transpose(np.argsort(self.order))
