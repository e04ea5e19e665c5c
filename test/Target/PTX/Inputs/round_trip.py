"""Checks the round trips of each PTX file in the given folders."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def opt(*flags, stdin=b""):
    done = subprocess.run(["ptx-opt", *flags], input=stdin, capture_output=True)
    assert done.returncode == 0, f"{flags}: {done.stderr.decode(errors='replace')}"
    return done.stdout


def check(file):
    source = file.read_bytes()
    assert opt(file, "--emit=ptx") == source, f"{file}: direct"
    for form in ([], ["--mlir-print-op-generic"], ["--emit-bytecode"]):
        mlir = opt(file, "--keep-layout", *form)
        assert opt("--emit=ptx", stdin=mlir) == source, f"{file}: through MLIR {form}"

    plain = opt(file)
    assert b"ptx.layout" not in plain, f"{file}: layout was not asked for"
    canonical = opt("--emit=ptx", stdin=plain)
    assert opt(file, "--emit=ptx", "--keep-layout=false") == canonical, f"{file}: formatter"
    assert opt("--import-ptx", stdin=canonical) == plain, f"{file}: canonical text means more"


files = [file for folder in sys.argv[1:] for file in sorted(Path(folder).glob("*.ptx"))]
assert files
with ThreadPoolExecutor(2) as pool:
    list(pool.map(check, files))
