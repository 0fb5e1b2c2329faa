"""The numbers and the mask in each kind of container."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._arrays import Array

# With a mask if its kind can have one.
Read = tuple[Array, Array | None]


def is_pandas(source: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return bool(pandas) and isinstance(source, pandas.Series | pandas.DataFrame)  # type: ignore[union-attr]


def read(source: Any, name: str) -> Read:
    if type(source) is np.ndarray:
        return source, None
    if isinstance(source, list | tuple) and _has_masks(source):
        return stacked([read(part, name) for part in source], name)
    if hasattr(source, "__dask_graph__") and source.__dask_graph__() is not None:
        return read(source.compute(), name)
    if is_pandas(source) and source.ndim == 2 and source.size:
        dtypes = set(source.dtypes)
        if len(dtypes) > 1 or not isinstance(dtypes.pop(), np.dtype):
            array, mask = stacked([read(column, name) for _, column in source.items()], name)
            return array.T, None if mask is None else mask.T
    if hasattr(source, "isna") and not isinstance(
        getattr(source, "dtype", np.dtype(int)), np.dtype
    ):
        return _nullable(source, name)
    array, mask = np.asarray(source), _mask_of(source)
    return array, None if mask is None else np.broadcast_to(np.asarray(mask, bool), array.shape)


def _mask_of(source: Any) -> Any:
    """As numpy's masked arrays have one, and astropy's. That of pandas is a method."""
    mask = getattr(source, "mask", None)
    return None if callable(mask) else mask


def _has_masks(items: Sequence[Any]) -> bool:
    if set(map(type, items)) <= {int, float, bool}:
        return False
    return any(
        _has_masks(it) if isinstance(it, list | tuple) else _mask_of(it) is not None for it in items
    )


def _nullable(source: Any, name: str) -> Read:
    plain = getattr(source.dtype, "numpy_dtype", None)
    if plain is None:
        raise TypeError(
            f"{name} has the dtype {source.dtype}; give the codes of categories, and times "
            "without their zone"
        )
    return source.to_numpy(plain, na_value=np.zeros((), plain)[()]), np.asarray(source.isna())


def fits_float64(array: Array) -> bool:
    is_long = array.dtype.kind in "iu" and array.dtype.itemsize == 8
    return not (is_long and ((array > 2**53) | (array < -(2**53))).any())


def stacked(parts: list[Read], name: str) -> Read:
    """Along a new first axis, in a type that loses nothing."""
    arrays = [array for array, _ in parts]
    dtypes = {array.dtype.newbyteorder("=") for array in arrays}
    dtype = np.result_type(*dtypes)
    if dtype.kind == "f" and not all(map(fits_float64, arrays)):
        raise TypeError(f"no dtype holds all of {name}: {', '.join(sorted(map(str, dtypes)))}")
    if all(mask is None for _, mask in parts):
        return np.stack(arrays, dtype=dtype), None
    masks = [np.zeros(array.shape, bool) if mask is None else mask for array, mask in parts]
    return np.stack(arrays, dtype=dtype), np.stack(masks)


def check_one_unit(sources: Sequence[Any], name: str) -> None:
    """Units are dropped, which is harmless only if there is just one."""
    units = {str(getattr(it, "unit", None)) for it in sources if not is_pandas(it)}
    if len(units) > 1:
        raise ValueError(f"{name} have different units: {', '.join(sorted(units))}")
