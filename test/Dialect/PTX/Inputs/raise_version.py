"""Copies a bytecode file, with the version of its one versioned dialect changed from 1 to 2."""

import sys
from pathlib import Path

# The dialect version section has the id 7; one-byte numbers are stored as 2n + 1.
section = bytes([7, 2 * 1 + 1])
data = Path(sys.argv[1]).read_bytes()
assert section + bytes([2 * 1 + 1]) in data[:64]
Path(sys.argv[2]).write_bytes(data.replace(section + b"\x03", section + b"\x05", 1))
