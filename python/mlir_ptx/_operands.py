"""Operands, and the tuples in which they reach the extension (python/lib/Operands.cpp)."""

import numbers
import operator
import struct
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, SupportsFloat, TypeAlias

from . import _native
from ._errors import decode
from ._text import PrintsAsPTX, format_operand

if TYPE_CHECKING:
    from ._code import Instruction

Tree: TypeAlias = tuple[Any, ...]
Description: TypeAlias = tuple[str | None, str, int, list[int], int, int]


class Operand(PrintsAsPTX):
    """An operand of an instruction: a `kind`, such as "address" or "vector", and its `parts`.

    `~p`, `-a` and `a + 4` are PTX's `!p`, `-a` and `a+4`. They build no instruction.
    """

    def __init__(self, kind: str, *parts: Any) -> None:
        self.kind, self.parts = kind, parts

    def __invert__(self) -> "Operand":
        return self.parts[0] if self.kind == "not" else Operand("not", self)

    def __neg__(self) -> "Operand":
        return Operand("minus", self)

    def __add__(self, offset: int) -> "Operand":
        return Operand("plus", self, to_bits(offset))

    def __bool__(self) -> bool:
        raise TypeError("an operand has no value while a kernel is built; use 'when=' or 'if_'")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Operand) and to_tree(self) == to_tree(other)

    def __hash__(self) -> int:
        return hash(to_tree(self))

    def __str__(self) -> str:
        return format_operand(self.kind, self.parts)

    def select(self, selector: str) -> "Operand":
        """A lane or part, as in `v.x` and `a.b0`."""
        return Operand("select", self, selector)


class _CallList(Operand):
    """The arguments or results of a call."""

    def __str__(self) -> str:
        return format_operand("list", self.parts)


class _Declared(Operand, ABC):
    """What values and the variables of a module have in common."""

    @abstractmethod
    def _describe(self) -> Description: ...

    @property
    def space(self) -> str | None:
        """Its state space, such as "reg", "param" or "shared"; None for an SSA value."""
        return self._describe()[0]

    @property
    def type(self) -> str:
        """Its PTX type, such as "b32"; for a vector or array, that of the scalars."""
        return self._describe()[1]

    @property
    def lanes(self) -> int:
        """4 for `.v4`, and 1 for a scalar."""
        return self._describe()[2]

    @property
    def shape(self) -> tuple[int, ...]:
        """The dimensions of an array. A first one of 0 is left open."""
        return tuple(self._describe()[3])

    @property
    def size(self) -> int:
        """In bytes. It is 0 for a predicate, and for an open array without an initializer."""
        return self._describe()[4]

    @property
    def align(self) -> int:
        """The alignment of a variable in bytes, stated or natural; 0 for a register."""
        return self._describe()[5]


def _instructions(handles: Sequence[_native.OpHandle]) -> "list[Instruction]":
    from ._code import Instruction  # That module imports this one.

    return [Instruction(handle) for handle in handles]


class Value(_Declared):
    """A register, a parameter or variable of a function, or an SSA value."""

    def __init__(self, handle: _native.ValueHandle) -> None:
        super().__init__("value", handle)
        self._handle = handle

    def _describe(self) -> Description:
        return self._handle.describe()

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        """The name that `to_ptx` writes; for an SSA value, its name in MLIR."""
        return self._handle.name()

    @property
    def definitions(self) -> "list[Instruction]":
        """The instructions that write or give it, in the order of the text."""
        return _instructions(self._handle.accessors(False))

    @property
    def uses(self) -> "list[Instruction]":
        """The instructions that read it, or that name this variable, in the order of the text."""
        return _instructions(self._handle.accessors(True))


