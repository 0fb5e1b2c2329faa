"""A window around each sample, from ndimage's arguments or from bottleneck's."""

from __future__ import annotations

import math
import operator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from . import _native
from ._arrays import Array, Data, DType, stored
from ._checks import count
from ._layout import Layout, axes_of
from ._operands import exactly
from ._sets import Request

MODES = {
    "reflect": "reflect",
    "grid-mirror": "reflect",
    "mirror": "mirror",
    "nearest": "nearest",
    "wrap": "wrap",
    "grid-wrap": "wrap",
    "constant": "constant",
    "grid-constant": "constant",
}


class FilterError(ValueError, RuntimeError):
    """A bad argument for which ndimage raises RuntimeError."""


@dataclass
class Window:
    # For every axis of the array.
    sides: list[int]
    origins: list[int]
    footprint: Any = None
    mode: str = "constant"
    # Without one, the samples past the edges of the mode "constant" are missing.
    constant: bytes | None = None

    @property
    def size(self) -> int:
        return math.prod(self.sides) if self.footprint is None else int(self.footprint.sum())


class Windows:
    def __init__(self, samples: Data, window: Window) -> None:
        self.layout = Layout(samples)
        self.shape, order = self.layout.shape, self.layout.order
        cells = window.footprint
        self._window = replace(
            window,
            sides=[window.sides[axis] for axis in order],
            origins=[window.origins[axis] for axis in order],
            footprint=None if cells is None else cells.transpose(order).ravel().tolist(),
        )
        self._dtype = samples.dtype

    def run(self, request: Request, samples: Data) -> None:
        # The constant is a sample, so it has no meaning for flags that stand in for the samples.
        is_own = samples.dtype == self._dtype
        window = self._window if is_own else replace(self._window, constant=None)
        _native.windows(request, self.shape, window)


def _for_each(name: str, value: Any, axes: int) -> list[int]:
    values = list(value) if np.iterable(value) else [value] * axes
    if len(values) != axes:
        raise FilterError(f"{name} has {len(values)} entries, but the window has {axes} axes")
    return [operator.index(each) for each in values]


def _constant(cval: Any, dtype: DType) -> bytes:
    held = np.zeros((), dtype) if dtype.kind in "mM" and cval == 0 else exactly(cval, dtype)
    if held is None:
        raise ValueError(f"cval is {cval!r}, which the input's dtype, {dtype}, cannot hold")
    return stored(held).tobytes()


def filter_window(
    ndim: int,
    dtype: DType,
    size: Any,
    footprint: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    axes: Any = None,
) -> Window:
    chosen = axes_of(axes, ndim)
    cells: Array | None = None
    if footprint is None and size is None:
        raise FilterError("a filter needs a size or a footprint")
    if footprint is None:
        own = _for_each("size", size, len(chosen))
    elif size is not None:
        raise ValueError("give a size or a footprint, not both")
    else:
        cells = np.asarray(footprint, bool)
        own = _for_each("the footprint's shape", cells.shape, len(chosen))
    if 0 in own or (cells is not None and not cells.any()):
        raise FilterError("the window is empty")
    if not isinstance(mode, str) or mode not in MODES:
        raise FilterError(f"mode is {mode!r}, but must be one of {', '.join(map(repr, MODES))}")

    window = Window([1] * ndim, [0] * ndim, mode=MODES[mode])
    # As in ndimage, only the origins of a part of the axes follow the order of `axes`.
    shifted = sorted(chosen) if len(chosen) == ndim else chosen
    for axis, side in zip(sorted(chosen), own, strict=True):
        window.sides[axis] = count("a side of the window", side, 1)
    for axis, shift in zip(shifted, _for_each("origin", origin, len(chosen)), strict=True):
        side = window.sides[axis]
        window.origins[axis] = count("origin", shift, -(side // 2), (side - 1) // 2)
    if cells is not None and not cells.all():
        window.footprint = cells.reshape(window.sides)
    if window.mode == "constant":
        window.constant = _constant(cval, dtype)
    return window


def moving_window(shape: tuple[int, ...], length: int, axis: int, center: bool) -> Window:
    if axis is None:
        raise ValueError("axis is None, but a window must move along one axis")
    axis = normalize_axis_index(axis, len(shape))
    window = Window([1] * len(shape), [0] * len(shape))
    window.sides[axis] = count("window", length, 1, shape[axis])
    window.origins[axis] = 0 if center else (window.sides[axis] - 1) // 2
    return window
