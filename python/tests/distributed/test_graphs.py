"""Whatever the chunks, the bits are those of the whole array."""

import doctest

import dask
import dask.array as da
import numpy as np
import pytest
import rankfold as rf
import rankfold.dask as rfd
from dask.callbacks import Callback

RNG = np.random.default_rng(0)
WILD = RNG.standard_normal((9, 14, 11)) * 10.0 ** RNG.integers(-20, 20, (9, 14, 11))
HOLED = np.where(RNG.random(WILD.shape) < 0.02, np.nan, WILD)
ARRAYS = {
    "f64": WILD,
    "f32 with NaN": HOLED.astype("f4"),
    "i16": RNG.integers(-5, 5, WILD.shape).astype("i2"),
    "masked": np.ma.masked_invalid(HOLED),
}
CHUNKS = [(2, 5, 4), ((8, 1), (1, 13), -1)]
CODES = RNG.integers(-1, 6, 9)

CALLS = {
    "median": lambda m, a: m.median(a, 0),
    "median of all": lambda m, a: m.median(a),
    "nanmedian": lambda m, a: m.nanmedian(a, (0, 2), keepdims=True),
    "quantiles": lambda m, a: m.quantile(a, [0.1, 0.7], 1),
    "quantiles of all": lambda m, a: m.nanquantile(a, [0, 0.37, 1]),
    "nearest of all": lambda m, a: m.nanquantile(a, 0.5, method="nearest", keepdims=True),
    "trim_mean": lambda m, a: m.trim_mean(a, 0.2),
    "trim_mean of all": lambda m, a: m.trim_mean(a, 0.13, None, nan_policy="omit"),
    "one value of all": lambda m, a: m.trim_mean(a, 0.499, None),
    "mad": lambda m, a: m.median_abs_deviation(a, -1, scale="normal"),
    "clipped": lambda m, a: m.sigma_clipped_stats(a, WILD > 1e9, axis=1, stdfunc="mad_std"),
    "combine": lambda m, a: m.combine(list(a), sigma=2, weights=range(9), mask=WILD[0] > 1),
    "box": lambda m, a: m.median_filter(a, (3, 4, 1), origin=(1, -1, 0)),
    "wrap": lambda m, a: m.rank_filter(a, 1, (2, 30), mode="wrap", axes=(0, 2)),
    "mirror": lambda m, a: m.percentile_filter(
        a, 30, footprint=np.eye(5), mode="mirror", axes=(0, 1)
    ),
    "constant": lambda m, a: m.trim_mean_filter(a, 0.2, 3, mode="constant", cval=2, output="f4"),
    "hampel": lambda m, a: m.hampel(a, 5, axes=1),
    "move_median": lambda m, a: m.move_median(a, 4, 2, axis=1),
    "move_mad": lambda m, a: m.move_mad(a, 9, axis=0, center=True),
    "move_quantile": lambda m, a: m.move_quantile(a, 3, 0.2),
    "move_trim_mean": lambda m, a: m.move_trim_mean(a, 5, 0.2, center=True),
    "bincount": lambda m, a: m.bincount(np.arange(a.size) % 5, a.ravel(), 7),
    "counts": lambda m, a: m.bincount((a > 0).ravel()),
    "sum": lambda m, a: m.group_reduce(a, CODES, "sum"),
    "mean": lambda m, a: m.group_reduce(a, WILD > 0, "mean", size=3, skipna=False, fill_value=7),
    "min": lambda m, a: m.group_reduce(a, CODES, "min", size=8, fill_value=np.nan),
    "max": lambda m, a: m.group_reduce(a, WILD > 0, "max", skipna=False),
    "count": lambda m, a: m.group_reduce(a, CODES, "count"),
}


def as_tuple(results):
    return tuple(results) if isinstance(results, tuple) else (results,)


class Sizes(Callback):
    def __init__(self):
        self.samples = []

    def _posttask(self, key, result, *_):
        if isinstance(result, np.ndarray) and result.dtype == np.float32:
            self.samples.append(result.size)


@pytest.mark.parametrize("array", ARRAYS.values(), ids=ARRAYS)
@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_the_bits_are_those_of_the_whole(call, array):
    for chunks in CHUNKS:
        with Sizes() as sizes:
            lazy = as_tuple(call(rfd, da.from_array(array, chunks, asarray=False)))
        assert not sizes.samples
        for graph, actual, expected in zip(
            lazy, dask.compute(*lazy), as_tuple(call(rf, array)), strict=True
        ):
            assert (graph.dtype, graph.ndim) == (expected.dtype, expected.ndim)
            assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
            assert np.ma.filled(actual, 1).tobytes() == np.ma.filled(expected, 1).tobytes()


@pytest.mark.parametrize(
    "call",
    [
        lambda a: rfd.median(a, 0),
        lambda a: rfd.median(a),
        lambda a: rfd.trim_mean(a.reshape(2, 20, 200), 0.1, (1, 2)),
        lambda a: rfd.combine(a).data,
        lambda a: rfd.median_filter(a, 3),
    ],
)
def test_no_task_makes_much_more_than_a_chunk(call):
    array = da.random.default_rng(0).random((40, 200), np.float32, chunks=(10, 40))
    with dask.config.set({"array.chunk-size": 1600}), Sizes() as sizes:
        call(array).sum().compute(optimize_graph=False)
    assert 0 < max(sizes.samples) <= 2 * 10 * 40


def test_a_line_that_no_chunk_could_hold_is_refused():
    with pytest.raises(ValueError, match=r"array\.chunk-size"):
        rfd.median_abs_deviation(da.zeros(10**10, chunks=10**7))


def test_the_example():
    assert doctest.testmod(rfd)[:2] == (0, 4)


def test_chunks_that_are_empty_or_masked_unannounced():
    series = np.arange(10.0)
    assert rfd.move_median(da.from_array(series, ((5, 0, 5),)), 1).compute().tolist() == list(
        series
    )
    hidden = da.from_array(series, 5).map_blocks(np.ma.masked_greater, 4, meta=series[:0])
    assert rfd.median(hidden).compute() == 2
