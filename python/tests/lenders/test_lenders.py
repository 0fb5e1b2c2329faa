"""Each borrowed function against its lender: values, dtype, shape and the kind of error."""

import warnings

import bottleneck
import numpy as np
import rankfold as rf
from astropy.stats import sigma_clip, sigma_clipped_stats
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage, stats

seeded = settings(
    max_examples=250,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

INTEGERS = ["u1", "i2", ">u2", "i4", "u8", "i8"]
FLOATS = ["f4", ">f4", "f8"]
POLICIES = st.sampled_from(["propagate", "omit", "raise", "ignore"])
BAD_AXES = st.integers(-3, 3)


@st.composite
def arrays(draw, dtypes=INTEGERS + FLOATS, odd=(np.nan,), least_side=0, dimensions=(1, 3), side=6):
    """Their numbers are so short that the lenders' own sums are exact."""
    dtype = np.dtype(draw(st.sampled_from(dtypes)))
    shapes = hnp.array_shapes(
        min_dims=dimensions[0], max_dims=dimensions[1], min_side=least_side, max_side=side
    )
    shape, rng = draw(shapes), np.random.default_rng(draw(st.integers(0, 2**32)))
    most = draw(st.sampled_from([3, 100]))
    array = np.array(rng.integers(0 if dtype.kind in "bu" else -most, most, shape)).astype(dtype)
    if dtype.kind == "f" and odd and draw(st.booleans()):
        array[rng.random(shape) < 0.15] = draw(st.sampled_from(odd))
    return array.T if draw(st.booleans()) else array


def axes_for(array):
    return st.none() | BAD_AXES | hnp.valid_tuple_axes(array.ndim, min_size=min(1, array.ndim))


def outcome(function, *arguments, **options):
    with warnings.catch_warnings(action="ignore"):
        try:
            return function(*arguments, **options)
        except Exception as error:  # noqa: BLE001 - its kind is compared
            return error


def agree(actual, expected, ulps=0):
    if isinstance(expected, Exception) or isinstance(actual, Exception):
        assert isinstance(actual, Exception) and isinstance(actual, type(expected)), (
            actual,
            expected,
        )
        return
    assert np.isscalar(actual) == np.isscalar(expected)
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype.newbyteorder("="))
    if ulps and actual.dtype.kind == "f":
        assert_allclose(actual, expected, 0, 100 * ulps * np.finfo(actual.dtype).eps)
    else:
        assert_array_equal(actual, expected)


def compare(lender, *arguments, ulps=0, **options):
    ours = getattr(rf, lender.__name__)
    agree(outcome(ours, *arguments, **options), outcome(lender, *arguments, **options), ulps)


@seeded
@given(
    arrays([*INTEGERS, *FLOATS, "?", "f2", "M8[s]"], (np.nan, np.inf, -0.0), dimensions=(0, 3)),
    st.none() | BAD_AXES,
)
def test_sorts(array, axis):
    compare(np.sort, array, axis)
    agree(outcome(rf.argsort, array, axis), outcome(np.argsort, array, axis, stable=True))


@seeded
@given(
    arrays([*INTEGERS, *FLOATS, "?", "f2"], (np.nan, np.inf), 1, (0, 3)), st.booleans(), st.data()
)
def test_medians(array, keepdims, data):
    axis, keepdims = data.draw(axes_for(array)), keepdims and array.ndim > 0
    compare(np.median, array, axis, keepdims=keepdims)
    compare(np.nanmedian, array, axis, keepdims=keepdims)


LEVELS = (
    st.floats(-0.05, 1.05) | st.integers(0, 1) | st.lists(st.floats(0, 1), min_size=1, max_size=3)
)