class Symbol(_Declared):
    """A variable, function or kernel of a module. It goes by name, so it outlasts passes."""

    def __init__(self, state: _native.State, name: str) -> None:
        super().__init__("symbol", state, name)
        self._state, self.name = state, name

    def _describe(self) -> Description:
        return self._state.describe(self.name)

    def __bool__(self) -> bool:
        return True

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return self.name

    @property
    def demangled_name(self) -> str:
        """As in "scale(float*, int)". A name that is not mangled stays as it is."""
        return _native.demangle(self.name)[0]

    @property
    def declaration(self) -> str:
        """Its PTX, with the initializer or body."""
        return decode(self._state.text(self.name))

    @property
    def uses(self) -> "list[Instruction]":
        """The instructions of the module that name it, in the order of the text."""
        return _instructions(self._state.users(self.name))

    def erase(self) -> None:
        """Takes it out of the module, in which nothing else may use it."""
        self._state.erase(self.name)


# A list or tuple is `{a, b}`, or in a call `(a, b)`. Among destinations, a string such as "u32"
# stands for a new register or result of that type.
OperandLike: TypeAlias = "Operand | SupportsFloat | str | Sequence[OperandLike]"

sink = Operand("sink")
"""The destination `_`."""


def to_bits(number: int) -> int:
    """The 64 bits of an integer, as a signed number."""
    number = operator.index(number)
    if not -(2**63) <= number < 2**64:
        raise OverflowError(f"{number} does not fit in 64 bits")
    return number - 2**64 if number >= 2**63 else number


def as_operand(given: OperandLike) -> Operand:
    if isinstance(given, Operand):
        return given
    if isinstance(given, str):
        return Operand("result", given)
    if isinstance(given, list | tuple):
        return Operand("vector", *map(as_operand, given))
    if isinstance(given, numbers.Integral):
        return Operand("integer", to_bits(int(given)))
    if isinstance(given, numbers.Real):
        return Operand("real", float(given))
    raise TypeError(f"a {type(given).__name__} cannot be an operand")


def to_tree(given: OperandLike) -> Tree:
    operand = as_operand(given)
    return operand.kind, *(to_tree(p) if isinstance(p, Operand) else p for p in operand.parts)


def from_tree(tree: Tree, *, in_call: bool = False) -> Operand:
    kind, *parts = tree
    if kind == "value":
        return Value(*parts)
    if kind == "symbol":
        return Symbol(*parts)
    make = _CallList if in_call and kind == "vector" else Operand
    return make(kind, *(from_tree(p) if isinstance(p, tuple) else p for p in parts))


def handle_of(value: Operand) -> _native.ValueHandle:
    if not isinstance(value, Value):
        raise TypeError(f"expected a register or value; found {value!r}")
    return value._handle


def address(base: Operand | int, offset: int | None = None) -> Operand:
    """`[base+offset]`, in the state space that the instruction names."""
    return Operand("address", as_operand(base), None if offset is None else to_bits(offset))


def brackets(*members: OperandLike) -> Operand:
    """Several operands in one pair of brackets, as in `[map, {x, y}]`."""
    return Operand("brackets", *map(as_operand, members))


def element(array: Operand, index: Operand | int) -> Operand:
    """`array[index]`."""
    return Operand("element", as_operand(array), as_operand(index))


def pair(first: OperandLike, second: OperandLike) -> Operand:
    """The destination `d|p`."""
    return Operand("pair", as_operand(first), as_operand(second))


def outs(*destinations: OperandLike) -> Operand:
    """For `out=`, where an instruction has several destinations with commas between them."""
    return Operand("outs", *map(as_operand, destinations))


def special(name: str) -> Operand:
    """A special register that stands in the instruction itself, as in `mov.u32 d, %tid.x`."""
    return Operand("special", name)


def _literal(kind: str, layout: str, number: float, bits: int | None) -> Operand:
    size = struct.calcsize(layout)
    data = struct.pack(layout, number) if bits is None else bits.to_bytes(size, "little")
    return Operand(kind, to_bits(int.from_bytes(data, "little")))


def f32(number: float = 0.0, *, bits: int | None = None) -> Operand:
    """A `0f` literal. A plain `float` gets the precision of the operand that it is."""
    return _literal("f32", "<f", number, bits)


def f64(number: float = 0.0, *, bits: int | None = None) -> Operand:
    """A `0d` literal."""
    return _literal("f64", "<d", number, bits)
