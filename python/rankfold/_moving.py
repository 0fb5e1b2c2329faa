"""Windows that move along one axis."""

from typing import Any

from ._arrays import DType
from ._checks import count, one_of
from ._native import Statistic
from ._operands import Operand, operand
from ._reductions import METHODS, spread_type, trimming
from ._sets import Question
from ._windows import Windows, moving_window


def _move(
    samples: Operand,
    statistic: Statistic,
    dtype: DType,
    length: int,
    min_count: int | None,
    axis: int,
    center: bool,
) -> Any:
    window = moving_window(samples.data.shape, length, axis, center)
    least = window.size if min_count is None else count("min_count", min_count, 1, window.size)
    measured = Question(statistic, dtype, least).ask(samples, Windows(samples.data, window))
    return samples.dress(measured.values[0], measured.absent, labelled=True)


def move_median(
    a: Any, window: int, min_count: int | None = None, axis: int = -1, *, center: bool = False
) -> Any:
    """`bottleneck.move_median`, for a window of up to 65,535.

    A window ends at its result, or with `center` lies around it as in pandas. One with fewer than
    `min_count` samples that are not NaN or masked gives NaN. By default it needs them all.

    >>> move_median([1, 2, 99, 4], 3)
    array([nan, nan,  2.,  4.])
    """
    samples = operand(a)
    return _move(samples, Statistic.median(), samples.inexact, window, min_count, axis, center)


def move_trim_mean(
    a: Any,
    window: int,
    proportiontocut: float,
    min_count: int | None = None,
    axis: int = -1,
    *,
    center: bool = False,
) -> Any:
    """The `trim_mean` of each window of `move_median`.

    >>> move_trim_mean([1, 2, 99, 4, 5], 4, 0.25)
    array([nan, nan, nan, 3. , 4.5])
    """
    samples = operand(a)
    return _move(
        samples, trimming(proportiontocut), samples.inexact, window, min_count, axis, center
    )


def move_quantile(
    a: Any,
    window: int,
    q: float,
    min_count: int | None = None,
    axis: int = -1,
    *,
    center: bool = False,
    method: str = "linear",
) -> Any:
    """A `quantile` of each window of `move_median`.

    >>> move_quantile([0, 10, 20, 40], 3, 0.75)
    array([nan, nan, 15., 30.])
    """
    samples, statistic = operand(a), Statistic.quantile(q, one_of("method", method, *METHODS))
    return _move(samples, statistic, samples.inexact, window, min_count, axis, center)


def move_mad(
    a: Any, window: int, min_count: int | None = None, axis: int = -1, *, center: bool = False
) -> Any:
    """The unscaled `median_abs_deviation` of each window of `move_median`.

    >>> move_mad([1, 2, 99, 4], 3)
    array([nan, nan,  1.,  2.])
    """
    samples = operand(a)
    return _move(samples, Statistic.mad(), spread_type(samples), window, min_count, axis, center)
