"""Instructions and control flow, in the notation of the ISA."""

import keyword
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from . import _native
from ._cursor import current, new_label
from ._declarations import reg
from ._operands import Operand, OperandLike, Value, as_operand, handle_of, to_tree


def _attribute_name(modifier: str) -> str:
    name = modifier.replace("::", "__").replace(":", "_")
    return f"{'_' if name[0].isdigit() else ''}{name}{'_' if keyword.iskeyword(name) else ''}"


class Chain:
    """The spelling of an instruction, or a part of one. Calling it builds the instruction.

    An attribute appends a modifier: `ptx("ld").global_.v4.f32`. Python's keywords get a `_` after
    them, digits one before them, and `::` is `__`. `+` joins any chains or strings.
    """

    __slots__ = ("_spelling",)

    def __init__(self, *parts: "Chain | str") -> None:
        self._spelling = ".".join(filter(None, (str(part).removeprefix(".") for part in parts)))

    def __str__(self) -> str:
        return self._spelling

    def __repr__(self) -> str:
        return f"ptx({self._spelling!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Chain) and self._spelling == other._spelling

    def __hash__(self) -> int:
        return hash(self._spelling)

    def __add__(self, rest: "Chain | str") -> "Chain":
        return Chain(self, rest)

    def __radd__(self, start: str) -> "Chain":
        return Chain(start, self)

    def __dir__(self) -> list[str]:
        return [_attribute_name(modifier) for modifier in self._continuations()]

    def __getattr__(self, name: str) -> "Chain":
        if name.startswith("__") or name == "_spelling":
            raise AttributeError(name)
        for modifier in self._continuations():
            if _attribute_name(modifier) == name:
                return Chain(self, modifier)
        # Modifiers alone cannot be checked until they follow a mnemonic.
        if self._spelling.split(".")[0] not in _FIRST_WORDS and name in _modifiers:
            return Chain(self, _modifiers[name])
        raise AttributeError(f"'{name}' cannot follow '{self}'", name=name, obj=self)

    def _continuations(self) -> list[str]:
        return _native.continuations(self._spelling)

    def __call__(
        self,
        *sources: OperandLike,
        out: "OperandLike | None" = None,
        when: Operand | None = None,
        implicit: Sequence[Value] = (),
        otherwise: Sequence[Value] = (),
    ) -> Any:
        """Builds the instruction, and gives what it writes: None, a `Value` or a tuple of them.

        `sources` are the operands after the destinations. Those are new registers, unless `out`
        gives them. `when` is the guard, `p` or `~p`. In value form, `implicit` and `otherwise` are
        the operands after `with` and `else`.
        """
        _, values = emit(self, sources, out, when, implicit, otherwise)
        written = tuple(map(Value, values))
        return written if len(written) > 1 else written[0] if written else None


_FIRST_WORDS = frozenset(mnemonic.split(".")[0] for mnemonic in _native.mnemonics())
_modifiers = {_attribute_name(modifier): modifier for modifier in _native.modifiers()}


def ptx(*parts: Chain | str) -> Chain:
    """The chain of these parts, as in `ptx("fma.rn.f32")` or `ptx("ld", space, ".f32")`."""
    return Chain(*parts)


def emit(
    chain: Chain | str,
    sources: Sequence[OperandLike],
    out: "OperandLike | None",
    when: Operand | None,
    implicit: Sequence[Value],
    otherwise: Sequence[Value],
) -> tuple[_native.OpHandle, list[_native.ValueHandle]]:
    destinations = () if out is None else (as_operand(out),)
    if destinations and destinations[0].kind == "outs":
        destinations = destinations[0].parts
    is_inverted = isinstance(when, Operand) and when.kind == "not"
    return current().emit(
        str(chain),
        [to_tree(destination) for destination in destinations],
        [to_tree(source) for source in sources],
        None if when is None else handle_of(~when if is_inverted else when),
        is_inverted,
        [handle_of(value) for value in implicit],
        [handle_of(value) for value in otherwise],
    )


def sreg(name: str) -> Value:
    """Reads a special register such as "tid.x", with or without `%`."""
    return Value(current().sreg(name))


def pragma(*strings: str) -> None:
    """A `.pragma` in a function."""
    current().pragma(strings)


def loc(file: int, line: int, column: int) -> None:
    """A `.loc`; `file` is an index that `Module.file` gives a path."""
    current().loc([file, line, column])


@contextmanager
def scope() -> Iterator[None]:
    """`{ }` around the code in the block."""
    current().begin_scope()
    yield
    current().end_scope()


class Label(Operand):
    """The target of branches. It must be placed once, before or after them."""

    def __init__(self, name: str = "") -> None:
        super().__init__("label", new_label())
        self.name = name

    def __str__(self) -> str:
        label, _ = self.parts[0].label_and_number()
        return self.name or label or super().__str__()

    def place(self) -> None:
        current().place(self.parts[0], self.name)


def targets(labels: Sequence[Label], table: str = "") -> Operand:
    """The labels of a `brx.idx`. Export writes a table, unless `branch_targets` placed `table`."""
    return Operand("targets", table, *map(as_operand, labels))


def branch_targets(table: str, labels: Sequence[str]) -> None:
    """Says where in the text a table of named labels stands."""
    current().branch_targets(table, labels)


class Branch:
    """What `with if_(p) as branch:` gives."""

    def __init__(self, predicate: Operand) -> None:
        self._end, self._has_else = Label(), False
        ptx("bra")(self._end, when=~predicate)

    def else_(self) -> None:
        """Ends the code for a true predicate, and starts that for a false one."""
        if self._has_else:
            raise RuntimeError("a branch has only one 'else_'")
        otherwise, self._end, self._has_else = self._end, Label(), True
        ptx("bra")(self._end)
        otherwise.place()


@contextmanager
def if_(predicate: Operand) -> Iterator[Branch]:
    """Runs the block only in the threads for which `predicate` holds."""
    branch = Branch(predicate)
    yield branch
    branch._end.place()


class Loop(NamedTuple):
    """A branch to `start` goes round again, and one to `end` leaves."""

    start: Label
    end: Label


@contextmanager
def loop() -> Iterator[Loop]:
    """Repeats the block until a branch leaves it."""
    labels = Loop(Label(), Label())
    labels.start.place()
    yield labels
    ptx("bra")(labels.start)
    labels.end.place()


@contextmanager
def for_range(
    start: Operand | int, stop: Operand | int, step: Operand | int = 1, *, type: str = "s32"
) -> Iterator[Value]:
    """Repeats the block with a counter, which must not overflow `type`.

    It counts down if `step` is a negative number, and otherwise up.
    """
    if isinstance(step, int) and step == 0:
        raise ValueError("the step must not be 0")
    comparison = "le" if isinstance(step, int) and step < 0 else "ge"
    counter = reg(type)
    ptx("mov", type)(start, out=counter)
    with loop() as labels:
        ptx("bra")(labels.end, when=ptx("setp", comparison, type)(counter, stop))
        yield counter
        ptx("add", type)(counter, step, out=counter)
