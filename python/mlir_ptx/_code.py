"""Handles of instructions and blocks."""

from contextlib import AbstractContextManager
from typing import NamedTuple

from . import _native
from ._builder import Chain, emit
from ._cursor import building
from ._errors import StaleHandleError, decode
from ._operands import Operand, OperandLike, Tree, Value, from_tree, handle_of, outs
from ._text import PrintsAsPTX


class SourceLocation(NamedTuple):
    """What a `.loc` says. Inlined code has its `function`, and the place of the call."""

    file: str
    line: int
    column: int
    function: str | None = None
    inlined_at: "SourceLocation | None" = None

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}"
        return f"{place}, inlined at {self.inlined_at}" if self.inlined_at else place


class Instruction(PrintsAsPTX):
    """An instruction of a module. It is stale once it is erased, or passes have run."""

    def __init__(self, handle: _native.OpHandle) -> None:
        self._handle = handle

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Instruction) and self._handle == other._handle

    def __hash__(self) -> int:
        return hash(self._handle)

    def __str__(self) -> str:
        return decode(self._handle.text())

    @property
    def spelling(self) -> str:
        """As in "mad.lo.cc.u32"."""
        return self._handle.facts()[0]

    @property
    def mnemonic(self) -> str:
        """As in "mad.cc"."""
        return self._handle.facts()[1]

    @property
    def reads_memory(self) -> bool:
        """Whether it may read memory, or orders accesses."""
        return self._handle.facts()[2]

    @property
    def writes_memory(self) -> bool:
        """Whether it may write memory, or orders accesses."""
        return self._handle.facts()[3]

    @property
    def effects(self) -> frozenset[str]:
        """What the ISA table says that it does besides computing, such as "volatile"."""
        return frozenset(self._handle.effects())

    @property
    def is_convergent(self) -> bool:
        """Whether the threads of a warp or larger group execute it together."""
        return "convergent" in self.effects

    @property
    def space(self) -> str | None:
        """The first state space that it names, or else that of its address, such as "generic"."""
        return self._handle.memory_access()[0]

    @property
    def access_size(self) -> int | None:
        """The bytes that one thread loads, stores or copies; None unless the text says."""
        return self._handle.memory_access()[1]

    @property
    def location(self) -> SourceLocation | None:
        """Where the last `.loc` above it points."""
        location = None
        for file, line, column, function in reversed(self._handle.source_positions()):
            name = decode(function) or None
            location = SourceLocation(decode(file), line, column, name, location)
        return location

    @property
    def block(self) -> "Block":
        return Block(self._handle.block())

    @property
    def line(self) -> int:
        """Its line in the text or the Python file that it came from."""
        return self._handle.facts()[4]

    @property
    def destinations(self) -> list[Operand]:
        return self._operands(self._handle.operands()[0])

    @property
    def sources(self) -> list[Operand]:
        """The operands after the destinations, as the builder takes them."""
        return self._operands(self._handle.operands()[1])

    def _operands(self, trees: list[Tree]) -> list[Operand]:
        in_call = self.mnemonic == "call"
        return [from_tree(tree, in_call=in_call) for tree in trees]

    @property
    def guard(self) -> Operand | None:
        tree = self._handle.operands()[2]
        return None if tree is None else from_tree(tree)

    @property
    def results(self) -> list[Value]:
        """Its SSA results, which only value form has."""
        return [Value(handle) for handle in self._handle.values()[0]]

    @property
    def reads(self) -> list[Value]:
        """The registers and values that it reads, also as its guard or in an address."""
        return [Value(handle) for handle in self._handle.accessed(True)]

    @property
    def writes(self) -> list[Value]:
        """The registers that it may write, and the values that it gives."""
        return [Value(handle) for handle in self._handle.accessed(False)]

    @property
    def live_in(self) -> list[Value]:
        """The registers and values that may yet be read, just before this instruction."""
        return [Value(handle) for handle in self._handle.live(False)]

    @property
    def live_out(self) -> list[Value]:
        """The same just after it."""
        return [Value(handle) for handle in self._handle.live(True)]

    def before(self) -> AbstractContextManager[None]:
        """In a `with` block, the builder adds code before this instruction."""
        return building(_native.Cursor.beside(self._handle, False))

    def after(self) -> AbstractContextManager[None]:
        return building(_native.Cursor.beside(self._handle, True))

    def erase(self, *replacements: Value) -> None:
        """Takes it out. If its `results` are used, they need replacements."""
        self._handle.erase([handle_of(value) for value in replacements], None)

    def replace(self, chain: Chain | str, *sources: OperandLike) -> "Instruction":
        """Puts another in its place, with the same destinations, guard and comments.

        Without `sources`, it has the same ones too.
        """
        results, implicit, old = ([*map(Value, handles)] for handles in self._handle.values())
        out = outs(*(Operand("like", destination) for destination in self.destinations))
        with self.before():
            new, values = emit(chain, sources or self.sources, out, self.guard, implicit, old)
        try:
            self._handle.erase(values if results else [], new)
        except BaseException:
            new.erase([], None)
            raise
        return Instruction(new)


class Block:
    """Code that control enters only at the top. It is stale once passes have run."""

    def __init__(self, handle: _native.BlockHandle) -> None:
        self._handle = handle

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Block) and self._handle == other._handle

    def __hash__(self) -> int:
        return hash(self._handle)

    def __str__(self) -> str:
        return decode(self._handle.text())

    def __repr__(self) -> str:
        """Its label, or else its number in the function."""
        try:
            return str(Operand("label", self._handle))
        except StaleHandleError:
            return "<stale Block>"

    @property
    def label(self) -> str | None:
        """None if the text has no label there."""
        return self._handle.label_and_number()[0] or None

    @property
    def instructions(self) -> list[Instruction]:
        return [Instruction(handle) for handle in self._handle.instructions()]

    @property
    def successors(self) -> list["Block"]:
        """The targets of its branch, then where control goes if the guard fails; each once."""
        return [Block(handle) for handle in self._handle.successors()]

    @property
    def predecessors(self) -> list["Block"]:
        """In the order of the text; each once."""
        return [Block(handle) for handle in self._handle.predecessors()]

    @property
    def live_in(self) -> list[Value]:
        return [Value(handle) for handle in self._handle.live(False)]

    @property
    def live_out(self) -> list[Value]:
        return [Value(handle) for handle in self._handle.live(True)]
