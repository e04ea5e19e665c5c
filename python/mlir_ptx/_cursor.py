"""The place at which the builder adds code."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from operator import itemgetter
from types import CodeType

from . import _native
from ._errors import Error, VerificationError, decode, encode, find_caller


@dataclass
class _Site:
    cursor: _native.Cursor
    labels: list[tuple[_native.BlockHandle, bytes, int]] = field(default_factory=list)


_site: ContextVar[_Site] = ContextVar("mlir_ptx.site")
_long_code: tuple[CodeType, list[tuple[int, int, int | None]]] | None = None


def caller_place() -> tuple[bytes, int]:
    global _long_code
    frame, _ = find_caller()
    code, file = frame.f_code, encode(frame.f_code.co_filename)
    if frame.f_lasti < 10_000:
        return file, frame.f_lineno or 0
    # `f_lineno` reads the table of lines from its start, which makes a long program quadratic.
    known = _long_code
    if known is None or known[0] is not code:
        known = _long_code = code, list(code.co_lines())
    row = bisect_right(known[1], frame.f_lasti, key=itemgetter(0)) - 1
    return file, known[1][row][2] or 0


def located(cursor: _native.Cursor) -> _native.Cursor:
    """Gives new ops, and so all later errors about them, the user's line as their place."""
    cursor.locate(*caller_place())
    return cursor


def current() -> _native.Cursor:
    site = _site.get(None)
    if site is None:
        raise Error("there is no place to build at; use 'with module.kernel(...):'")
    return located(site.cursor)


def new_label() -> _native.BlockHandle:
    label = current().label()
    _site.get().labels.append((label, *caller_place()))
    return label


@contextmanager
def building(cursor: _native.Cursor) -> Iterator[None]:
    site = _Site(cursor)
    token = _site.set(site)
    try:
        yield
    finally:
        _site.reset(token)
        missing = [entry for entry in site.labels if not cursor.finish_label(entry[0])]
    for _, file, line in missing:
        raise VerificationError("this label is used, but never placed", decode(file), line)
