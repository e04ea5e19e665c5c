"""Completes a stand-in library from NVIDIA's headers and the library's own object files.

It writes four files into the output folder:

  Stubs.cpp     each declared call that the objects lack, which fails by name
  Symbols.ld    further names of the calls that they define
  Tables.inc    the versions of each call, for cuGetProcAddress, and the errors' names
  Calls.md      the list of calls for the docs
"""

import argparse
import re
import subprocess
import textwrap
from collections import defaultdict
from pathlib import Path

Signature = tuple[str, ...]


def strip_comments(text: str) -> str:
    return re.sub(r"/\*.*?\*/|//[^\n]*", "", text, flags=re.S)


def base_name(symbol: str) -> str:
    return re.sub(r"(_v\d+)?(_ptds|_ptsz)?$", "", symbol)


def parse_signature(parameters: str) -> Signature:
    """The types of the parameters, without their names."""
    return tuple(re.sub(r"\w+\s*$|\s", "", each) for each in parameters.split(","))


class Headers:
    def __init__(self, paths: list[Path]) -> None:
        text = "\n".join(strip_comments(path.read_text(errors="replace")) for path in paths)

        # A name's first declaration is its newest version; later ones are what it once meant.
        self.signatures: dict[str, list[Signature]] = defaultdict(list)
        for name, parameters in re.findall(r"\bCUDA(?:RT)?API\s+(\w+)\s*\(([^;{]*)\)\s*;", text):
            self.signatures[name].append(parse_signature(parameters))

        self.symbols = set(self.signatures)
        self.renamed: dict[str, str] = {}
        self.per_thread: dict[str, str] = {}
        macro = r"#\s*define\s+(cu\w+)[ \t]+(?:\w+_API_(PTDS|PTSZ)\()?(cu\w+)"
        for name, suffix, symbol in re.findall(macro, text):
            if name not in self.signatures or symbol.endswith("_ptsz"):
                continue
            self.symbols.add(symbol)
            if symbol != name:
                self.renamed[name] = symbol
            if suffix:
                self.per_thread[f"{symbol}_{suffix.lower()}"] = symbol
        for symbol in self.symbols:
            if symbol.endswith(("_ptds", "_ptsz")):
                self.per_thread[symbol] = symbol[:-5]
        self.symbols |= set(self.per_thread)

        self.versions: dict[str, set[int]] = defaultdict(set)
        for name, version in re.findall(r"\*\s*PFN_(\w+?)_v(\d+)\s*\)", text):
            self.versions[name].add(int(version))

        self.errors = re.findall(r"\b(CUDA_SUCCESS|CUDA_ERROR_\w+)\s*=\s*(\d+)", text)

    def find_aliases(self, defined: set[str]) -> dict[str, str]:
        """Old versions that take what the newest takes, and calls for per-thread streams."""
        aliases = {
            name: newest
            for name, newest in self.renamed.items()
            if newest in defined
            and len(self.signatures[name]) > 1
            and len(set(self.signatures[name])) == 1
        }
        # All streams run in order, so it does not matter which one is the default.
        for variant, symbol in self.per_thread.items():
            if symbol in defined or symbol in aliases:
                aliases[variant] = symbol if symbol in defined else aliases[symbol]
        return {alias: symbol for alias, symbol in aliases.items() if alias not in defined}

    def list_versions(self) -> list[tuple[str, int, str]]:
        """Each call's name, the version of CUDA that changed it, and its symbol from then on."""
        return [
            (name, version, symbol)
            for name, versions in sorted(self.versions.items())
            for index, version in enumerate(sorted(versions))
            if (symbol := f"{name}_v{index + 1}" if index else name) in self.symbols
        ]


def find_defined(nm: str, objects: list[str]) -> set[str]:
    """The functions with C linkage."""
    listing = subprocess.run([nm, "-gP", *objects], check=True, stdout=subprocess.PIPE, text=True)
    return set(re.findall(r"^(?!_Z)(\w+) T ", listing.stdout, re.M))


def write_stubs(missing: set[str], headers: Headers) -> str:
    lines = ['#include "Support/Report.h"', "using mlir::ptx::runtime::refuseCall;"]
    for symbol in sorted(missing):
        name = headers.per_thread.get(symbol, symbol)
        if name in headers.renamed:
            name = f"the first version of {name}"
        elif headers.renamed.get(base_name(name)) == name:
            name = base_name(name)
        lines.append(f'extern "C" int {symbol}() {{ return refuseCall("{name}"); }}')
    return "\n".join(lines) + "\n"


def write_tables(headers: Headers) -> str:
    lines = [f"#ifndef {macro}\n#define {macro}(...)\n#endif" for macro in ("CALL", "ERROR")]
    lines += ["CALL({}, {}, {})".format(*version) for version in headers.list_versions()]
    for name, code in headers.errors:
        words = name.removeprefix("CUDA_ERROR_").replace("_", " ").lower()
        lines.append(f'ERROR({code}, {name}, "{words}")')
    return "\n".join([*lines, "#undef CALL", "#undef ERROR", ""])


def write_list(defined: set[str]) -> str:
    names = sorted({base_name(symbol) for symbol in defined if not symbol.startswith("_")})
    return textwrap.fill(", ".join(f"`{name}`" for name in names), 100) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nm", required=True)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--headers", type=Path, nargs="*", default=[])
    parser.add_argument("--objects", nargs="+", required=True)
    arguments = parser.parse_args()

    headers = Headers(arguments.headers)
    defined = find_defined(arguments.nm, arguments.objects)
    # Some calls have their type in these headers, and their declaration only in a toolkit's.
    headers.symbols |= defined & set(headers.versions)
    aliases = headers.find_aliases(defined)
    files = {
        "Stubs.cpp": write_stubs(headers.symbols - defined - set(aliases), headers),
        "Symbols.ld": "".join(f"{alias} = {to};\n" for alias, to in sorted(aliases.items())),
        "Tables.inc": write_tables(headers),
        "Calls.md": write_list(defined),
    }
    arguments.output.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (arguments.output / name).write_text(text)


if __name__ == "__main__":
    main()
