"""Statistics along axes."""

import math
import sys
from typing import Any

import numpy as np

from ._arrays import Array, Data, DType
from ._checks import MOST_COUNT, count, one_of, warn
from ._layout import axes_of
from ._native import Statistic
from ._operands import Operand, exactly, operand
from ._sets import Question, Stacks

Axes = int | tuple[int, ...] | None

METHODS = ("linear", "lower", "higher", "nearest", "midpoint")
# The MAD of a normal distribution, in standard deviations.
NORMAL_MAD = 0.6744897501960817


def _dress(
    samples: Operand, result: Data, absent: Any, axes: tuple[int, ...], keepdims: bool
) -> Any:
    """Any axes that the samples lack come first."""
    extra = result.ndim - samples.data.ndim
    shape = [n for axis, n in enumerate(result.shape) if keepdims or axis - extra not in axes]
    absent = None if absent is None else np.broadcast_to(absent, result.shape).reshape(shape).copy()
    return samples.dress(result.reshape(shape), absent)


def _reduce(samples: Operand, question: Question, axis: Axes, keepdims: bool) -> Any:
    axes = axes_of(axis, samples.data.ndim)
    measured = question.ask(samples, Stacks(samples, axes))
    return _dress(samples, measured.values[0], measured.absent, axes, keepdims)


def _median(a: Any, axis: Axes, keepdims: bool, min_count: int | None) -> Any:
    samples = operand(a)
    return _reduce(
        samples, Question(Statistic.median(), samples.inexact, min_count), axis, keepdims
    )


def median(a: Any, axis: Axes = None, *, keepdims: bool = False) -> Any:
    """`numpy.median`.

    >>> median([[1, 2, 99], [4, 6, 5]], axis=1)
    array([2., 5.])
    """
    return _median(a, axis, keepdims, None)


def nanmedian(a: Any, axis: Axes = None, *, keepdims: bool = False) -> Any:
    """`numpy.nanmedian`.

    >>> float(nanmedian([1, float("nan"), 2]))
    1.5
    """
    return _median(a, axis, keepdims, 1)


def quantile_type(samples: Operand, q: Any, method: str) -> DType:
    if method in ("lower", "higher", "nearest") or samples.is_time:
        return samples.dtype
    if method == "linear" and np.asarray(q).dtype.kind != "f":
        return samples.dtype
    # A Python number takes the precision of the samples.
    is_weak = type(q) in (int, float) or np.asarray(q).dtype.kind != "f"
    return np.result_type(samples.dtype, 0.5 if is_weak else np.asarray(q))


def levels_of(q: Any) -> Array:
    levels = operand(q, "q").array()
    if not ((levels >= 0) & (levels <= 1)).all():
        raise ValueError(f"q is {q!r}, but must be from 0 to 1")
    return levels


def _asking(samples: Operand, q: float, method: str, dtype: DType, least: int | None) -> Question:
    # The library gives half floats only from half floats.
    exact = np.dtype(np.float64) if dtype == np.float16 != samples.dtype else dtype
    return Question(Statistic.quantile(float(q), method), exact, least)


def of_all(array: Array, q: float, method: str, dtype: DType) -> Any:
    """One quantile, of a chosen type."""
    samples = operand(array)
    return _reduce(samples, _asking(samples, q, method, dtype, None), None, False)


def _quantile(
    a: Any, q: Any, axis: Axes, method: str, keepdims: bool, min_count: int | None
) -> Any:
    samples, levels = operand(a), levels_of(q)
    one_of("method", method, *METHODS)
    axes = axes_of(axis, samples.data.ndim)
    stacks, dtype = Stacks(samples, axes), quantile_type(samples, q, method)
    if stacks.layout.lines[1] == 0 and dtype.kind in "biu":
        dtype = np.dtype(np.float64)
    questions = [_asking(samples, at, method, dtype, min_count) for at in levels.flat]
    if levels.ndim == 0 and questions[0].dtype == dtype:
        return _reduce(samples, questions[0], axis, keepdims)
    kept = [1 if axis in axes else n for axis, n in enumerate(samples.data.shape)]
    results, absent = np.empty([levels.size, *kept], dtype), None
    for at, question in enumerate(questions):
        measured = question.ask(samples, stacks)
        results[at], absent = measured.values[0], measured.absent
    return _dress(samples, results.reshape([*levels.shape, *kept]), absent, axes, keepdims)