@seeded
@given(
    arrays(least_side=1),
    LEVELS,
    st.sampled_from(["linear", "lower", "higher", "nearest", "midpoint", "no"]),
    st.booleans(),
    st.data(),
)
def test_quantiles(array, q, method, keepdims, data):
    axis = data.draw(axes_for(array))
    # With two faults, either may be named.
    assume(not isinstance(outcome(np.sum, array, axis), Exception) or (q == 0.5 and method != "no"))
    ulps = 4 if method == "linear" else 0
    compare(np.quantile, array, q, axis, method=method, keepdims=keepdims, ulps=ulps)
    if not np.isnan(array).any() or np.isscalar(q):
        compare(np.nanquantile, array, q, axis, method=method, keepdims=keepdims, ulps=ulps)


@seeded
@given(
    arrays(["?", "u1", "i4", "i8", "f4"], (), dimensions=(1, 2), side=40),
    st.integers(-1, 120),
    st.data(),
)
def test_bincount(x, minlength, data):
    x = x.ravel() if data.draw(st.integers(0, 9)) else x
    x = abs(x) if data.draw(st.integers(0, 9)) else x
    assume(x.size and (x.dtype.kind != "f" or (x.ndim == 1 and minlength >= 0)))
    weights = data.draw(st.none() | arrays(least_side=1).map(lambda it: np.resize(it, x.shape)))
    compare(np.bincount, x, weights, minlength)


@seeded
@given(arrays(odd=(), least_side=1), st.data())
def test_add_at(array, data):
    rows = hnp.arrays(
        np.int64, hnp.array_shapes(min_dims=0, max_dims=2, min_side=0), elements=st.integers(-3, 2)
    )
    indices = data.draw(
        rows
        | rows.map(np.ndarray.tolist)
        | hnp.integer_array_indices(array.shape)
        | hnp.basic_indices(array.shape)
        | hnp.arrays(bool, len(array))
    )
    selected = outcome(array.__getitem__, indices)
    shape = (
        () if isinstance(selected, Exception) else selected.shape[data.draw(st.integers(0, 2)) :]
    )
    addends = np.resize(
        data.draw(arrays(INTEGERS + FLOATS * (array.dtype.kind == "f"), least_side=1)), shape
    )
    # numpy adds these two kinds as floats.
    assume({array.dtype.kind, addends.dtype.kind} != {"i", "u"})
    assume(np.size(selected) or not isinstance(outcome(np.take, array, indices, 0), IndexError))
    ours, theirs = array.copy("K"), array.copy()
    # numpy misreads some addends that it has to broadcast itself.
    spread = (
        addends if isinstance(selected, Exception) else np.broadcast_to(addends, selected.shape)
    )
    failure = outcome(np.add.at, theirs, indices, spread)
    assert type(outcome(rf.add_at, ours, indices, addends)) is type(failure)
    assert_array_equal(ours, array if failure else theirs, strict=True)


@seeded
@given(arrays(least_side=1), st.floats(0, 0.49) | st.just(0.9), POLICIES, st.booleans(), st.data())
def test_trim_mean(array, proportion, policy, keepdims, data):
    axis = data.draw(st.none() | hnp.valid_tuple_axes(array.ndim, min_size=1))
    assume(proportion < 0.5 or not np.isnan(array).any())
    compare(stats.trim_mean, array, proportion, axis, nan_policy=policy, keepdims=keepdims)


@seeded
@given(arrays(), st.sampled_from([1.0, 0.5, "normal", "no"]), POLICIES, st.booleans(), st.data())
def test_median_abs_deviation(array, scale, policy, keepdims, data):
    axis = data.draw(st.none() | st.integers(-array.ndim, array.ndim - 1))
    # scipy does not check these where it knows the result without them.
    assume(scale != "no" or (array.size and not np.isnan(array).any()))
    assume(policy != "ignore" or array.size)
    agree(
        outcome(
            rf.median_abs_deviation, array, axis, scale=scale, nan_policy=policy, keepdims=keepdims
        ),
        outcome(
            stats.median_abs_deviation,
            array,
            axis,
            scale=scale,
            nan_policy=policy,
            keepdims=keepdims,
        ),
        ulps=8,
    )


