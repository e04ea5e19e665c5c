"""NVIDIA's PTX as an MLIR dialect: read, build, transform, lower and run it."""

from typing import TYPE_CHECKING

from . import _native, asm, composite, isa
from ._builder import (
    Branch,
    Chain,
    Label,
    Loop,
    branch_targets,
    for_range,
    if_,
    loc,
    loop,
    pragma,
    ptx,
    scope,
    sreg,
    targets,
)
from ._code import Block, Instruction, SourceLocation
from ._declarations import (
    Parameter,
    address_of,
    call_prototype,
    call_targets,
    param,
    reg,
    regs,
    variable,
)
from ._errors import (
    DeviceError,
    Diagnostic,
    Error,
    ExportError,
    LaunchError,
    LexicalError,
    LinkError,
    LoweringError,
    PassError,
    PTXSyntaxError,
    PTXWarning,
    StaleHandleError,
    TranspileError,
    VerificationError,
)
from ._functions import Function
from ._graph import Graph
from ._module import Module, link, parse, parse_mlir
from ._operands import (
    Operand,
    Symbol,
    Value,
    address,
    brackets,
    element,
    f32,
    f64,
    outs,
    pair,
    sink,
    special,
)
from ._reports import Checker, Finding, Profile
from ._tokens import Token, tokenize

if TYPE_CHECKING:
    from .device import Device
else:

    def __getattr__(name: str) -> object:
        if name != "Device":
            raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
        from .device import Device  # NumPy is slow to import.

        return Device


__version__: str = _native.version

# fmt: off
__all__ = [
    "Block", "Branch", "Chain", "Checker", "Device", "DeviceError", "Diagnostic", "Error",
    "ExportError", "Finding", "Function", "Graph", "Instruction", "Label", "LaunchError",
    "LexicalError", "LinkError", "Loop", "LoweringError", "Module", "Operand", "PTXSyntaxError",
    "PTXWarning", "Parameter", "PassError", "Profile", "SourceLocation", "StaleHandleError",
    "Symbol", "Token", "TranspileError", "Value", "VerificationError", "address", "address_of",
    "asm", "brackets", "branch_targets", "call_prototype", "call_targets", "composite", "element",
    "f32", "f64", "for_range", "if_", "isa", "link", "loc", "loop", "outs", "pair", "param",
    "parse", "parse_mlir", "pragma", "ptx", "reg", "regs", "scope", "sink", "special", "sreg",
    "targets", "tokenize", "variable",
]
# fmt: on

# Tracebacks then show the names that users write.
for _exported in map(globals().get, __all__):
    if isinstance(_exported, type) and issubclass(_exported, Exception):
        _exported.__module__ = __name__
