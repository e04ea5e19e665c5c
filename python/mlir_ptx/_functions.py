"""Handles of functions."""

from contextlib import AbstractContextManager
from types import TracebackType

from . import _native
from ._builder import ptx
from ._code import Block, Instruction
from ._cursor import building, located
from ._declarations import Parameter
from ._graph import Graph
from ._operands import Symbol, Value, address


class Function(Symbol):
    """A kernel or device function.

    `with function as parameters:` builds at the end of its body. The return parameters come first.
    """

    def __init__(self, state: _native.State, name: str, *, loads_parameters: bool = False) -> None:
        super().__init__(state, name)
        self._loads_parameters = loads_parameters
        self._open: list[AbstractContextManager[None]] = []

    def __str__(self) -> str:
        return self.declaration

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

    @property
    def blocks(self) -> list[Block]:
        """In the order of the text, so the entry is the first. Empty if it has no body."""
        return [Block(handle) for handle in self._state.blocks(self.name)]

    @property
    def registers(self) -> list[Value]:
        """The registers that its body declares; of a parsed range like `%r<9>`, the used ones."""
        return [Value(handle) for handle in self._state.declared(self.name, True)]

    @property
    def variables(self) -> list[Value]:
        """The variables that its body declares."""
        return [Value(handle) for handle in self._state.declared(self.name, False)]

    def graph(self) -> Graph:
        """Its control-flow graph as it is now, with the PTX in the boxes."""
        return Graph(self._state.graph(self.name))

    def add_parameter(self, parameter: Parameter) -> Value:
        """Adds a last parameter, made by `param`. Raises if a device function is already used."""
        cursor = located(_native.Cursor.in_module(self._state))
        return Value(cursor.add_parameter(self.name, parameter))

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
    """The type with which `ld` reads a parameter. It has no `.f16`."""
    return "b16" if type == "f16" else type
