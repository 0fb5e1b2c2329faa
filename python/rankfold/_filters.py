"""Filters of images and volumes."""

import operator
from typing import Any

import numpy as np

from ._arrays import Array, DType
from ._native import Statistic
from ._operands import Operand, operand
from ._reductions import NORMAL_MAD, trimming
from ._sets import Question
from ._windows import FilterError, Window, Windows, filter_window


def _filter(
    samples: Operand,
    window: Window,
    statistic: Statistic,
    dtype: DType,
    output: Any,
    nan_policy: str,
) -> Any:
    into = output if isinstance(output, np.ndarray) else None
    if into is None and not isinstance(output, type | str | np.dtype | None):
        raise TypeError(
            f"output is a {type(output).__name__}, but must be a numpy array or a dtype"
        )
    has_nan_edge = window.constant and np.isnan(np.frombuffer(window.constant, samples.dtype))
    if has_nan_edge and samples.mask is not None and nan_policy != "omit":
        raise ValueError("with masked samples, a cval of NaN needs nan_policy='omit'")
    if into is not None and into.shape != samples.data.shape:
        raise FilterError(f"output has the shape {into.shape}, not {samples.data.shape}")
    wanted = dtype if output is None else np.dtype(output if into is None else into.dtype)
    # These types are rounded to at once.
    is_direct = wanted == samples.dtype or (
        wanted in (np.float32, np.float64) and not samples.is_time
    )
    question = Question(
        statistic, wanted if is_direct else dtype, samples.least_present(nan_policy)
    )
    measured = question.ask(samples, Windows(samples.data, window))
    result = measured.values[0]
    if result.dtype != wanted:
        result = np.asarray(result).astype(wanted)
    if into is None:
        return samples.dress(result, measured.absent, labelled=True)
    dressed = samples.dress(result, measured.absent)
    if np.ma.is_masked(dressed) and not np.ma.isMaskedArray(into) and wanted.kind in "biu":
        raise ValueError("some windows have no samples, so output must be masked or hold floats")
    into[...] = dressed
    return into


def _window(samples: Operand, *arguments: Any) -> Window:
    return filter_window(samples.data.ndim, samples.dtype, *arguments)


def _ranked(rank: int, window: Window) -> Statistic:
    """Where samples are omitted, the rank keeps its place between the least and the greatest."""
    if not -window.size <= rank < window.size:
        raise FilterError(f"the rank is {rank}, but the window has {window.size} samples")
    return Statistic.quantile(rank % window.size / max(window.size - 1, 1), "nearest")


def median_filter(
    input: Any,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
    nan_policy: str = "propagate",
) -> Any:
    """`scipy.ndimage.median_filter`. Of an even number of samples, it takes the higher middle one.

    A NaN spoils every window that has it, unless `nan_policy` is "omit" or "raise". A window may
    have three sides above 1, and 65,535 cells.

    >>> median_filter([1.0, float("nan"), 3.0, 99.0, 5.0], 3, nan_policy="omit")
    array([ 1.,  3., 99.,  5.,  5.])
    """
    samples = operand(input)
    window = _window(samples, size, footprint, mode, cval, origin, axes)
    middle = Statistic.quantile(0.5, "higher")
    return _filter(samples, window, middle, samples.dtype, output, nan_policy)


def rank_filter(
    input: Any,
    rank: int,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
    nan_policy: str = "propagate",
) -> Any:
    """`scipy.ndimage.rank_filter`, with the rules of `median_filter`.

    >>> rank_filter([1, 5, 2, 0, 0], -1, 3)
    array([5, 5, 5, 2, 0])
    """
    samples = operand(input)
    window = _window(samples, size, footprint, mode, cval, origin, axes)
    statistic = _ranked(operator.index(rank), window)
    return _filter(samples, window, statistic, samples.dtype, output, nan_policy)


def percentile_filter(
    input: Any,
    percentile: float,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
    nan_policy: str = "propagate",
) -> Any:
    """`scipy.ndimage.percentile_filter`, with the rules of `median_filter`.

    >>> percentile_filter([4, 5, 2, 7, 8], 10, 3)
    array([4, 2, 2, 2, 7])
    """
    samples = operand(input)
    window = _window(samples, size, footprint, mode, cval, origin, axes)
    if not -100 <= percentile <= 100:
        raise FilterError(f"percentile is {percentile}, but must be from -100 to 100")
    rank = int(window.size * (percentile + 100.0 if percentile < 0 else float(percentile)) / 100)
    statistic = _ranked(min(rank, window.size - 1), window)
    return _filter(samples, window, statistic, samples.dtype, output, nan_policy)


def trim_mean_filter(
    input: Any,
    proportiontocut: float,
    size: Any = None,
    footprint: Any = None,
    output: Any = None,
    mode: str = "reflect",
    cval: Any = 0.0,
    origin: Any = 0,
    *,
    axes: Any = None,
    nan_policy: str = "propagate",
) -> Any:
    """The `trim_mean` of each window, with the rules of `median_filter`.

    Integers give float64. With their own type as `output`, the mean is rounded to nearest-even.

    >>> trim_mean_filter([0, 1, 2, 90, 4, 5, 6], 0.2, 5, mode="nearest")[2:5].round(2)
    array([2.33, 3.67, 5.  ])
    """
    samples = operand(input)
    window = _window(samples, size, footprint, mode, cval, origin, axes)
    return _filter(samples, window, trimming(proportiontocut), samples.inexact, output, nan_policy)


def hampel(a: Any, size: Any, n_sigma: float = 3.0, *, axes: Any = None) -> tuple[Any, Any]:
    """Replaces spikes and hot pixels by their window's median. It gives the result, and where they were.

    An outlier lies more than `n_sigma` times the window's `mad_std` from that median, so where over half
    of a window is equal, any other value is one. Edges are reflected. NaN and what is masked are left
    out of windows, and stay as they are.

    >>> hampel([10, 12, 14, 99, 18, 20, 22], 5)[0]
    array([10, 12, 14, 18, 18, 20, 22])
    """
    samples = operand(a)
    samples.refuse_times("hampel")
    if not n_sigma >= 0:
        raise ValueError(f"n_sigma is {n_sigma}, but must be at least 0")
    windows = Windows(
        samples.data, filter_window(samples.data.ndim, samples.dtype, size, axes=axes)
    )

    def of_windows(statistic: Statistic, dtype: DType) -> Array:
        return np.asarray(Question(statistic, dtype, 1).ask(samples, windows).values[0])

    values, wide = samples.array(), samples.scaled_type
    medians, spreads = of_windows(Statistic.median(), wide), of_windows(Statistic.mad(), wide)
    own = medians if wide == samples.dtype else of_windows(Statistic.median(), samples.dtype)
    with np.errstate(all="ignore"):
        if samples.dtype.kind in "iu" and samples.dtype.itemsize == 8:
            # No float holds such samples, but it does hold their distances.
            distances = (np.maximum(values, own) - np.minimum(values, own)).view(np.uint64)
        else:
            distances = np.abs(values - medians)
        outliers = np.asarray((distances > spreads * float(n_sigma / NORMAL_MAD)) & (values != own))
    mask = None if samples.mask is None else samples.mask.copy()
    outliers = outliers if mask is None else outliers & ~mask
    cleaned = samples.dress(np.where(outliers, own, values), mask, labelled=True)
    return cleaned, samples.dress(outliers, labelled=True)
