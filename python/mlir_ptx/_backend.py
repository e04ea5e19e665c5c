"""What a device needs of the interpreter or of a GPU, and the interpreter's side of that."""

from __future__ import annotations

import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable

from . import _native
from ._arrays import View
from ._errors import DeviceError
from ._launch import Launch

# A module's state, and the name of its `gpu.module`, the level of optimization and libdevice.
Source = tuple[_native.State, str, int, str]


class Memory:
    """An allocation, mapping or variable. It lasts as long as `owner`, which this keeps alive."""

    def __init__(self, address: int, owner: object, release: Callable[[], object] | None) -> None:
        self.address, self._owner, self._release = address, owner, release
        self.is_freed = False

    def free(self) -> None:
        if self._release is None:
            raise DeviceError("a variable lasts as long as its module")
        if self.is_freed:
            raise DeviceError("the array was freed already")
        self.is_freed = True
        self._release()


class Code(ABC):
    """A loaded module. `loaded` says what it holds."""

    loaded: _native.Loaded

    @abstractmethod
    def kernel(self, signature: _native.KernelSignature) -> Callable[[Launch], None]: ...

    @abstractmethod
    def variable(self, symbol: str) -> tuple[int, int]:
        """Its address and size."""


class Backend(ABC):
    is_gpu = False
    address_size = 64
    chip: str

    def __init__(self) -> None:
        self._mappings: weakref.WeakValueDictionary[tuple[int, int], Memory]
        self._mappings = weakref.WeakValueDictionary()

    def find_mapping(self, view: View) -> tuple[Memory, int] | None:
        """The mapping of the array that holds this view, and the view's offset in it."""
        whole = view.whole().span
        memory = self._mappings.get(whole)
        return (memory, view.address - whole[0]) if memory and not memory.is_freed else None

    def map(self, view: View) -> tuple[Memory, int]:
        """Maps the array that holds this view, unless it is mapped."""
        if mapping := self.find_mapping(view):
            return mapping
        whole = view.whole()
        if whole.dtype.hasobject:
            raise DeviceError("cannot map a view of an array that holds Python objects")
        memory = self._mappings[whole.span] = self.map_bytes(*whole.span, whole.owner)
        return memory, view.address - whole.span[0]

    @abstractmethod
    def allocate(self, size: int) -> Memory:
        """Zeroed memory."""

    @abstractmethod
    def map_bytes(self, host: int, size: int, owner: object) -> Memory: ...

    @abstractmethod
    def read(self, host: int, source: int, size: int) -> None: ...

    @abstractmethod
    def write(self, target: int, host: int, size: int) -> None: ...

    @abstractmethod
    def copy(self, target: int, source: int, size: int) -> None: ...

    @abstractmethod
    def encode(self, fields: _native.TensorMap) -> bytes: ...

    @abstractmethod
    def load(self, source: Source) -> Code: ...


class _InterpretedCode(Code):
    def __init__(self, loaded: _native.Loaded, is_checked: bool) -> None:
        self.loaded, self._is_checked = loaded, is_checked

    def kernel(self, signature: _native.KernelSignature) -> Callable[[Launch], None]:
        decoded, is_checked = self.loaded.kernel(signature), self._is_checked

        def run(launch: Launch) -> None:
            if is_checked and launch.keywords.get("checker"):
                raise ValueError("the device has a checker already")
            launch.run(decoded)

        return run

    def variable(self, symbol: str) -> tuple[int, int]:
        return self.loaded.variable(symbol)


class Interpreter(Backend):
    def __init__(self, chip: str, address_size: int, checker: _native.Checker | None) -> None:
        super().__init__()
        self.chip, self.address_size, self._is_checked = chip, address_size, checker is not None
        self.native = _native.Device.create(chip, address_size, checker)

    def allocate(self, size: int) -> Memory:
        allocation = self.native.allocate(min(size, 2**64 - 1))
        return Memory(allocation.address, allocation, allocation.free)

    def map_bytes(self, host: int, size: int, owner: object) -> Memory:
        mapping = self.native.map(host, size, owner)
        return Memory(mapping.address, mapping, mapping.free)

    def read(self, host: int, source: int, size: int) -> None:
        self.native.read(host, source, size)

    def write(self, target: int, host: int, size: int) -> None:
        self.native.write(target, host, size)

    def copy(self, target: int, source: int, size: int) -> None:
        self.native.copy(target, source, size)

    def encode(self, fields: _native.TensorMap) -> bytes:
        return fields.encode()

    def load(self, source: Source) -> Code:
        return _InterpretedCode(_native.Loaded.load(self.native, *source, False), self._is_checked)
