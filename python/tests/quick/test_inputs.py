"""Arrays as people have them."""

import numpy as np
import pytest
import rankfold as rf
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_array_equal

CUBE = np.random.default_rng(0).integers(0, 50, (4, 5, 6)).astype(np.float32)


def same(actual, expected):
    assert np.ma.isMaskedArray(actual) == np.ma.isMaskedArray(expected)
    assert_array_equal(np.ma.getmaskarray(actual), np.ma.getmaskarray(expected))
    assert_array_equal(np.ma.compressed(actual), np.ma.compressed(expected), strict=True)


def unaligned(array):
    copy = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


FORMS = {
    "fortran": np.asfortranarray,
    "permuted": lambda a: a.transpose(1, 2, 0).copy().transpose(2, 0, 1),
    "reversed": lambda a: a[::-1, :, ::-1].copy()[::-1, :, ::-1],
    "spaced": lambda a: a.repeat(2, 1)[:, ::2],
    "swapped": lambda a: a.astype(a.dtype.newbyteorder()),
    "unaligned": unaligned,
    "read-only": lambda a: np.broadcast_to(a, a.shape),
    "on the GPU": rf.to_device,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_any_memory_gives_the_same_results(form):
    given = form(CUBE)

    def check(actual, expected):
        assert isinstance(actual, rf.DeviceArray) == (form is rf.to_device and expected.ndim > 0)
        same(np.asarray(actual), expected)

    for axis in (0, 1, -1, None):
        check(rf.sort(given, axis), np.sort(CUBE, axis))
        check(rf.argsort(given, axis), np.argsort(CUBE, axis, stable=True))
    for axis in (0, 1, (0, 2), (2, 1), (), None):
        check(rf.median(given, axis), np.median(CUBE, axis))
        expected = np.quantile(CUBE, [0.2, 1], axis, method="lower", keepdims=True)
        check(rf.quantile(given, [0.2, 1], axis, method="lower", keepdims=True), expected)
    check(rf.top_k(given, 2, 1)[0], -np.sort(-CUBE, 1)[:, :2])
    check(rf.rankdata(given, "ordinal", axis=1), CUBE.argsort(1, stable=True).argsort(1) + 1)
    padded = np.pad(CUBE, [(0, 0), (1, 1), (0, 2)], "edge")
    expected = np.median(sliding_window_view(padded, (3, 3), (1, 2)), (3, 4))
    check(rf.median_filter(given, (1, 3, 3), mode="nearest", origin=(0, 0, -1)), expected)
    check(rf.group_reduce(given, [1, 0, -1, 1], "sum"), np.stack([CUBE[1], CUBE[0] + CUBE[3]]))
    check(rf.combine(given, "median").data, np.median(CUBE, 0))


@pytest.mark.parametrize(
    "dtype", ["?", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8", "m8[s]"]
)
def test_every_dtype(dtype):
    given = (CUBE[0] % 7 * 2).astype(int).astype(dtype)
    same(rf.sort(given), np.sort(given))
    same(rf.median(given, 1), np.median(given, 1))
    same(rf.group_reduce(given, [0] * 5, "max"), given.max(0, keepdims=True))


def test_long_integers_lose_no_digit():
    given = 2**62 + np.array([3, 1, 2, 2**40, 0])
    same(rf.median_filter(given, 3), 2**62 + np.array([3, 2, 2, 2, 0]))
    same(
        rf.group_reduce(given - 2**61, [0, 0, 0, 1, -1], "sum"),
        np.array([3 * 2**61 + 6, 2**61 + 2**40]),
    )
    cleaned, outliers = rf.hampel(given, 5)
    assert cleaned[3] == 2**62 + 1 and outliers.tolist() == [False, False, False, True, False]


@pytest.mark.parametrize("bad", [[1j], ["a"], [2**70], [None], np.zeros(2, "i4,i4")])
def test_other_dtypes_are_refused(bad):
    with pytest.raises(TypeError, match="dtype"):
        rf.sort(bad)


def test_nat_is_missing():
    dates = np.array(["2020-01-05", "NaT", "2020-01-01", "2020-01-03"], "M8[D]")
    same(rf.sort(dates), dates[[2, 3, 0, 1]])
    same(rf.argsort(dates, descending=True), np.array([0, 3, 2, 1]))
    assert np.isnat(rf.median(dates)) and rf.nanmedian(dates) == dates[3]
    assert rf.median_abs_deviation(dates, nan_policy="omit") == np.timedelta64(2, "D")
    same(
        rf.move_median(dates, 2, 1),
        np.array(["2020-01-05"] * 2 + ["2020-01-01", "2020-01-02"], "M8[D]"),
    )
    codes = [0, 0, 2, 2]
    same(rf.group_reduce(dates, codes, "min"), dates[[0, 1, 2]])
    same(rf.group_reduce(dates, codes, "min", skipna=False), dates[[1, 1, 2]])
    same(rf.group_reduce(dates, codes, "argmax", skipna=False), np.array([1, -1, 3]))
    same(rf.group_reduce(dates, codes, "count"), np.array([1, 0, 2]))


@pytest.mark.parametrize("dtype", ["f4", "i8"])
def test_what_is_masked_is_left_out(dtype):
    given = np.ma.masked_less(CUBE[0].astype(dtype), 15)
    given[2] = np.ma.masked
    same(rf.sort(given), np.ma.sort(given))
    same(rf.median(given, 1), np.ma.median(given, 1).astype("f4" if dtype == "f4" else "f8"))
    assert rf.median(given[2]) is np.ma.masked
    same(rf.group_reduce(given, [0] * 5, "count")[0], given.count(0))
    assert rf.bincount([0] * 6, given[0]) == given[0].sum()
    same(rf.combine(list(given)).count, given.count(0).astype(np.uint32))
    same(
        rf.rankdata(given[0], "ordinal").compressed(), given[0].compressed().argsort().argsort() + 1
    )


def test_a_nan_spoils_its_sets_beside_a_mask():
    given = np.ma.MaskedArray([1, np.nan, 3, 4, np.nan, 6, 7], [0, 0, 0, 0, 1, 0, 0])
    assert_array_equal(rf.median_filter(given, 3), [np.nan, np.nan, np.nan, 4, 6, 7, 7])
    assert rf.median(given[:2]) is not np.ma.masked
    assert np.isnan(rf.median(given)) and rf.median(given[2:]) == 5


@pytest.mark.parametrize("form", [np.asarray, rf.to_device])
def test_empty_arrays(form):
    empty = form(np.zeros((0, 3)))
    for function in (
        rf.sort,
        rf.argsort,
        lambda a: rf.median_filter(a, 3),
        lambda a: rf.move_median(a, 2),
    ):
        assert function(empty).shape == (0, 3)
    assert_array_equal(rf.median(empty, 0), np.full(3, np.nan), strict=True)
    assert rf.median(empty, 1).shape == (0,)
    assert rf.top_k(empty, 0)[0].shape == (0, 0)
    assert_array_equal(rf.group_reduce(empty, [], "mean", size=1), np.full((1, 3), np.nan))
    assert_array_equal(rf.bincount(form(np.zeros(0, int)), minlength=2), [0, 0])


def test_arrays_of_no_dimensions():
    assert rf.median(3) == rf.trim_mean(3, 0.1) == rf.median_filter(3, 3) == 3
    same(rf.argsort(np.float32(2)), np.argsort(np.float32(2)))
    with pytest.raises(np.exceptions.AxisError):
        rf.sort(3)
