"""Writes an array in NumPy's format: npy.py PATH DESCR SHAPE FLOAT..."""

import struct
import sys
from pathlib import Path

path, descr, shape, *values = sys.argv[1:]
header = f"{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape}), }}".ljust(117) + "\n"
data = struct.pack(f"<{len(values)}f", *map(float, values))
Path(path).write_bytes(b"\x93NUMPY\x01\x00\x76\x00" + header.encode() + data)
