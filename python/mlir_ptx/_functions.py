"""Handles of functions and instructions."""

from contextlib import AbstractContextManager
from types import TracebackType

from . import _native
from ._builder import Chain, emit, ptx
from ._cursor import building
from ._operands import Operand, OperandLike, Symbol, Value, address, from_tree, handle_of, outs


class Instruction:
    """An instruction of a module. It is stale once it is erased, or passes have run."""

    def __init__(self, handle: _native.OpHandle) -> None:
        self._handle = handle

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Instruction) and self._handle == other._handle

    def __hash__(self) -> int:
        return hash(self._handle)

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
    def line(self) -> int:
        """Its line in the text or the Python file that it came from."""
        return self._handle.facts()[4]

    @property
    def destinations(self) -> list[Operand]:
        return [from_tree(tree) for tree in self._handle.operands()[0]]

    @property
    def sources(self) -> list[Operand]:
        """The operands after the destinations, as the builder takes them."""
        return [from_tree(tree) for tree in self._handle.operands()[1]]

    @property
    def guard(self) -> Operand | None:
        tree = self._handle.operands()[2]
        return None if tree is None else from_tree(tree)

    @property
    def results(self) -> list[Value]:
        """Its SSA results, which only value form has."""
        return [Value(handle) for handle in self._handle.values()[0]]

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


class Function(Symbol):
    """A kernel or device function.

    `with function as parameters:` builds at the end of its body. The return parameters come first.
    """

    def __init__(self, state: _native.State, name: str, *, loads_parameters: bool = False) -> None:
        super().__init__(state, name)
        self._loads_parameters = loads_parameters
        self._open: list[AbstractContextManager[None]] = []

    @property
    def is_kernel(self) -> bool:
        return self._state.kind(self.name) == "kernel"

    @property
    def parameters(self) -> list[Value]:
        """Empty if it has no body."""
        return [Value(handle) for handle in self._state.arguments(self.name)]

    @property
    def instructions(self) -> list[Instruction]:
        """In the order of the text. Changing the function leaves the list as it is."""
        return [Instruction(handle) for handle in self._state.instructions(self.name)]

    def __enter__(self) -> list[Value]:
        cursor = _native.Cursor.at_end_of(self._state, self.name)
        parameters = self.parameters
        if self._loads_parameters:
            with building(cursor):
                parameters = [ptx("ld.param", _loadable(p.type))(address(p)) for p in parameters]
        self._open.append(building(cursor))
        self._open[-1].__enter__()
        return parameters

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._open.pop().__exit__(kind, error, traceback)


def _loadable(type: str) -> str:
    """`ld` has no type for halves."""
    return "b16" if type == "f16" else type
