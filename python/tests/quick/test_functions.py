"""The functions that have no lender, against naive numpy; and bad arguments."""

import math

import numpy as np
import pytest
import rankfold as rf
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal


def spiky(*shape):
    rng = np.random.default_rng(shape)
    return (rng.integers(90, 110, shape) + 5000 * (rng.random(shape) < 0.05)).astype(np.float32)


def mad(windows, axis=-1):
    return np.median(abs(windows - np.median(windows, axis, keepdims=True)), axis)


def test_moving_windows():
    series = spiky(60)
    windows = np.sort(sliding_window_view(series, 8))
    assert_array_equal(rf.move_trim_mean(series, 8, 0.25)[7:], windows[:, 2:6].mean(1))
    assert_array_equal(rf.move_mad(series, 8, center=True)[4:-3], mad(windows))
    assert_allclose(rf.move_quantile(series, 8, 0.3)[7:], np.quantile(windows, 0.3, 1), 1e-6)
    assert_array_equal(rf.move_median(series, 8, 2)[:2], [np.nan, series[:2].mean()])


def test_hampel_replaces_only_outliers():
    image = spiky(20, 30)
    windows = sliding_window_view(np.pad(image, 1, "symmetric"), (3, 3)).reshape(20, 30, 9)
    expected = abs(image - np.median(windows, 2)) > 4 * 1.4826022 * mad(windows)
    cleaned, outliers = rf.hampel(image, 3, 4)
    assert_array_equal(outliers, expected, strict=True)
    assert_array_equal(cleaned, np.where(expected, np.median(windows, 2), image), strict=True)


def test_a_filter_writes_to_its_output():
    image = spiky(9, 9).astype(np.uint16)
    means = rf.trim_mean_filter(image, 0.25, 3)
    assert means.dtype == np.float64
    assert rf.trim_mean_filter(image, 0.25, 3, output=image) is image
    assert_array_equal(image, means.round())


