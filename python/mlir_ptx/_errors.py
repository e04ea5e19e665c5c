"""Exceptions, and the places that they name."""

import sys
import warnings
from collections.abc import Iterable, Sequence
from types import FrameType
from typing import NamedTuple

RawDiagnostic = tuple[str, bytes, int, int, bytes]


class Diagnostic(NamedTuple):
    """An "error", "warning" or "note". A line or column that is not known is 0."""

    severity: str
    file: str
    line: int
    column: int
    message: str

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        return f"{place}{': ' if place else ''}{self.severity}: {self.message}"


class Error(Exception):
    """The base of this package's exceptions.

    `file`, `line`, `column` and `message` are those of the first error among `diagnostics`.
    """

    def __init__(
        self,
        message: str,
        file: str = "",
        line: int = 0,
        column: int = 0,
        diagnostics: Sequence[Diagnostic] = (),
    ) -> None:
        super().__init__(message, file, line, column, diagnostics)
        self.message, self.file, self.line, self.column = message, file, line, column
        self.diagnostics = list(diagnostics) or [Diagnostic("error", file, line, column, message)]

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class LexicalError(Error):
    """The text holds something that is no token."""


class PTXSyntaxError(Error):
    """The tokens are not PTX, or not MLIR."""


class VerificationError(Error):
    """The code is well formed, but breaks a rule of PTX."""


class PassError(Error):
    """A pipeline cannot be read, or one of its passes failed."""


class LoweringError(PassError):
    """The module cannot be lowered or compiled."""


class ExportError(Error):
    """The module has no PTX form."""


class LinkError(Error):
    """The modules do not fit together."""


class Place(NamedTuple):
    """A place in a file. A line or column that is not known is 0."""

    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return ":".join(str(part) for part in self if part)


class Frame(NamedTuple):
    """An instruction that a thread runs, or a call that it is inside.

    `place` is in the PTX, MLIR or Python file. `source` is what `.loc` says of it, followed by each
    place where that was inlined.
    """

    function: str
    instruction: str
    place: Place
    source: list[Place]


class Thread(NamedTuple):
    """The indices of a block and of a thread in it."""

    block: tuple[int, ...]
    thread: tuple[int, ...]


class DeviceError(Error):
    """A device refused a call. `stack` has the instruction at fault first."""

    kind = "invalid-value"
    thread: Thread | None = None
    stack: Sequence[Frame] = ()


class LaunchError(DeviceError):
    """A device refused a launch, or the kernel faulted."""

    kind = "invalid-launch"


class TranspileError(Error):
    """The builder cannot express a construct of the module."""


class StaleHandleError(Error):
    """The instruction, block or value that a handle named no longer exists."""


class PTXWarning(UserWarning):
    """A warning of the importer, of a pass or of ptxas."""


def encode(text: str | bytes) -> bytes:
    """Comments and file names may hold any bytes, which pass through `str` as surrogates."""
    return text.encode("utf-8", "surrogateescape") if isinstance(text, str) else text


def decode(text: bytes) -> str:
    return text.decode("utf-8", "surrogateescape")


def find_caller() -> tuple[FrameType, int]:
    """The innermost frame of the user's code, and its level as `warnings` counts for our caller."""
    frame, level = sys._getframe(1), 1
    while frame.f_back and frame.f_globals.get("__name__", "").split(".")[0] in (
        __package__,
        "contextlib",
    ):
        frame, level = frame.f_back, level + 1
    return frame, level


def _read(raw: Iterable[RawDiagnostic]) -> list[Diagnostic]:
    return [
        Diagnostic(severity, decode(file), line, column, text.decode("utf-8", "backslashreplace"))
        for severity, file, line, column, text in raw
    ]


def make_error(name: str, raw: Iterable[RawDiagnostic]) -> Error:
    """What the extension raises for these diagnostics."""
    diagnostics = _read(raw)
    kind: type[Error] = globals()[name]
    for severity, file, line, column, message in diagnostics:
        if severity == "error":
            return kind(message, file, line, column, diagnostics)
    return kind("the operation failed")


def warn(raw: Iterable[RawDiagnostic]) -> None:
    for diagnostic in _read(raw):
        if diagnostic.severity == "warning":
            warnings.warn(str(diagnostic), PTXWarning, stacklevel=find_caller()[1])
