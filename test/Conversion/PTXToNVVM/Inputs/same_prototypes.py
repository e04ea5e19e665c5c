"""Checks that two cubins hold the same strings for prototypes, such as `#fif`."""

import re
import sys
from pathlib import Path

original, lowered = (
    set(re.findall(rb"(?<=\0)#[a-z0-9]+(?=\0)", Path(path).read_bytes())) for path in sys.argv[1:]
)
assert original and original == lowered, (original, lowered)
