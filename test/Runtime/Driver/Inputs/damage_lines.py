"""Writes copies of a cubin, each with a byte of a line table or of its relocations changed."""

import struct
import sys
from pathlib import Path

cubin, folder = Path(sys.argv[1]).read_bytes(), Path(sys.argv[2])
folder.mkdir(exist_ok=True)
table, count, names = struct.unpack_from("<Q12xHH", cubin, 40)
sections = [struct.unpack_from("<I20xQQ", cubin, table + 64 * i) for i in range(count)]


def write(name, offset, value):
    (folder / name).write_bytes(cubin[:offset] + bytes([value]) + cubin[offset + 1 :])


for name, start, size in sections:
    name = cubin[sections[names][1] + name :].split(b"\0")[0]
    if name == b".debug_line":
        write("version-5", start + 4, 5)
    if b"debug_line" in name:
        for offset in range(start, start + size):
            for value in 0, 255:
                write(f"{offset}-{value}", offset, value)
