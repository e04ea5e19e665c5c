"""Inline assembly for front ends with an MLIR of their own, which share only strings with ours."""

import struct
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

from . import _native
from ._errors import Error, PTXWarning, VerificationError, decode, encode, find_caller


class Finding(NamedTuple):
    """An "error" or "warning". `span` slices the template, unless the constraints are at fault."""

    severity: str
    kind: str
    message: str
    hint: str
    span: slice | None


class Statement(NamedTuple):
    """The fields of an `llvm.inline_asm`. `memory` is "none", "read", "inaccessible", or empty.

    `results` and `inputs` number the types of the request from 0, with the guard last.
    """

    template: str
    constraints: str
    has_side_effects: bool
    convergent: bool
    memory: str
    results: list[int]
    inputs: list[int]


def check(
    template: str,
    constraints: str,
    *,
    results: Iterable[object] | None = None,
    operands: Iterable[object] | None = None,
    has_side_effects: bool = False,
    convergent: bool = False,
    memory: str = "",
    version: str = "",
    target: str = "",
) -> list[Finding]:
    """What `--ptx-check-asm` finds in a statement.

    `results` and `operands` hold types of any MLIR, or their text. An `int` among the operands is
    a constant `i32`; others are written as in "i64 = 16". Without types, the constraints decide.
    """

    def join(types: Iterable[object] | None) -> str | None:
        if types is None:
            return None
        return ",".join(f"i32 = {one:d}" if isinstance(one, int) else str(one) for one in types)

    text = encode(template)
    rows = _native.check_asm(
        text,
        constraints,
        join(results),
        join(operands),
        has_side_effects,
        convergent,
        memory,
        version,
        target,
    )
    return [
        Finding(
            "error" if is_error else "warning",
            kind,
            decode(message),
            decode(hint),
            slice(len(decode(text[: place[0]])), len(decode(text[: place[1]]))) if place else None,
        )
        for is_error, kind, message, hint, place in rows
    ]


def lower(
    spelling: str, operands: str = "", *, guard: str = "", version: str = "", target: str = ""
) -> Statement:
    """The statement for one instruction, or `VerificationError`.

    `operands` are written as in PTX, with a type for each register: "{f32, f32}, [i64 + 8]".
    `guard` is "i1" or "!i1".
    """
    return Statement(*_native.lower_instruction(spelling, operands, guard, version, target)[0])


class Address(NamedTuple):
    """`[base + offset]`."""

    base: Any
    offset: int = 0


class Brackets(NamedTuple):
    """`[a, b]`, as in `Brackets([tensor_map, [x, y]])`."""

    parts: list[Any]


class Pair(NamedTuple):
    """`value | predicate`."""

    value: Any
    predicate: Any


class Not(NamedTuple):
    """`!predicate`, as an operand or a guard."""

    predicate: Any


def _write(ir: Any, operand: Any, found: list[Any]) -> str:
    """The operand as `lower` takes it. Its values and types are added to `found`."""

    def write_all(parts: Iterable[Any], separator: str = ", ") -> str:
        return separator.join([_write(ir, part, found) for part in parts])

    match operand:
        case Address(base, offset):
            return f"[{_write(ir, base, found)}" + (f" + {offset:d}]" if offset else "]")
        case Brackets(parts):
            return f"[{write_all(parts)}]"
        case Pair():
            return write_all(operand, " | ")
        case Not(predicate):
            return "!" + _write(ir, predicate, found)
        case list() | tuple():
            return f"{{{write_all(operand)}}}"
        case None:
            return "_"
        case int():
            return f"{operand:d}"
        case float():
            return "0d" + struct.pack(">d", operand).hex()
        case str() if operand.startswith("%") and operand[1:].replace(".", "_").isidentifier():
            return operand
        case ir.Value() | ir.Type():
            found.append(operand)
            return str(_type_of(ir, operand))
    raise TypeError(f"{operand!r} cannot be an operand of an instruction")


def _type_of(ir: Any, operand: Any) -> Any:
    return operand if isinstance(operand, ir.Type) else operand.type


