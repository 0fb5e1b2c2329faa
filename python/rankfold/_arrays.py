"""Arrays on the host or on the GPU, as the native module takes them."""

from __future__ import annotations

import copy
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np

from ._gpu import ready
from ._native import Buffer

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    from ._native import Flat

Array: TypeAlias = np.ndarray[Any, Any]
DType: TypeAlias = np.dtype[Any]


class DeviceArray:
    """An array on the GPU, from `to_device` or from a function that was given one.

    >>> import rankfold
    >>> spiky = rankfold.to_device([3.0, 1.0, 99.0, 2.0])
    >>> rankfold.sort(rankfold.median_filter(spiky, 3)).numpy()
    array([2., 2., 3., 3.])
    """

    def __init__(self, buffer: Buffer, shape: Sequence[int], dtype: DType) -> None:
        self._buffer, self._shape, self._dtype = buffer, tuple(shape), dtype
        # The type in the buffer. Positions and counts are narrower there.
        self._stored = dtype
        # What has been derived from the buffer's contents, for every view of it.
        self._derived: dict[str, Any] = {}

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def dtype(self) -> DType:
        return self._dtype

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def size(self) -> int:
        return math.prod(self._shape)

    def reshape(self, *shape: Any) -> DeviceArray:
        """The same memory in another shape, which is given as numpy takes it."""
        view = copy.copy(self)
        view._shape = np.broadcast_to(False, self._shape).reshape(*shape).shape
        return view

    def numpy(self) -> Array:
        """A copy on the host."""
        return cast(self._buffer.read().view(self._stored).reshape(self._shape), self._dtype)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("a DeviceArray must be copied to reach the host")
        return np.asarray(self.numpy(), dtype)

    def __len__(self) -> int:
        return len(np.broadcast_to(False, self._shape))

    def __bool__(self) -> bool:
        raise TypeError("a DeviceArray has no truth value; call its numpy() first")

    def __copy__(self) -> DeviceArray:
        view = object.__new__(DeviceArray)
        view.__dict__.update(self.__dict__)
        return view

    def __reduce__(self) -> str:
        raise TypeError("a DeviceArray cannot be pickled; call its numpy() first")

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self._shape}, dtype={self._dtype})"


Data: TypeAlias = Array | DeviceArray
Same = TypeVar("Same", Array, DeviceArray, Data)


def storage_type(dtype: DType) -> DType:
    """The numbers that stand for it in a kernel."""
    if dtype.kind in "mM":
        return np.dtype(np.int64)
    return np.dtype(np.uint8) if dtype.kind == "b" else dtype


def stored(data: Same) -> Same:
    """The same memory, in the type that a kernel finds there."""
    if isinstance(data, DeviceArray):
        return cast(data, data._stored)
    return data.view(storage_type(data.dtype))


def cast(data: Same, dtype: DTypeLike) -> Same:
    """From such numbers to a type that holds them all. On the GPU, it only renames them."""
    dtype = np.dtype(dtype)
    if isinstance(data, DeviceArray):
        view = copy.copy(data)
        view._dtype = dtype
        return view
    return data.view(dtype) if data.dtype == storage_type(dtype) else data.astype(dtype)


def contiguous(data: Same) -> Same:
    if isinstance(data, DeviceArray) or (data.flags.c_contiguous and data.flags.aligned):
        return data
    return data.copy()


def host_flat(array: Array) -> Flat:
    return contiguous(array).reshape(-1).view(np.uint8), array.dtype.str[1:]


def flat(data: Data) -> Flat:
    """For the GPU's use. An array that is not contiguous is copied, so results must be."""
    ready()
    if isinstance(data, DeviceArray):
        return data._buffer, data._stored.str[1:]
    return host_flat(data)


def upload(array: Array) -> DeviceArray:
    numbers = stored(array)
    return cast(DeviceArray(Buffer.upload(flat(numbers)), array.shape, numbers.dtype), array.dtype)


def beside(other: Data, data: Data) -> Data:
    """`data` on the GPU if `other` is there, and else on the host."""
    if isinstance(other, DeviceArray):
        return data if isinstance(data, DeviceArray) else upload(data)
    return np.asarray(data)


def empty_beside(other: Data, shape: Sequence[int], dtype: DTypeLike) -> Data:
    dtype = np.dtype(dtype)
    if isinstance(other, DeviceArray):
        return DeviceArray(Buffer.zeros(math.prod(shape) * dtype.itemsize), shape, dtype)
    return np.empty(shape, dtype)