def quantile(
    a: Any, q: Any, axis: Axes = None, *, method: str = "linear", keepdims: bool = False
) -> Any:
    """`numpy.quantile`, by the method "linear", "lower", "higher", "nearest" or "midpoint".

    >>> quantile([0, 10, 20, 30, 40], [0.1, 0.5])
    array([ 4., 20.])
    """
    return _quantile(a, q, axis, method, keepdims, None)


def nanquantile(
    a: Any, q: Any, axis: Axes = None, *, method: str = "linear", keepdims: bool = False
) -> Any:
    """`numpy.nanquantile`, by the methods of `quantile`.

    >>> float(nanquantile([0, float("nan"), 10], 0.25))
    2.5
    """
    return _quantile(a, q, axis, method, keepdims, 1)


def trimming(proportiontocut: float) -> Statistic:
    if not 0 <= proportiontocut < 1:
        raise ValueError(
            f"proportiontocut is {proportiontocut}, but must be at least 0 and below 1"
        )
    return Statistic.trim_fractions(proportiontocut, proportiontocut)


def trim_mean(
    a: Any,
    proportiontocut: float,
    axis: Axes = 0,
    *,
    nan_policy: str = "propagate",
    keepdims: bool = False,
) -> Any:
    """`scipy.stats.trim_mean`: the exact mean of what is kept, rounded once.

    >>> float(trim_mean([1, 2, 3, 4, 1000], 0.2))
    3.0
    """
    samples = _at_least_1d(operand(a))
    question = Question(
        trimming(proportiontocut), samples.inexact, samples.least_present(nan_policy)
    )
    axes = axes_of(axis, samples.data.ndim)
    depth = math.prod(samples.data.shape[at] for at in axes)
    if depth == 0 or 2 * int(proportiontocut * depth) != depth:
        return _reduce(samples, question, axis, keepdims)
    # To scipy it is no error to leave exactly nothing, so each line gets one more, masked sample.
    kept = [1 if at in axes else length for at, length in enumerate(samples.data.shape)]

    def padded(array: Any, value: bool) -> Array:
        lines = np.moveaxis(array, axes, range(len(axes))).reshape(depth, math.prod(kept))
        return np.pad(lines, [(0, 1), (0, 0)], constant_values=value)

    mask = np.zeros(samples.data.shape, bool) if samples.mask is None else samples.mask
    longer = Operand(padded(np.asarray(samples.data), False), samples.dtype, padded(mask, True))
    question.statistic = trimming(min(proportiontocut, 0.5))
    measured = question.ask(longer, Stacks(longer, (0,)))
    absent = np.asarray(measured.counts).reshape(kept) == 0
    return _dress(samples, measured.values[0].reshape(kept), absent, axes, keepdims)


def _at_least_1d(samples: Operand) -> Operand:
    return samples.reshape(1) if samples.data.ndim == 0 else samples


def spread_type(samples: Operand) -> DType:
    """That of a distance between two samples."""
    return np.dtype(samples.dtype.str.replace("M", "m")) if samples.is_time else samples.inexact


def median_abs_deviation(
    x: Any,
    axis: Axes = 0,
    *,
    scale: Any = 1.0,
    nan_policy: str = "propagate",
    keepdims: bool = False,
) -> Any:
    """`scipy.stats.median_abs_deviation`, about the median. It is divided by `scale`.

    >>> float(median_abs_deviation([1, 2, 4, 8, 1000]))
    3.0
    """
    samples = _at_least_1d(operand(x))
    if isinstance(scale, str):
        scale = {"normal": NORMAL_MAD}[one_of("scale", scale.lower(), "normal")]
    axes = axes_of(axis, samples.data.ndim)
    question = Question(Statistic.mad(), spread_type(samples), samples.least_present(nan_policy))
    measured = question.ask(samples, Stacks(samples, axes))
    result = measured.values[0]
    if np.ndim(scale) > 0 or scale != 1:
        # Each result meets its own scale, in the shape that has lost the axes.
        divisor = float(scale) if np.ndim(scale) == 0 else np.asarray(scale)
        result = np.expand_dims(np.asarray(result).squeeze(axes) / divisor, axes)
    return _dress(samples, result, measured.absent, axes, keepdims)


