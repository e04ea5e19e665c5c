"""Modules."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, Unpack, overload

from . import _native
from ._command import find_libdevice, find_ptxas
from ._cursor import caller_place, located
from ._declarations import Directive, Initializer, Parameters, initializer_tree, make_signature
from ._errors import LaunchError, decode, encode
from ._functions import Function
from ._operands import Symbol

if TYPE_CHECKING:
    from ._launch import Options


class Module:
    """A PTX module. Threads may share it; their calls take turns."""

    def __init__(
        self,
        version: str,
        target: str,
        *,
        options: Sequence[str] = (),
        address_size: int | None = 64,
    ) -> None:
        """An empty module. `options` are those of `.target`, such as "debug"."""
        self._state = _native.create(version, target, options, address_size, *caller_place())

    @classmethod
    def _of(cls, state: _native.State) -> "Module":
        module = cls.__new__(cls)
        module._state = state
        return module

    @property
    def version(self) -> str:
        return self._state.platform()[0]

    @property
    def target(self) -> str:
        return self._state.platform()[1]

    @property
    def functions(self) -> list[Function]:
        """Its kernels and device functions, defined or not."""
        symbols = self._state.symbols()
        return [Function(self._state, name) for name, kind in symbols if kind != "global"]

    @property
    def variables(self) -> list[Symbol]:
        symbols = self._state.symbols()
        return [Symbol(self._state, name) for name, kind in symbols if kind == "global"]

    def function(self, name: str) -> Function:
        """The kernel or device function of this name. Raises `KeyError` if there is none."""
        if not isinstance(name, str) or not self._state.has_function(name):
            raise KeyError(name)
        return Function(self._state, name)

    # Transforming and writing

    def verify(self) -> None:
        """Checks all of the module. Passes, output and launches do so by themselves."""
        self._state.verify()

    def run(self, pipeline: str) -> None:
        """Runs passes, as in "ptx-to-ssa,cse". If one fails, the module stays as it was."""
        self._state.run(pipeline)

    def lower(self) -> None:
        """Lowers the module to the LLVM and NVVM dialects."""
        self.run("ptx-lower-to-nvvm")

    def clone(self) -> "Module":
        return parse_mlir(self.to_bytecode())

    def extract(self, function: Function | str) -> "Module":
        """A new module with only this kernel or function, and what it needs."""
        copy = self.clone()
        copy._state.extract(function if isinstance(function, str) else function.name)
        return copy

    def to_ptx(self, *, keep_layout: bool = True) -> str:
        """The module as PTX: the text that was parsed, but for what has changed."""
        return decode(self._state.to_ptx(keep_layout))

    def to_mlir(self, *, keep_layout: bool = False) -> str:
        return decode(self._state.to_mlir(keep_layout))

    def to_bytecode(self) -> bytes:
        return self._state.to_bytecode()

    def to_python(self) -> str:
        """A program that builds this module anew, as its variable `module`."""
        return decode(self._state.to_python())

    @overload
    def compile(
        self,
        output: Literal["cubin"],
        *,
        opt_level: int = 3,
        ptxas: str | None = None,
        ptxas_args: Sequence[str] = (),
        gpu_module: str | None = None,
        libdevice: str | None = None,
        verify_output: bool = True,
    ) -> bytes: ...
    @overload
    def compile(
        self,
        output: Literal["llvm", "nvptx"],
        *,
        opt_level: int = 3,
        gpu_module: str | None = None,
        libdevice: str | None = None,
        verify_output: bool = True,
    ) -> str: ...
    def compile(
        self,
        output: str,
        *,
        opt_level: int = 3,
        ptxas: str | None = None,
        ptxas_args: Sequence[str] = (),
        gpu_module: str | None = None,
        libdevice: str | None = None,
        verify_output: bool = True,
    ) -> str | bytes:
        """Lowers a copy, and gives LLVM IR, the PTX of LLVM's back end, or a cubin."""
        if output not in ("llvm", "nvptx", "cubin") or opt_level not in range(4):
            raise ValueError("expected 'llvm', 'nvptx' or 'cubin', and a level from 0 to 3")
        made = self._state.compile(
            output,
            opt_level,
            ptxas or find_ptxas(),
            ptxas_args,
            gpu_module or "",
            libdevice or find_libdevice(),
            verify_output,
        )
        return made if output == "cubin" else decode(made)

    def launch(
        self, kernel: Function | str, *arguments: object, **options: Unpack["Options"]
    ) -> None:
        """Runs a kernel on an interpreter of its own, whose variables start afresh.

        A NumPy array is a global buffer or a memref, which the kernel changes in place. A Python
        number gets the size of its parameter; a NumPy scalar or `bytes` must have it. The options
        are `grid`, `block`, `shared` and the others of a `Device`'s launch.
        """
        from . import _launch  # NumPy is slow to import.

        if isinstance(kernel, Function) and kernel._state is not self._state:
            raise LaunchError("the kernel belongs to another module")
        name = kernel if isinstance(kernel, str) else kernel.name
        decoded = self._state.find_kernel(name) or self._state.decode_kernel(name, find_libdevice())
        _launch.prepare(decoded.signature, arguments, options).run(decoded)

    # Declaring

    def _cursor(self) -> _native.Cursor:
        return located(_native.Cursor.in_module(self._state))

    def kernel(
        self,
        name: str,
        params: Parameters = (),
        *,
        linkage: str | None = "visible",
        body: bool = True,
        **directives: Directive,
    ) -> Function:
        """Adds a kernel, with directives such as `maxntid=(256, 1, 1)`.

        If `params` maps names to types, `with` gives the values of the parameters. If it is a list
        of `param`s, `with` gives the variables, for `ld.param` to read.
        """
        signature = make_signature((), params, directives, "param")
        self._cursor().function(name, True, signature, linkage, body)
        return Function(self._state, name, loads_parameters=isinstance(params, Mapping))

    def func(
        self,
        name: str,
        params: Parameters = (),
        *,
        results: Parameters = (),
        linkage: str | None = None,
        body: bool = True,
        **directives: Directive,
    ) -> Function:
        """Adds a device function. A mapping from names to types gives it `.reg` parameters."""
        signature = make_signature(results, params, directives, "reg")
        self._cursor().function(name, False, signature, linkage, body)
        return Function(self._state, name)

    def variable(
        self,
        space: str,
        type: str,
        name: str,
        *,
        lanes: int = 1,
        shape: Sequence[int] = (),
        align: int = 0,
        linkage: str | None = None,
        managed: bool = False,
        init: "Initializer | None" = None,
    ) -> Symbol:
        """Adds a variable at module scope. A first dimension of 0 is left open."""
        tree = None if init is None else initializer_tree(init)
        self._cursor().variable(name, (space, type, lanes, shape, align), tree, linkage, managed)
        return Symbol(self._state, name)

    def alias(self, alias: Function, aliasee: Function) -> None:
        """Makes a function that has no body another name of one that has."""
        self._cursor().alias(alias.name, aliasee.name)

    def pragma(self, *strings: str) -> None:
        self._cursor().pragma(strings)

    def file(
        self, index: int, path: str, timestamp: int | None = None, size: int | None = None
    ) -> None:
        """A `.file`, for `loc` to refer to."""
        self._cursor().file(index, path, timestamp, size)


def parse(text: str | bytes, *, name: str = "<string>", allow_unknown: bool = False) -> Module:
    """Reads and checks PTX. `name` is the file that errors name.

    With `allow_unknown`, an instruction that the ISA table lacks is kept, with a warning.
    """
    return Module._of(_native.parse_ptx(encode(text), encode(name), allow_unknown))


def parse_mlir(text: str | bytes, *, name: str = "<string>") -> Module:
    """Reads and checks MLIR text or bytecode."""
    return Module._of(_native.parse_mlir(encode(text), encode(name)))


def link(modules: Iterable[Module]) -> Module:
    """Merges modules into a new one."""
    return Module._of(_native.link([module.to_bytecode() for module in modules]))
