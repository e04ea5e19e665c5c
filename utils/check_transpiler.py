"""Transpiles PTX files to Python, runs each program, and compares the module that it builds.

The module must have the canonical text of the original, or else its machine code. The smallest
files are assembled in any case. Files with DWARF sections are left out. It needs `mlir_ptx` on the
PYTHONPATH and `ptxas` on the PATH.
"""

import argparse
import re
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import mlir_ptx


def read_sections(elf: bytes) -> dict[bytes, bytes]:
    (table,) = struct.unpack_from("<Q", elf, 0x28)
    size, count, names_index = struct.unpack_from("<3H", elf, 0x3A)
    headers = [struct.unpack_from("<I20xQQ", elf, table + n * size) for n in range(count)]
    names = headers[names_index][1]
    return {
        elf[names + name : elf.index(0, names + name)]: elf[start : start + length]
        for name, start, length in headers
    }


def assemble(text: bytes, target: str) -> dict[bytes, bytes]:
    """The code of each function, and the initial values of variables."""
    if int(re.sub(r"\D", "", target)) < 75:
        target = "sm_75"
    with tempfile.TemporaryDirectory() as folder:
        source, cubin = Path(folder, "in.ptx"), Path(folder, "out.cubin")
        source.write_bytes(text)
        subprocess.run(["ptxas", f"-arch={target}", "-c", "-w", source, "-o", cubin], check=True)
        sections = read_sections(cubin.read_bytes())
    wanted = (b".text.", b".nv.constant", b".nv.global.init")
    return {name: data for name, data in sections.items() if name.startswith(wanted)}


def check(path: Path, always_assembles: bool) -> str:
    text = path.read_bytes()
    if re.search(rb"^\s*\.section\b", text, re.M):
        return "with DWARF"
    original = mlir_ptx.parse(text, name=str(path))
    try:
        program = original.to_python()
    except mlir_ptx.TranspileError as error:
        print(error)
        return "refused"
    names: dict[str, mlir_ptx.Module] = {}
    exec(compile(program, f"<transpiled {path}>", "exec"), names)
    rebuilt = names["module"].to_ptx()
    has_same_text = rebuilt == original.to_ptx(keep_layout=False)
    if has_same_text and not always_assembles:
        return "same text"
    if assemble(text, original.target) != assemble(rebuilt.encode(), original.target):
        print(f"{path}: the machine code differs")
        return "different"
    return "same text and machine code" if has_same_text else "same machine code"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--assemble", type=int, default=10, metavar="N", help="the N smallest")
    options = parser.parse_args()

    paths = sorted(options.folder.glob("*.ptx"), key=lambda path: path.stat().st_size)
    outcomes = Counter(check(path, n < options.assemble) for n, path in enumerate(paths))
    print(", ".join(f"{count} {outcome}" for outcome, count in sorted(outcomes.items())))
    failures = outcomes["different"] + outcomes["refused"]
    return 1 if failures or not any(outcome.startswith("same") for outcome in outcomes) else 0


if __name__ == "__main__":
    sys.exit(main())
