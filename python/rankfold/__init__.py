"""Sorts, exact index sums and robust statistics of numpy arrays, on any GPU.

>>> import rankfold
>>> rankfold.median_filter([1, 2, 99, 4, 5], size=3)
array([1, 2, 4, 5, 5])
"""

from ._arrays import DeviceArray
from ._combine import Combined, combine
from ._filters import hampel, median_filter, percentile_filter, rank_filter, trim_mean_filter
from ._gpu import Device, devices, is_available, release_memory, set_memory_budget
from ._groups import group_reduce
from ._moving import move_mad, move_median, move_quantile, move_trim_mean
from ._native import VERSION
from ._operands import to_device
from ._order import argsort, rankdata, sort, top_k
from ._reductions import (
    median,
    median_abs_deviation,
    nanmedian,
    nanquantile,
    quantile,
    sigma_clipped_stats,
    trim_mean,
)
from ._sums import add_at, bincount

__version__: str = VERSION

__all__ = [
    "Combined",
    "Device",
    "DeviceArray",
    "add_at",
    "argsort",
    "bincount",
    "combine",
    "devices",
    "group_reduce",
    "hampel",
    "is_available",
    "median",
    "median_abs_deviation",
    "median_filter",
    "move_mad",
    "move_median",
    "move_quantile",
    "move_trim_mean",
    "nanmedian",
    "nanquantile",
    "percentile_filter",
    "quantile",
    "rank_filter",
    "rankdata",
    "release_memory",
    "set_memory_budget",
    "sigma_clipped_stats",
    "sort",
    "to_device",
    "top_k",
    "trim_mean",
    "trim_mean_filter",
]
