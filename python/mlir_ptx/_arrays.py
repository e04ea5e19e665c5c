"""Arrays on a device, and the arrays and tensors of other packages."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._errors import DeviceError

if TYPE_CHECKING:
    from ._backend import Backend, Memory

Shape = int | Sequence[int]


def read_shape(shape: Shape) -> tuple[int, ...]:
    sizes = tuple(map(operator.index, shape if isinstance(shape, Sequence) else [shape]))
    if any(size < 0 for size in sizes):
        raise ValueError(f"a shape has no negative size; found {shape}")
    return sizes


def check_dtype(dtype: np.dtype[Any], error: type[DeviceError] = DeviceError) -> np.dtype[Any]:
    if dtype.hasobject:
        raise error("an array for a kernel can hold no Python objects")
    if dtype.newbyteorder("<") != dtype:
        raise error("kernels are little-endian; pass a.astype(a.dtype.newbyteorder('<'))")
    return dtype


def dense_strides(shape: Sequence[int], itemsize: int) -> tuple[int, ...]:
    return tuple(itemsize * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


class View(NamedTuple):
    """Where the elements of an array lie. `owner` keeps them alive."""

    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: np.dtype[Any]
    owner: object
    on_host: bool
    is_writable: bool = True

    @property
    def facts(self) -> tuple[str, int, tuple[int, ...], tuple[int, ...]]:
        return self.dtype.kind, self.dtype.itemsize, self.shape, self.strides

    @property
    def span(self) -> tuple[int, int]:
        """The lowest address, and the bytes from there to the end of the highest element."""
        if 0 in self.shape:
            return self.address, 0
        reach = [(size - 1) * step for size, step in zip(self.shape, self.strides, strict=True)]
        low = sum(step for step in reach if step < 0)
        return self.address + low, sum(map(abs, reach)) + self.dtype.itemsize

    def whole(self) -> View:
        """The array that this is a part of, as far as NumPy knows."""
        array = self.owner
        if not isinstance(array, np.ndarray):
            return self
        while isinstance(array.base, np.ndarray):
            array = array.base
        return _view_numpy(array)


def _view_numpy(array: NDArray[Any]) -> View:
    address, is_read_only = array.__array_interface__["data"]
    return View(address, array.shape, array.strides, array.dtype, array, True, not is_read_only)


def _view_dlpack(lender: object) -> View:
    tensor = _native.Tensor.borrow(lender)
    address, place, _, code, bits, shape, steps = tensor.describe()
    # DLPack's numbers for the CPU, a GPU, pinned memory and managed memory.
    if place not in (1, 2, 3, 13) or bits % 8:
        raise TypeError(
            "a tensor must be on the CPU or an NVIDIA GPU, with whole bytes as elements"
        )
    kind = {0: "i", 1: "u", 2: "f", 5: "c", 6: "b"}.get(code, "V")
    dtype = np.dtype(f"{kind}{bits // 8}")
    strides = tuple(step * dtype.itemsize for step in steps)
    return View(address, tuple(shape), strides, dtype, tensor, place in (1, 3), tensor.is_writable)


def _view_cuda_interface(lender: Any) -> View:
    interface = lender.__cuda_array_interface__
    if interface.get("mask") is not None:
        raise TypeError("cannot pass a masked array to a kernel")
    shape, dtype = tuple(interface["shape"]), np.dtype(interface["typestr"])
    strides = tuple(interface.get("strides") or dense_strides(shape, dtype.itemsize))
    return View(interface["data"][0], shape, strides, dtype, lender, False)


def view_of(array: object, backend: Backend | None, error: type[DeviceError]) -> View | None:
    """None if it is no array. Raises if a kernel on this back end cannot work on it."""
    if isinstance(array, DeviceArray):
        if array._backend is not backend:
            raise error("the array belongs to another device")
        strides = dense_strides(array.shape, array.dtype.itemsize)
        return View(array.address, array.shape, strides, array.dtype, array, False)
    if isinstance(array, np.ndarray):
        view = _view_numpy(array)
    elif hasattr(array, "__dlpack__"):
        view = _view_dlpack(array)
    elif hasattr(array, "__cuda_array_interface__"):
        view = _view_cuda_interface(array)
    else:
        return None
    check_dtype(view.dtype, error)
    if view.on_host and not view.is_writable:
        raise error("a kernel may write to any array, so pass a copy of a read-only one")
    if not view.on_host and not (backend and backend.is_gpu):
        raise error("the interpreter cannot reach a tensor on a GPU")
    return view


class DeviceArray:
    """A C-contiguous array in a device's memory, which lasts as long as it or a view of it."""

    def __init__(
        self,
        backend: Backend,
        memory: Memory,
        shape: tuple[int, ...],
        dtype: np.dtype[Any],
        offset: int = 0,
    ) -> None:
        self._backend, self._memory, self._offset = backend, memory, offset
        self.shape, self.dtype = shape, dtype

    @property
    def address(self) -> int:
        """The pointer that a kernel gets. It does not keep the memory alive."""
        if self._memory.is_freed:
            raise DeviceError("the array was freed")
        return self._memory.address + self._offset

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize

    def read(self) -> NDArray[Any]:
        """A copy on the host."""
        array = np.empty(self.shape, self.dtype)
        self._backend.read(_view_numpy(array).address, self.address, self.nbytes)
        return array

    def write(self, values: ArrayLike | DeviceArray) -> None:
        """Assigns as NumPy does, or copies an array of this device, shape and type."""
        if isinstance(values, DeviceArray) and values._backend is self._backend:
            if (values.shape, values.dtype) != (self.shape, self.dtype):
                raise ValueError(f"cannot copy {values} to {self}")
            self._backend.copy(self.address, values.address, self.nbytes)
            return
        array = np.empty(self.shape, self.dtype)
        array[...] = values
        self._backend.write(self.address, _view_numpy(array).address, self.nbytes)

    def view(self, dtype: DTypeLike, shape: Shape | None = None) -> DeviceArray:
        """The same bytes with another type, in one dimension unless a shape is given."""
        element = check_dtype(np.dtype(dtype))
        sizes = read_shape(self.nbytes // max(element.itemsize, 1) if shape is None else shape)
        if math.prod(sizes) * element.itemsize != self.nbytes:
            raise ValueError(f"the {self.nbytes} bytes are no array of {element} of shape {sizes}")
        return DeviceArray(self._backend, self._memory, sizes, element, self._offset)

    def free(self) -> None:
        """Frees or unmaps all of the memory now, for every view of it."""
        self._memory.free()

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("an array without dimensions has no length")
        return self.shape[0]

    def __getitem__(self, index: int | slice) -> DeviceArray:
        """A view of one row, or of consecutive rows."""
        rows = range(len(self))[index]
        shape = self.shape[1:]
        row_bytes = math.prod(shape) * self.dtype.itemsize
        if isinstance(rows, range):
            if rows.step != 1:
                raise IndexError("a view on a device has no gaps")
            shape, rows = (len(rows), *shape), rows.start
        offset = self._offset + rows * row_bytes
        return DeviceArray(self._backend, self._memory, shape, self.dtype, offset)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("an array on a device is read by a copy")
        return np.asarray(self.read(), dtype)

    @property
    def __cuda_array_interface__(self) -> dict[str, object]:
        if not self._backend.is_gpu:
            raise AttributeError("the interpreter's memory is on no GPU")
        data = self.address, False
        return {"shape": self.shape, "typestr": self.dtype.str, "data": data, "version": 3}

    def __repr__(self) -> str:
        return f"<DeviceArray of {self.dtype}, shape {self.shape}>"