ORACLES = {
    "sum": math.fsum,
    "mean": np.mean,
    "min": np.min,
    "max": np.max,
    "count": len,
    "median": np.median,
    "quantile": lambda own: np.quantile(own, 0.25),
    "trim_mean": lambda own: np.sort(own)[len(own) // 4 : len(own) - len(own) // 4].mean(),
}


@pytest.mark.parametrize("form", [np.asarray, rf.to_device])
@pytest.mark.parametrize("func", ORACLES)
def test_groups_of_rows(func, form):
    values, codes = spiky(200, 2).astype(float), np.arange(200) % 7 - 1
    values[::11] = np.nan
    options = {"quantile": {"q": 0.25}, "trim_mean": {"trim": 0.25}}.get(func, {})
    columns = [[values[codes == code, at] for at in (0, 1)] for code in range(6)]
    expected = [[ORACLES[func](own[~np.isnan(own)]) for own in row] for row in columns]
    actual = rf.group_reduce(form(values), form(codes), func, size=7, fill_value=-5, **options)
    assert_array_equal(actual, [*expected, [-5, -5]])
    spoiled = rf.group_reduce(form(values), codes, func, skipna=False, **options)
    assert np.isnan(spoiled).all() == (func != "count")


def test_positions_and_label_images():
    values, labels = np.array([[5, 9], [9, 1]]), np.array([[2, 0], [0, 2]], np.int8)
    assert rf.group_reduce(values, labels, "argmax").tolist() == [1, -1, 0]
    assert rf.group_reduce(values, [0, 0], "argmin").tolist() == [[0, 1]]
    assert_array_equal(rf.group_reduce(values, labels, "min", fill_value=np.nan), [9, np.nan, 1])


def test_many_indices_and_sums_that_cancel():
    indices = np.arange(300_000) % 1000
    weights = np.where(np.arange(300_000) // 1000 % 3 == 0, 0.5, 0) + np.repeat(
        [0, 1e300, -1e300] * 100, 1000
    )
    assert_array_equal(rf.bincount(indices, weights), np.full(1000, 50.0))
    indices[-1] = -1
    with pytest.raises(ValueError, match="-1"):
        rf.bincount(indices)


def test_adding_on_the_gpu():
    totals, indices = rf.to_device(np.ones(3, np.float32)), rf.to_device([2, 0, 2])
    for _ in range(2):
        rf.add_at(totals, indices, [1, 2, 3])
    assert totals.numpy().tolist() == [5, 1, 9]


def test_combine_rejects_scales_and_weighs():
    frames = np.array([100, 101, 99, 100, 102, 98, 60000], np.uint16)
    assert rf.combine(frames, sigma=3) == (100, pytest.approx(frames[:6].std()), 6)
    assert rf.combine(frames, "median", trim=(0, 3)).data == 99.5
    assert [rf.combine([5, 5, 6], sigma=3, floor=floor).count for floor in (0, 1)] == [2, 3]
    with pytest.warns(RuntimeWarning, match="mad_std"):
        assert rf.combine(frames, sigma=3, stdfunc="std").count == 7
    assert rf.combine([[10, 10], [20, np.nan]], weights=[3, 1]).data.tolist() == [12.5, 10]
    assert rf.combine([[1], [2]], scale=[10, 1], offset=[0, 2]).data == 7


@pytest.mark.parametrize("band_bytes", [100, 1000, 1 << 20])
def test_combine_reads_in_bands(band_bytes, monkeypatch, tmp_path):
    monkeypatch.setattr(rf._combine, "BAND_BYTES", band_bytes)
    cube, largest, reports = spiky(7, 3, 4, 5), [], []
    mask = cube % 7 == 0

    class Watched:
        def __init__(self, at):
            np.save(tmp_path / f"{at}.npy", cube[at].astype(">f4"))
            self.map = np.load(tmp_path / f"{at}.npy", mmap_mode="r")
            self.shape = self.map.shape

        def __getitem__(self, band):
            largest.append(self.map[band].nbytes)
            return self.map[band]

    frames = [Watched(at) for at in range(7)]
    for own in (mask, list(mask), mask[0]):
        actual = rf.combine(frames, mask=own, progress=lambda *report: reports.append(report))
        kept = np.ma.MaskedArray(cube.astype(float), np.broadcast_to(own, cube.shape))
        assert_array_equal(actual.data, kept.mean(0).filled(np.nan).astype("f4"), strict=True)
        assert_allclose(actual.deviation, kept.std(0).filled(np.nan), 1e-6)
        assert_array_equal(actual.count, kept.count(0))
    assert 7 * max(largest) <= band_bytes
    assert reports[0] == (0, 60) and reports[-1] == (60, 60)


A = np.arange(6.0).reshape(2, 3)


@pytest.mark.parametrize(
    ("kind", "words", "call"),
    [
        (np.exceptions.AxisError, "axis 2", lambda: rf.median(A, 2)),
        (ValueError, "repeated", lambda: rf.median(A, (0, 0))),
        (TypeError, "out", lambda: rf.median(A, out=A)),
        (ValueError, "q is", lambda: rf.quantile(A, np.nan)),
        (ValueError, "hazen", lambda: rf.quantile(A, 0.5, method="hazen")),
        (ValueError, "k is 4", lambda: rf.top_k(A, 4)),
        (TypeError, "k is", lambda: rf.top_k(A, 1.0)),
        (ValueError, "NaN", lambda: rf.trim_mean([np.nan], 0, nan_policy="raise")),
        (ValueError, "leaves none", lambda: rf.trim_mean(A, 0.7, None)),
        (ValueError, "65535", lambda: rf.median_filter(A, 256)),
        (ValueError, "side", lambda: rf.median_filter(A, 2**70)),
        (ValueError, "cval", lambda: rf.median_filter([1], 3, mode="constant", cval=0.5)),
        (ValueError, "not both", lambda: rf.median_filter(A, 3, np.ones((3, 3)))),
        (ValueError, "cenfunc", lambda: rf.sigma_clipped_stats(A, cenfunc=np.median)),
        (IndexError, "holds 2", lambda: rf.group_reduce(A, [0, 2], "sum", size=2)),
        (IndexError, "holds -2", lambda: rf.group_reduce(A, [0, -2], "sum")),
        (ValueError, "fill_value", lambda: rf.group_reduce([1], [1], "min")),
        (ValueError, "q goes with", lambda: rf.group_reduce(A, [0, 0], "sum", q=0.5)),
        (ValueError, "bins", lambda: rf.bincount([2**40])),
        (IndexError, "index 4294967296", lambda: rf.add_at(A, [2**32], 1)),
        (TypeError, "losing", lambda: rf.add_at(np.zeros(2, int), [0], 0.5)),
        (ValueError, "not both", lambda: rf.combine(A, sigma=3, trim=0.1)),
        (ValueError, "needs a sigma", lambda: rf.combine(A, stdfunc="std")),
        (ValueError, "weights", lambda: rf.combine(A, "median", weights=[1, 1])),
        (ValueError, r"weights\[1\]", lambda: rf.combine(A, weights=[1, -1])),
        (ValueError, r"frames\[1\]", lambda: rf.combine([A, A.T])),
        (ValueError, "mask has", lambda: rf.combine(A, mask=[1, 0])),
        (MemoryError, "", lambda: rf.sort(np.broadcast_to(0.0, 2**59))),
    ],
)
def test_a_bad_argument_is_named(kind, words, call):
    with pytest.raises(kind, match=words or None):
        call()
    assert A.sum() == 15


def test_half_from_each_end_leaves_what_it_leaves_in_scipy():
    lines = np.array([[1, 2, 3, np.nan], [1, 2, 3, 4]])
    assert_array_equal(rf.trim_mean(lines, 0.5, 1, nan_policy="omit"), [2, np.nan])
    assert_array_equal(rf.trim_mean(lines, 0.5, 1), [np.nan, np.nan])


def test_positions_on_the_gpu_are_samples_too():
    positions = rf.argsort(rf.to_device([3.0, 2.0, 1.0]))
    assert rf.median_filter(positions, 3, mode="constant", cval=-1).numpy().tolist() == [1, 1, 0]


def test_a_whole_fill_value_keeps_integers():
    assert rf.group_reduce([2**53 + 1], [1], "sum", fill_value=0.0).tolist() == [0, 2**53 + 1]
    with pytest.raises(ValueError, match="fill_value"):
        rf.group_reduce([2**53 + 1], [1], "max", fill_value=np.nan)
