"""The lexer."""

from typing import NamedTuple

from . import _native
from ._errors import LexicalError, decode, encode


class Token(NamedTuple):
    """A token, with the white space and comments before it. The column counts bytes from 1.

    `kind` is "identifier", "dot_word", "integer", "float", "string", "punctuation", "dwarf_line",
    "source_text", "error" or "end".
    """

    kind: str
    text: str
    leading: str
    line: int
    column: int


def tokenize(text: str | bytes, *, strict: bool = True) -> list[Token]:
    """Splits PTX into tokens whose `leading` and `text` add up to the input.

    What is no token raises `LexicalError`, or without `strict` has the kind "error".
    """
    tokens = []
    for kind, spelling, leading, line, column, problem in _native.tokenize(encode(text)):
        if problem and strict:
            raise LexicalError(problem.decode("utf-8", "backslashreplace"), "", line, column)
        tokens.append(Token(kind, decode(spelling), decode(leading), line, column))
    return tokens
