"""rankfold's functions for Dask arrays. They are lazy, and give the bits that the whole array gives.

Each has the arguments of its namesake, but:

- `group_reduce` gives only a sum, mean, min, max or count, and no sum or mean of times.
- `output` may only be a dtype, and `combine` takes no `progress`.
- A MAD, a clip, and a reduction of masked samples or times need each line in one task. They refuse one
  that is larger than both a chunk and Dask's setting `array.chunk-size`.

>>> import dask.array as da
>>> import rankfold.dask
>>> frames = da.arange(12, chunks=4).reshape(3, 4)
>>> rankfold.dask.median(frames, axis=0).compute()
array([4., 5., 6., 7.])
"""

try:
    import dask.array  # noqa: F401
except ImportError as error:
    raise ImportError("rankfold.dask needs Dask: install 'rankfold[dask]'") from error

from ._overlaps import (
    hampel,
    median_filter,
    move_mad,
    move_median,
    move_quantile,
    move_trim_mean,
    percentile_filter,
    rank_filter,
    trim_mean_filter,
)
from ._stacks import (
    combine,
    median,
    median_abs_deviation,
    nanmedian,
    nanquantile,
    quantile,
    sigma_clipped_stats,
    trim_mean,
)
from ._totals import bincount, group_reduce

__all__ = [
    "bincount",
    "combine",
    "group_reduce",
    "hampel",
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
    "sigma_clipped_stats",
    "trim_mean",
    "trim_mean_filter",
]
