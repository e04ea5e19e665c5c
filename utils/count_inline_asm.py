"""Checks and raises the literal `llvm.inline_asm` calls in folders of Python source.

The source is parsed, and never run. Usage: count_inline_asm.py [--verbose] FOLDER...
"""

import argparse
import ast
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import mlir_ptx
from mlir_ptx import asm

TYPES = {"b": "i1", "c": "i8", "h": "i16", "f": "f32", "d": "f64", "l": "i64", "q": "i128"}


class Call(NamedTuple):
    """A call in the source. A string that is not literal is `None`."""

    place: str
    template: str | None
    constraints: str | None
    has_side_effects: bool
    convergent: bool


def read_string(node: ast.expr | None) -> str | None:
    match node:
        case ast.Constant(str(text)) | ast.JoinedStr([ast.Constant(str(text))]):
            return text
        case ast.BinOp(left, ast.Add(), right):
            first, second = read_string(left), read_string(right)
            return None if first is None or second is None else first + second
    return None


def may_be_true(node: ast.expr | None) -> bool:
    return bool(node.value) if isinstance(node, ast.Constant) else node is not None


def find_calls(folder: Path) -> Iterator[Call]:
    for file in sorted(folder.rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            match node:
                case ast.Call(ast.Attribute(attr="inline_asm"), positional, keywords):
                    names = ("res", "operands_", "asm_string", "constraints")
                    given = dict(zip(names, positional, strict=False))
                    given |= {keyword.arg: keyword.value for keyword in keywords if keyword.arg}
                    yield Call(
                        f"{file}:{node.lineno}",
                        read_string(given.get("asm_string")),
                        read_string(given.get("constraints")),
                        may_be_true(given.get("has_side_effects")),
                        may_be_true(given.get("convergent")),
                    )


def write_function(template: str, constraints: str, has_side_effects: bool) -> str:
    """A function with the statement, whose types fit the constraints. Each immediate is 1."""
    results: list[str] = []
    arguments, operands, types = [], [], []
    for code in constraints.replace(" ", "").split(","):
        if code.startswith("="):
            results.append(TYPES.get(code[-1], "i32"))
        elif code and not code.startswith("~"):
            types.append(results[int(code)] if code.isdigit() else TYPES.get(code, "i32"))
            operands.append("%one" if code in ("n", "i") else f"%in{len(types)}")
            arguments.append(f"%in{len(types)}: {types[-1]}")
    result = f"!llvm.struct<({', '.join(results)})>" if len(results) > 1 else "".join(results)
    text = "".join(f"\\{byte:02x}" for byte in template.encode())
    return f"""llvm.func @f({", ".join(arguments)}) {{
      %one = llvm.mlir.constant(1 : i32) : i32
      llvm.inline_asm {"has_side_effects" * has_side_effects} "{text}", "{constraints}"
        {", ".join(operands)} : ({", ".join(types)}) -> ({result})
      llvm.return
    }}"""


def is_raised(function: str) -> bool:
    module = mlir_ptx.parse_mlir(function)
    module.run("ptx-raise-asm")
    return "llvm.inline_asm" not in module.to_mlir()


def count(folder: Path, verbose: bool) -> Counter[str]:
    counts: Counter[str] = Counter()
    for place, template, constraints, has_side_effects, convergent in find_calls(folder):
        counts["calls"] += 1
        if template is None or constraints is None:
            continue
        counts["checked"] += 1
        findings = asm.check(
            template, constraints, has_side_effects=has_side_effects, convergent=convergent
        )
        if any(finding.severity == "error" for finding in findings):
            counts["invalid"] += 1
        else:
            counts["raised"] += is_raised(write_function(template, constraints, has_side_effects))
            counts["weak"] += bool(findings)
        counts.update({f"with {finding.kind}" for finding in findings})
        for finding in findings if verbose else []:
            print(f"{place}: {finding.severity}: {finding.message}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--verbose", action="store_true", help="print each finding")
    arguments = parser.parse_args()
    # Python warns of odd escapes in the source that it parses.
    warnings.simplefilter("ignore")
    for folder in arguments.folders:
        counts = count(folder, arguments.verbose)
        print(f"{folder}:", ", ".join(f"{name} {counts[name]}" for name in sorted(counts)))


if __name__ == "__main__":
    main()