class _Instruction:
    """A checked instruction, on the values of the caller's MLIR."""

    def __init__(
        self, ir: Any, spelling: str, operands: Iterable[Any], guard: Any, version: str, target: str
    ) -> None:
        self.ir, self.spelling = ir, spelling
        self.operands: list[Any] = []
        text = ", ".join([_write(ir, operand, self.operands) for operand in operands])
        guard_text = "" if guard is None else _write(ir, guard, self.operands)
        try:
            statement, self.op = _native.lower_instruction(
                spelling, text, guard_text, version, target
            )
        except Error as error:
            raise _at_caller(error.message) from None
        self.statement = Statement(*statement)
        self.result_types = [_type_of(ir, self.operands[at]) for at in self.statement.results]
        for at in self.statement.inputs:
            keeps_nothing = guard is not None and at in self.statement.results
            if isinstance(self.operands[at], ir.Type) and not keeps_nothing:
                raise _at_caller(f"'{spelling}' reads an operand for which only a type is given")

    def get_value(self, at: int) -> Any:
        """The operand as a value. A guarded destination that is only a type starts undefined."""
        operand = self.operands[at]
        if isinstance(operand, self.ir.Type):
            return self.ir.Operation.create("llvm.mlir.undef", [operand]).result
        return operand


def _at_caller(message: str) -> VerificationError:
    frame = find_caller()[0]
    return VerificationError(message, frame.f_code.co_filename, frame.f_lineno)


def _has_property(ir: Any, name: str) -> bool:
    """Whether `llvm.inline_asm` has this property. Only properties are printed inside `<{}>`."""
    empty = ir.StringAttr.get("")
    attributes = {"asm_string": empty, "constraints": empty, name: ir.UnitAttr.get()}
    probe = ir.Operation.create("llvm.inline_asm", attributes=attributes, ip=False)
    return name in probe.get_asm(print_generic_op_form=True).partition("<{")[2].partition("}>")[0]


def _get_attributes(ir: Any, instruction: _Instruction) -> dict[str, Any]:
    statement = instruction.statement
    attributes = {
        "asm_string": ir.StringAttr.get(statement.template),
        "constraints": ir.StringAttr.get(statement.constraints),
    }
    if statement.has_side_effects:
        attributes["has_side_effects"] = ir.UnitAttr.get()
    if statement.memory:
        attributes["ptx.memory"] = ir.StringAttr.get(statement.memory)
    if not statement.convergent:
        return attributes
    attributes["ptx.convergent"] = ir.UnitAttr.get()
    if _has_property(ir, "convergent"):
        attributes["convergent"] = ir.UnitAttr.get()
    else:
        warnings.warn(
            f"'{instruction.spelling}' is convergent, which 'llvm.inline_asm' cannot say in this"
            " MLIR, so LLVM may copy it into both arms of a branch; 'ptx-opt --ptx-repair-asm'"
            " mends the LLVM IR before it is optimized",
            PTXWarning,
            stacklevel=find_caller()[1],
        )
    return attributes


def add_inline_asm(
    ir: Any, spelling: str, *operands: Any, guard: Any = None, version: str = "", target: str = ""
) -> list[Any]:
    """Adds one instruction as `llvm.inline_asm`, and gives the values that it writes.

    `ir` is the module of the caller's bindings, whose insertion point and location are used. An
    operand is a value, a type for a destination, a number, a special register such as "%tid.x",
    `None` for `_`, a list for braces, or an `Address`, `Brackets`, `Pair` or `Not`. Under a guard,
    a destination that is a value keeps that value if the guard fails.
    """
    instruction = _Instruction(ir, spelling, operands, guard, version, target)
    types = instruction.result_types
    packed = types
    if len(types) > 1:
        packed = [ir.Type.parse(f"!llvm.struct<({', '.join(map(str, types))})>")]
    inputs = [instruction.get_value(at) for at in instruction.statement.inputs]
    op = ir.Operation.create("llvm.inline_asm", packed, inputs, _get_attributes(ir, instruction))
    if len(types) <= 1:
        return list(op.results)
    return [
        ir.Operation.create(
            "llvm.extractvalue", [one], [op.result], {"position": ir.DenseI64ArrayAttr.get([at])}
        ).result
        for at, one in enumerate(types)
    ]


def add_op(
    ir: Any, spelling: str, *operands: Any, guard: Any = None, version: str = "", target: str = ""
) -> list[Any]:
    """The same as a `ptx` op in generic form, for which the context must allow unknown dialects."""
    instruction = _Instruction(ir, spelling, operands, guard, version, target)
    name, modifiers, syntax, op_operands = instruction.op
    attributes = {"modifiers": ir.Attribute.parse(modifiers), "syntax": ir.Attribute.parse(syntax)}
    inputs = []
    for at, address_type, offset in op_operands:
        value = instruction.get_value(at)
        if address_type:
            added = {"offset": ir.Attribute.parse(f"{offset} : i64")} if offset else {}
            address = [ir.Type.parse(address_type)]
            value = ir.Operation.create("ptx.address", address, [value], added).result
        inputs.append(value)
    return list(ir.Operation.create(name, instruction.result_types, inputs, attributes).results)
