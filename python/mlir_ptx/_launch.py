"""The arguments of a launch (python/lib/Launch.cpp)."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._errors import LaunchError


def dimensions(given: int | Sequence[int]) -> list[int]:
    sizes = [*map(operator.index, given if isinstance(given, Sequence) else [given])]
    if not 1 <= len(sizes) <= 3 or not all(0 <= size < 2**32 for size in sizes):
        raise LaunchError(f"a grid or block has 1 to 3 sizes below 2^32; found {given}")
    return [*sizes, 1, 1][:3]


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


def convert(argument: object, type: str) -> Any:
    """An array as its bytes, or else NumPy's kind and the bytes of a scalar."""
    if isinstance(argument, np.ndarray):
        if not argument.flags.c_contiguous or argument.dtype.hasobject:
            raise LaunchError("an array must be C-contiguous and hold no Python objects")
        if not argument.flags.writeable:
            raise LaunchError("a kernel may write to any array, so pass a copy of a read-only one")
        return np.asarray(argument).reshape(-1).view(np.uint8)
    if isinstance(argument, bytes):
        return "V", argument
    if isinstance(argument, int | float) and not isinstance(argument, np.generic):
        argument = _scalar(argument, type)
    if isinstance(argument, np.generic):
        return argument.dtype.kind, argument.tobytes()
    raise TypeError(f"cannot pass a {argument.__class__.__name__} to a kernel")
