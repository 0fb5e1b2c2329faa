"""pandas objects, FITS sections and HDF5 datasets."""

import dask.array as da
import h5py
import numpy as np
import pandas as pd
import pytest
import rankfold as rf
import rankfold.dask as rfd
from astropy import units
from astropy.io import fits
from astropy.nddata import CCDData
from astropy.utils.masked import Masked
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal, assert_series_equal

PRICES = pd.Series([5.0, np.nan, 1.0, 9.0, 2.0, 2.0], list("abcdef"), name="price")


def test_a_series_keeps_its_index():
    rolling = PRICES.rolling(4, 2, center=True)
    assert_series_equal(rf.move_median(PRICES, 4, 2, center=True), rolling.median())
    assert_series_equal(rf.move_quantile(PRICES, 4, 0.25, 2, center=True), rolling.quantile(0.25))
    assert_series_equal(rf.rankdata(PRICES, nan_policy="omit"), PRICES.rank())
    assert_series_equal(rf.sort(PRICES), PRICES.sort_values(kind="stable"))
    assert_series_equal(rf.top_k(PRICES, 3)[0], PRICES.nlargest(3))
    assert rf.nanmedian(PRICES) == PRICES.median()


def test_a_table_keeps_its_labels():
    table = pd.DataFrame({"x": PRICES, "y": -PRICES})
    assert_frame_equal(rf.move_median(table, 3, 1, axis=0), table.rolling(3, 1).median())


def test_nullable_integers_lose_no_digit():
    series = pd.Series([2**60 + 1, None, None, None, 2**60 + 3], dtype="Int64")
    expected = pd.Series([2**60 + 1] * 2 + [None] + [2**60 + 3] * 2, dtype="Int64")
    assert_series_equal(rf.median_filter(series, 3), expected)


def test_categories_name_groups():
    shops = pd.Categorical(["x", "y", None, "x", "y", "x"])
    for func in ("sum", "mean", "min", "count", "median"):
        assert_array_equal(
            rf.group_reduce(PRICES, shops.codes, func), PRICES.groupby(shops).agg(func)
        )


def test_frames_in_files(tmp_path):
    cube = np.random.default_rng(0).integers(0, 65536, (5, 6, 7), np.uint16)
    fits.HDUList([fits.PrimaryHDU(), *map(fits.ImageHDU, cube)]).writeto(tmp_path / "frames.fits")
    with (
        fits.open(tmp_path / "frames.fits") as hdus,
        h5py.File(tmp_path / "frames.h5", "w") as file,
    ):
        lazy = rfd.combine([hdu.section for hdu in hdus[1:]], "median").data
        assert_array_equal(lazy.compute(scheduler="synchronous"), np.median(cube, 0))
        for frames in ([hdu.section for hdu in hdus[1:]], file.create_dataset("cube", data=cube)):
            assert_array_equal(
                rf.combine(frames, "median").data, np.median(cube, 0).astype("f4"), strict=True
            )


def test_masks_in_any_container_count():
    values = np.array([1.0, 2, 3, 1000, 2000])
    masked = np.ma.masked_greater(values, 100)
    ccd = CCDData(values, unit="adu", mask=masked.mask)
    for source in (ccd, Masked(values, masked.mask), da.from_array(masked, 2), [[masked]]):
        assert rf.median(source) == 2
    frames = [CCDData([[it]], unit="adu", mask=np.array([[it > 100]])) for it in values]
    for combined in (rf.combine(frames), rfd.combine(frames), rf.combine(da.from_array(masked))):
        assert np.asarray(combined.data).item() == 2


def test_mixed_units_are_refused():
    with pytest.raises(ValueError, match="km, m"):
        rf.combine([np.ones(2) * units.km, np.ones(2) * units.m])
    with pytest.raises(ValueError, match="km, m"):
        rf.add_at(np.zeros(2) * units.m, [0], 1 * units.km)


def test_columns_of_several_types():
    table = pd.DataFrame({"x": [1, None, 3], "y": [0.5, 1.5, 2.5]}).convert_dtypes()
    assert rf.median(table, 0).tolist() == [2, 1.5]
    with pytest.raises(TypeError, match="no dtype holds"):
        rf.sort(pd.DataFrame({"x": [2**53 + 1], "y": [0.5]}))
    with pytest.raises(TypeError, match="codes of categories"):
        rf.argsort(pd.Series(pd.Categorical([1, 2], [2, 1], ordered=True)))