def clipping(
    sigmas: tuple[float, float],
    maxiters: float | None,
    cenfunc: str,
    stdfunc: str,
    depth: int,
    floor: float = 0,
) -> Statistic:
    """It warns if there are too few samples for any to be rejected."""
    is_endless = not maxiters or maxiters == math.inf
    rounds = int(maxiters) if isinstance(maxiters, float) and maxiters.is_integer() else maxiters
    statistic = Statistic.clip(
        min(float(sigmas[0]), sys.float_info.max),
        min(float(sigmas[1]), sys.float_info.max),
        one_of("cenfunc", cenfunc, "median", "mean"),
        one_of("stdfunc", stdfunc, "std", "mad_std"),
        MOST_COUNT if is_endless else count("maxiters", rounds, 1),
        floor,
    )
    fewest = statistic.fewest_to_reject()
    if 0 < depth < fewest and stdfunc == "std":
        warn(
            f"clipping by the standard deviation cannot reject a wild sample among {depth}, as "
            f"that takes {fewest} at this sigma; use stdfunc='mad_std'"
        )
    return statistic


def clipped_type(samples: Operand, axis: Axes) -> DType:
    return samples.inexact if axis is None or samples.dtype.kind == "f" else samples.scaled_type


def sigma_clipped_stats(
    data: Any,
    mask: Any = None,
    mask_value: float | None = None,
    sigma: float = 3.0,
    sigma_lower: float | None = None,
    sigma_upper: float | None = None,
    maxiters: int | None = 5,
    cenfunc: str = "median",
    stdfunc: str = "std",
    std_ddof: int = 0,
    axis: Axes = None,
) -> tuple[Any, Any, Any]:
    """`astropy.stats.sigma_clipped_stats`: the mean, median and deviation of what clipping keeps.

    `cenfunc` is "median" or "mean", and `stdfunc` is "std" or "mad_std".

    >>> stats = sigma_clipped_stats([99, 101, 99, 101, 60000], stdfunc="mad_std")
    >>> [float(value) for value in stats]
    [100.0, 100.0, 1.0]
    """
    samples = operand(data)
    samples.refuse_times("sigma_clipped_stats")
    shape, axes = samples.data.shape, axes_of(axis, samples.data.ndim)
    hidden = samples.hiding(None if mask is None else mask_for(mask, shape))
    sigmas = (sigma_lower or sigma, sigma_upper or sigma)
    question = Question(
        clipping(sigmas, maxiters, cenfunc, stdfunc, math.prod(shape[at] for at in axes)),
        clipped_type(samples, axis),
        min_count=1,
        measures=("statistic", "median", "deviation"),
        missing=None if mask_value is None else exactly(mask_value, samples.dtype),
        is_counted=std_ddof != 0,
    )
    measured = question.ask(hidden, Stacks(hidden, axes))
    mean, middle, deviation = measured.values
    if std_ddof != 0:
        kept = np.asarray(measured.counts, np.float64)
        factor = np.sqrt(kept / np.where(kept > std_ddof, kept - std_ddof, np.nan))
        deviation = np.asarray(deviation * factor, question.dtype)
    mean, middle, deviation = (
        _dress(samples, it, None, axes, False) for it in (mean, middle, deviation)
    )
    return mean, middle, deviation


def mask_for(mask: Any, shape: tuple[int, ...]) -> Any:
    flags = np.asarray(mask, bool)
    if flags.shape not in (shape, ()):
        raise ValueError(f"mask has the shape {flags.shape}, but the data has {shape}")
    return np.broadcast_to(flags, shape)
