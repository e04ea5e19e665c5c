"""Checks that NAME.mlir and NAME.mlirbc hold the same, and export as NAME.ptx if that exists."""

import subprocess
import sys
from pathlib import Path


def convert(file, *flags):
    return subprocess.check_output(["ptx-opt", file, *flags])


texts = sorted(Path(sys.argv[1]).glob("*.mlir"))
assert texts
for text in texts:
    assert convert(text) == convert(text.with_suffix(".mlirbc")), text
    exported = convert(text, "--emit=nvptx" if "gpu.module" in text.read_text() else "--emit=ptx")
    source = text.with_suffix(".ptx")
    assert exported == source.read_bytes() if source.exists() else b".entry" in exported, text
