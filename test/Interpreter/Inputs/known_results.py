"""Runs each NAME.ptx of a folder, and compares with the GPU's result in NAME.json."""

import json
import sys
from pathlib import Path

from harness import Buffer, launch

# One kernel writes this much past its known result, which a GPU lets pass.
PADDING = bytes(1024)

files = sorted(Path(sys.argv[1]).glob("*.ptx"))
assert files
wrong = []
for file in files:
    known = json.loads(file.with_suffix(".json").read_text())
    expected = bytes.fromhex(known["output"])
    buffers = [Buffer("B", list(bytes(len(expected)) + PADDING))]
    if "input" in known:
        buffers.insert(0, Buffer("B", list(bytes.fromhex(known["input"]) + PADDING)))
    launch(file, file.stem, *buffers, block=known["block"], shared=1024)
    if not bytes(buffers[-1].values).startswith(expected):
        wrong.append(file.stem)
assert not wrong, wrong
