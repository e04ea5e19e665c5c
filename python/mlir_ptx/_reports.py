"""Faults, findings and profiles as data (python/lib/Reports.cpp)."""

from typing import Any, NamedTuple

from . import _errors, _native
from ._errors import DeviceError, Diagnostic, Frame, Place, Thread, decode


def _text(raw: bytes) -> str:
    return raw.decode("utf-8", "backslashreplace")


def _stack(raw: list[Any]) -> list[Frame]:
    def read(file: bytes, line: int, column: int) -> Place:
        return Place(decode(file), line, column)

    return [
        Frame(_native.demangle(name)[1], _text(code), read(*place), [read(*at) for at in source])
        for name, code, place, source in raw
    ]


def _thread(raw: Any) -> Thread | None:
    return raw and Thread(*map(tuple, raw))


def _explain(severity: str, message: str, stack: list[Frame]) -> list[Diagnostic]:
    """The message at the innermost frame, with a note for each call and source line."""
    place = stack[0].place if stack else Place("", 0, 0)
    diagnostics = [Diagnostic(severity, *place, message)]
    for depth, frame in enumerate(stack):
        source = f" at {', inlined at '.join(map(str, frame.source))}" if frame.source else ""
        if depth or source:
            text = f"{'called from' if depth else 'in'} '{frame.function}'{source}"
            diagnostics.append(Diagnostic("note", *frame.place, text))
    return diagnostics


def make_fault(
    name: str, kind: str, summary: bytes, thread: Any, raw_stack: list[Any], notes: list[Any]
) -> DeviceError:
    """What the extension raises for a fault."""
    stack = _stack(raw_stack)
    diagnostics = _explain("error", _text(summary), stack)
    for message, frames in notes:
        diagnostics += _explain("note", _text(message), _stack(frames))
    _, file, line, column, message = diagnostics[0]
    error: DeviceError = getattr(_errors, name)(message, file, line, column, diagnostics)
    error.kind, error.thread, error.stack = kind, _thread(thread), stack
    return error


class Counts(NamedTuple):
    """What the instructions of one line have done; docs/interpreter.md defines each count."""

    warp_instructions: int = 0
    thread_instructions: int = 0
    divergent_branches: int = 0
    global_requests: int = 0
    global_sectors: int = 0
    shared_requests: int = 0
    bank_conflicts: int = 0


class Profile:
    """The counts of the launches that are given it. It prints as a table."""

    def __init__(self) -> None:
        self._native = _native.Profile()

    @property
    def lines(self) -> dict[tuple[str, int], Counts]:
        """For each file and line."""
        return {(decode(file), line): Counts(*own) for file, line, own in self._native.lines()}

    @property
    def total(self) -> Counts:
        return Counts(*map(sum, zip(*self.lines.values(), strict=True)))

    def __str__(self) -> str:
        return _text(self._native.table())


class Access(NamedTuple):
    """What a thread or the host did, as a part of a finding."""

    action: str
    thread: Thread | None
    stack: list[Frame]


class Finding(NamedTuple):
    """A hazard. `severity` is "error" or "warning", and it prints as its `report`."""

    kind: str
    severity: str
    accesses: list[Access]
    message: str
    variable: str
    location: str
    advice: str
    report: str

    def __str__(self) -> str:
        return self.report


class Checker:
    """Collects the hazards of the devices and launches that are given it.

    `kinds` is a list such as "race,overrun", and `suppressions` is the text of a file of them.
    """

    def __init__(self, kinds: str | None = None, suppressions: str = "") -> None:
        self._native = _native.Checker.create(kinds, suppressions)

    @property
    def findings(self) -> list[Finding]:
        return [
            Finding(
                kind,
                "error" if is_error else "warning",
                [Access(_text(did), _thread(who), _stack(at)) for did, who, at in accesses],
                *map(_text, texts),
            )
            for kind, is_error, accesses, texts in self._native.findings()
        ]

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    def to_json(self) -> str:
        return _text(self._native.json())

    def __str__(self) -> str:
        return "".join(map(str, self.findings)) + self._native.summary()
