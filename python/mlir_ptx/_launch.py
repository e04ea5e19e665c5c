"""The arguments and options of a launch (python/lib/Launch.cpp)."""

from __future__ import annotations

import ctypes
import operator
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, TypedDict

import numpy as np

from . import _native
from ._arrays import DeviceArray, Shape, check_dtype, view_of
from ._errors import LaunchError
from ._reports import Checker, Profile

if TYPE_CHECKING:
    from ._backend import Backend


class Options(TypedDict, total=False):
    """The keywords of a launch; docs/device.md describes them."""

    grid: Shape
    block: Shape | None
    cluster: Shape | None
    shared: int
    cooperative: bool
    threads: int | None
    max_steps: int | None
    trace: tuple[Shape, Shape] | None
    profile: Profile | None
    checker: Checker | None


class DeviceObject:
    """A tensor map, texture or surface. It keeps its array alive."""

    def __init__(self, backend: Backend, encoded: bytes, owner: object) -> None:
        self._backend, self._encoded, self._owner = backend, encoded, owner

    def __bytes__(self) -> bytes:
        return self._encoded


class TensorMap(DeviceObject):
    """A kernel takes it by value, or by a pointer to a copy."""


def _dimensions(given: Shape, rest: int = 1) -> list[int]:
    sizes = [*map(operator.index, given if isinstance(given, Sequence) else [given])]
    if not 1 <= len(sizes) <= 3 or not all(0 <= size < 2**32 for size in sizes):
        raise LaunchError(f"a grid or block has 1 to 3 sizes below 2^32; found {given}")
    return [*sizes, rest, rest][:3]


def _scalar(number: int | float, type: str) -> np.generic:
    """A Python number, with the size of its parameter."""
    if not type[1:].isdigit() or int(type[1:]) > 64:
        raise LaunchError(f"{number} does not fit its parameter; pass bytes or a NumPy scalar")
    size = int(type[1:]) // 8
    if type[0] == "f" or (isinstance(number, float) and size > 1):
        kind = "f"
    elif isinstance(number, float):
        raise LaunchError(f"a '.{type}' parameter cannot take {number}")
    else:
        kind = {"s": "i", "u": "u"}.get(type[0], "u") if number >= 0 else "i"
    try:
        scalar: np.generic = np.dtype(f"{kind}{size}").type(number)
    except OverflowError:
        raise LaunchError(f"a '.{type}' parameter cannot take {number}") from None
    return scalar


def _bytes_of(value: object, backend: Backend | None) -> tuple[bytes, int] | None:
    """The bytes of a value, and their alignment in a structure."""
    if isinstance(value, DeviceObject):
        if value._backend is not backend:
            raise LaunchError("an argument belongs to another device")
        return bytes(value), min(len(bytes(value)), 64)
    if isinstance(value, bytes):
        return value, 1
    if isinstance(value, np.generic):
        return value.tobytes(), check_dtype(value.dtype, LaunchError).alignment
    if isinstance(value, ctypes.Structure | ctypes.Union | ctypes._SimpleCData):
        return bytes(value), ctypes.alignment(value)
    return _lay_out(value, backend) if isinstance(value, tuple) else None


def _lay_out(members: tuple[object, ...], backend: Backend | None) -> tuple[bytes, int]:
    """A structure with these members, as C lays it out."""
    data, alignment = b"", 1
    for member in members:
        if isinstance(member, DeviceArray) and backend and view_of(member, backend, LaunchError):
            member = np.dtype(f"u{backend.address_size // 8}").type(member.address)
        if (part := _bytes_of(member, backend)) is None:
            raise TypeError(
                f"a structure cannot hold a {type(member).__name__}; give a number a NumPy type, "
                "and put an array on the device"
            )
        data += bytes(-len(data) % part[1]) + part[0]
        alignment = max(alignment, part[1])
    return data + bytes(-len(data) % alignment), alignment


class Launch(NamedTuple):
    """A launch in the extension's terms. `owners` keep its memory alive."""

    arguments: list[_native.Argument]
    options: _native.LaunchOptions
    keywords: Options
    owners: list[object]

    def run(self, kernel: _native.Launchable) -> None:
        profile, checker = self.keywords.get("profile"), self.keywords.get("checker")
        trace = self.keywords.get("trace")
        kernel.launch(
            self.arguments,
            self.options,
            profile._native if profile else None,
            checker._native if checker else None,
            (_dimensions(trace[0], 0), _dimensions(trace[1], 0)) if trace else None,
            threading.current_thread() is threading.main_thread(),
        )


def _convert(
    argument: object, type: str, backend: Backend | None, owners: list[object]
) -> _native.Argument:
    if isinstance(argument, int | float) and not isinstance(argument, np.generic):
        argument = _scalar(argument, type)
    if value := _bytes_of(argument, backend):
        if not isinstance(argument, TensorMap):
            kind = argument.dtype.kind if isinstance(argument, np.generic) else "V"
            return _native.Argument.scalar(kind, value[0])
        copy = ctypes.create_string_buffer(value[0], len(value[0]))
        owners.append(copy)
        return _native.Argument.tensor_map((ctypes.addressof(copy), len(copy)))

    if (view := view_of(argument, backend, LaunchError)) is None:
        raise TypeError(f"cannot pass a {argument.__class__.__name__} to a kernel")
    owners.append(view.owner)
    if not view.on_host:
        return _native.Argument.device_array(view.address, view.facts)
    if mapping := backend and backend.find_mapping(view):
        owners.append(mapping[0])
        return _native.Argument.device_array(mapping[0].address + mapping[1], view.facts)
    return _native.Argument.host_array(view.span, view.whole().span, view.facts)


def prepare(
    kernel: _native.KernelSignature,
    arguments: Sequence[object],
    keywords: Options,
    backend: Backend | None = None,
) -> Launch:
    if unknown := keywords.keys() - Options.__annotations__.keys():
        raise TypeError(f"a launch takes no keyword '{min(unknown)}'")
    types = kernel.scalar_types(len(arguments))
    if len(arguments) != len(types):
        raise LaunchError(f"'{kernel.name()}' takes {len(types)} arguments; found {len(arguments)}")
    options = _native.LaunchOptions()
    options.grid = _dimensions(keywords.get("grid", 1))
    block = keywords.get("block")
    options.block = _dimensions((kernel.required_block() or 1) if block is None else block)
    if (cluster := keywords.get("cluster")) is not None:
        options.cluster = _dimensions(cluster)
    if (max_steps := keywords.get("max_steps")) is not None:
        options.max_steps = max_steps
    options.shared = keywords.get("shared", 0)
    options.cooperative = bool(keywords.get("cooperative"))
    options.threads = keywords.get("threads") or 0
    owners: list[object] = []
    passed = [_convert(*pair, backend, owners) for pair in zip(arguments, types, strict=True)]
    return Launch(passed, options, keywords, owners)