@seeded
@given(
    arrays(odd=(np.nan, np.inf)),
    st.sampled_from(["average", "min", "max", "dense", "ordinal", "no"]),
    POLICIES,
    st.data(),
)
def test_rankdata(array, method, policy, data):
    axis = data.draw(st.none() | st.integers(-array.ndim, array.ndim - 1))
    assume(array.size or policy != "ignore")
    compare(stats.rankdata, array, method, axis=axis, nan_policy=policy)


MODES = [
    "reflect",
    "mirror",
    "nearest",
    "wrap",
    "constant",
    "grid-wrap",
    "grid-mirror",
    "grid-constant",
]


@seeded
@given(arrays([*INTEGERS, *FLOATS, "?"], (np.inf,), 3, (2, 3)), st.sampled_from(MODES), st.data())
def test_filters(array, mode, data):
    axes = data.draw(st.none() | hnp.valid_tuple_axes(array.ndim, min_size=1))
    count = array.ndim if axes is None else len(axes)
    sides = data.draw(st.tuples(*[st.integers(1, 5)] * count))
    cells = hnp.arrays(bool, sides).filter(np.any)
    window = data.draw(
        st.sampled_from([{"size": sides}, {"size": sides[0]}, {"size": (3,) * 4}, {}])
        | cells.map(lambda it: {"footprint": it})
    )
    origin = data.draw(st.just(0) | st.integers(-1, 1) | st.tuples(*[st.integers(-1, 0)] * count))
    output = data.draw(st.sampled_from([None, None, np.float32, np.float64]))
    options = window | {"mode": mode, "cval": 1, "origin": origin, "axes": axes, "output": output}
    compare(ndimage.median_filter, array, **options)
    compare(ndimage.rank_filter, array, data.draw(st.integers(-6, 6)), **options)
    compare(ndimage.percentile_filter, array, data.draw(st.floats(-101, 101)), **options)


@seeded
@given(
    arrays(["i4", "i8", "f4", "f8"], least_side=1, side=12),
    st.integers(0, 9),
    st.none() | st.integers(0, 5),
    st.integers(-3, 2),
)
def test_move_median(array, window, min_count, axis):
    compare(bottleneck.move_median, array, window, min_count, axis)


@seeded
@given(
    arrays(["u2", "f4", "f8"], (np.nan, np.inf, 5000), 4, (1, 2), 30),
    st.fixed_dictionaries(
        {},
        optional={
            "sigma": st.sampled_from([1.73, 2.31]),
            "sigma_upper": st.just(1.37),
            "maxiters": st.sampled_from([1, 2, None]),
            "cenfunc": st.just("mean"),
            "stdfunc": st.just("mad_std"),
        },
    ),
    st.sampled_from([None, 2]),
    st.integers(0, 1),
    st.data(),
)
def test_sigma_clipped_stats(array, rules, mask_value, ddof, data):
    axis = data.draw(st.none() | st.integers(0, array.ndim - 1))
    mask = data.draw(st.none() | hnp.arrays(bool, array.shape, fill=st.just(False)))
    options = rules | {"mask": mask, "mask_value": mask_value, "std_ddof": ddof, "axis": axis}
    expected = outcome(sigma_clipped_stats, array, **options)
    assume(not any(it is np.ma.masked for it in expected))
    # What astropy keeps by the last bounds alone must be what it keeps here, and none may lie on one.
    hidden = np.ma.MaskedArray(array, (array == mask_value) | (False if mask is None else mask))
    _, low, high = outcome(sigma_clip, hidden, **rules, axis=axis, return_bounds=True)
    low, high = (np.reshape(it, np.sum(array, axis, keepdims=True).shape) for it in (low, high))
    assume(
        np.isfinite(expected).all() and not (np.isclose(array, low) | np.isclose(array, high)).any()
    )
    kept = np.ma.masked_where((array < low) | (array > high) | np.isnan(array), hidden)
    assume(np.allclose(kept.mean(axis), expected[0]))
    for ours, theirs in zip(
        outcome(rf.sigma_clipped_stats, array, **options), expected, strict=True
    ):
        assert ours.dtype == theirs.dtype and ours.shape == theirs.shape
        assert_allclose(ours, theirs, 1e-5, 1e-4)
