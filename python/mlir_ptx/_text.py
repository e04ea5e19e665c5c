"""How handles and operands print."""

from collections.abc import Sequence
from typing import Any

from ._errors import StaleHandleError

_GROUPS = {"vector": "{%s}", "list": "(%s)", "outs": "%s"}
_FORMATS = {
    "sink": "_",
    "not": "!{}",
    "minus": "-{}",
    "plus": "{}+{}",
    "pair": "{}|{}",
    "element": "{}[{}]",
    "integer": "{}",
    "real": "{}",
    "like": "{}",
    "result": ".{}",
}


class PrintsAsPTX:
    """A handle whose `repr` is its `str`, so that lists of them read as PTX too."""

    def __repr__(self) -> str:
        try:
            return self.__str__()
        except StaleHandleError:
            return f"<stale {type(self).__name__}>"


def _format_address_of(name: str, generic: bool, offset: int | None, mask: int) -> str:
    text = (f"generic({name})" if generic else name) + ("" if offset is None else f"+{offset}")
    return f"{mask:#x}({text})" if mask else text


def format_operand(kind: str, parts: Sequence[Any]) -> str:
    """The text of an operand, which need not stand in any instruction yet."""
    # A symbol stands for its name here, since `str` of a function is all of its text.
    parts = [part.name if getattr(part, "kind", "") == "symbol" else part for part in parts]
    match kind:
        case "address":
            return f"[{parts[0]}]" if parts[1] is None else f"[{parts[0]}+{parts[1]}]"
        case "brackets":
            members = (str(part).removeprefix("[").removesuffix("]") for part in parts)
            return f"[{', '.join(members)}]"
        case "f32":
            return f"0f{parts[0] % 2**32:08X}"
        case "f64":
            return f"0d{parts[0] % 2**64:016X}"
        case "special":
            return f"%{parts[0].removeprefix('%')}"
        case "select":
            return f"{parts[0]}.{parts[1].removeprefix('.')}"
        case "label":
            label, number = parts[0].label_and_number()
            return str(label or f"<block {number}>")
        case "targets":
            return str(parts[0] or format_operand("vector", parts[1:]))
        case "address_of":
            return _format_address_of(*parts)
        case _ if kind in _FORMATS:
            return _FORMATS[kind].format(*parts)
    return _GROUPS.get(kind, f"{kind}(%s)") % ", ".join(map(str, parts))
