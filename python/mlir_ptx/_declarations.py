"""Registers, variables and signatures (python/lib/Declarations.cpp)."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, SupportsFloat, TypeAlias

from ._cursor import current
from ._operands import Operand, Symbol, Tree, Value, to_bits, to_tree

Storage: TypeAlias = tuple[str, str, int, Sequence[int], int]
Initializer: TypeAlias = "Operand | SupportsFloat | Sequence[Initializer] | Mapping[str, int | str]"
Directive: TypeAlias = bool | int | str | Sequence[int | str]


class Parameter(NamedTuple):
    """What `param` gives."""

    name: str
    storage: Storage
    ptr: str | None
    ptr_align: int


# A mapping from names to types is short for plain scalars.
Parameters: TypeAlias = Mapping[str, str] | Sequence[Parameter]
Signature: TypeAlias = tuple[
    Sequence[Parameter], Sequence[Parameter], list[tuple[str, Sequence[int | str]]]
]


def param(
    type: str,
    name: str = "",
    *,
    space: str = "param",
    lanes: int = 1,
    shape: Sequence[int] = (),
    align: int = 0,
    ptr: str | None = None,
    ptr_align: int = 0,
) -> Parameter:
    """A parameter in "param" or "reg". `ptr` is the space that it points into, or "generic"."""
    return Parameter(name, (space, type, lanes, shape, align), ptr, ptr_align)


def make_signature(
    results: Parameters, params: Parameters, directives: Mapping[str, Directive], space: str
) -> Signature:
    def expand(given: Parameters) -> Sequence[Parameter]:
        if isinstance(given, Mapping):
            return [param(type, name, space=space) for name, type in given.items()]
        return given

    def arguments(given: Directive) -> Sequence[int | str]:
        return [] if given is True else [given] if isinstance(given, int | str) else given

    written = [(name, arguments(given)) for name, given in directives.items() if given is not False]
    return expand(results), expand(params), written


def address_of(
    symbol: Symbol | str, offset: int | None = None, *, generic: bool = False, mask: int = 0
) -> Operand:
    """In an initializer, `mask(generic(symbol)+offset)`."""
    name = symbol if isinstance(symbol, str) else symbol.name
    return Operand("address_of", name, generic, None if offset is None else to_bits(offset), mask)


def initializer_tree(given: Initializer) -> Tree:
    if isinstance(given, Mapping):
        return "vector", *(
            ("field", name, ("name", value) if isinstance(value, str) else to_tree(value))
            for name, value in given.items()
        )
    if isinstance(given, Sequence) and not isinstance(given, str):
        return "vector", *map(initializer_tree, given)
    return to_tree(given)


def reg(type: str, name: str = "", *, lanes: int = 1) -> Value:
    """Declares a register."""
    return Value(current().reg(type, name, lanes))


def regs(type: str, stem: str, count: int, *, lanes: int = 1) -> list[Value]:
    """Declares the registers `stem<count>`."""
    return [Value(handle) for handle in current().regs(type, stem, count, lanes)]


def variable(
    space: str,
    type: str,
    name: str,
    *,
    lanes: int = 1,
    shape: Sequence[int] = (),
    align: int = 0,
    managed: bool = False,
    init: "Initializer | None" = None,
) -> Value:
    """Declares a variable in a function. A first dimension of 0 is left open."""
    tree = None if init is None else initializer_tree(init)
    handle = current().variable(name, (space, type, lanes, shape, align), tree, None, managed)
    assert handle is not None
    return Value(handle)


def call_prototype(
    name: str, params: Parameters = (), *, results: Parameters = (), **directives: Directive
) -> Value:
    """Declares the signature of an indirect call, which takes it as its last operand."""
    signature = make_signature(results, params, directives, "reg")
    return Value(current().call_prototype(name, signature))


def call_targets(name: str, callees: Sequence[Symbol]) -> Value:
    """Declares the functions that an indirect call may reach."""
    return Value(current().call_targets(name, [callee.name for callee in callees]))
