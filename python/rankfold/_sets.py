"""A statistic of each set of samples, be it a stack, a window or a group."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from . import _native
from ._arrays import Array, Data, DType, cast, empty_beside, flat, storage_type
from ._layout import Layout
from ._native import Statistic
from ._operands import NAT, Operand, flags_of

if TYPE_CHECKING:
    from ._native import Flat


class Request(NamedTuple):
    statistic: Statistic
    min_count: int | None
    missing: bytes | None
    measures: tuple[str, ...]
    samples: Flat
    mask: Flat | None
    results: Flat
    counts: Flat | None


class Sets(Protocol):
    layout: Layout

    @property
    def shape(self) -> list[int]:
        """Of one measure's results, in the layout's order."""

    def run(self, request: Request, samples: Data) -> None: ...


class EachFrame(NamedTuple):
    scale: bytes | None = None
    offset: bytes | None = None
    weights: bytes | None = None


class Stacks:
    """The samples along some axes, which the results keep with a length of 1."""

    def __init__(
        self, samples: Operand, axes: tuple[int, ...], each_frame: EachFrame | None = None
    ) -> None:
        self.layout, self._each_frame = Layout(samples.data, axes), each_frame or EachFrame()

    @property
    def shape(self) -> list[int]:
        return self.layout.with_lines_of(1)

    def run(self, request: Request, samples: Data) -> None:
        _native.stacks(request, self.layout.lines, self._each_frame)


class Measured(NamedTuple):
    values: list[Data]
    # Always there for samples that are masked or are times.
    counts: Data | None

    @property
    def absent(self) -> Array | None:
        return None if self.counts is None else np.asarray(self.counts) == 0


@dataclass
class Question:
    statistic: Statistic
    dtype: DType
    # Without one, a NaN or a NaT spoils its sets. What is masked never does.
    min_count: int | None
    measures: tuple[str, ...] = ("statistic",)
    missing: Array | None = None
    is_counted: bool = False

    def ask(self, samples: Operand, sets: Sets) -> Measured:
        measured = self._run(samples, sets)
        has_hidden_nans = samples.mask is not None and self.min_count is None
        nans = samples.nans() if has_hidden_nans else None
        if nans is not None or samples.is_time:
            spoiled = np.asarray(measured.counts) == 0
            spoiled = spoiled if nans is None else spoiled | _reached(nans, sets)
            nan = np.array("NaT" if samples.is_time else "nan", self.dtype)
            measured = measured._replace(
                values=[np.where(spoiled, nan, it) for it in measured.values]
            )
        return measured

    def _run(self, samples: Operand, sets: Sets) -> Measured:
        layout, planes = sets.layout, len(self.measures)
        data = layout.arrange(samples.data)
        is_own = self.dtype == samples.dtype
        results = empty_beside(
            data, [planes, *sets.shape], data.dtype if is_own else storage_type(self.dtype)
        )
        is_counted = self.is_counted or samples.mask is not None or samples.is_time
        counts = empty_beside(data, sets.shape, np.uint32) if is_counted else None
        mask = samples.mask if samples.mask is not None and samples.mask.any() else None
        missing = np.array(NAT) if samples.is_time else self.missing
        request = Request(
            self.statistic,
            self.min_count or (None if samples.mask is None else 1),
            None if missing is None else missing.tobytes(),
            self.measures,
            flat(data),
            None if mask is None else flat(layout.arrange(mask.view(np.uint8))),
            flat(results),
            None if counts is None else flat(counts),
        )
        sets.run(request, data)
        each: Any = [results] if planes == 1 else np.split(np.asarray(results), planes)
        values = [cast(layout.restore(plane.reshape(sets.shape)), self.dtype) for plane in each]
        return Measured(values, None if counts is None else layout.restore(counts))


def _reached(nans: Array, sets: Sets) -> Array:
    """The sets that have one of these NaNs."""
    flags = flags_of(nans)
    greatest = Question(Statistic.quantile(1, "higher"), flags.dtype, 1)
    return np.asarray(greatest.ask(flags, sets).values[0], bool)
