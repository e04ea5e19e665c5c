"""Writes fat binaries into a folder. In each entry, the variable `which` tells it from the rest."""

import struct
import sys
from pathlib import Path

LZ4, ZSTD = 0x2000, 0x8000


def compress(text, flag):
    """Valid streams that hold the text as it is."""
    assert 15 <= len(text) < 256
    if flag == LZ4:
        return bytes([0xF0, len(text) - 15]) + text
    if flag == ZSTD:
        block = (len(text) << 3 | 1).to_bytes(3, "little")
        return b"\x28\xb5\x2f\xfd\x20" + bytes([len(text)]) + block + text
    return text


def entry(target, which, flag=0, extra_size=0):
    text = f"// .target sm_50\n.version 8.8\n.target sm_{target}\n.address_size 64\n"
    text = f"{text}.visible .global .u32 which = {which};\n\0".encode()
    data = compress(text, flag)
    padded = data + bytes(-len(data) % 8)
    chip, size = int(target.rstrip("af")), len(text) + extra_size
    return (
        struct.pack("<HHIQI8xI8xQ8xQ", 1, 0x101, 64, len(padded), len(data), chip, flag, size)
        + padded
    )


def fatbin(*entries):
    content = b"".join(entries)
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(content)) + content


several = fatbin(entry("90a", 2, LZ4), entry("80", 1), entry("100f", 4, ZSTD), entry("90", 3, ZSTD))
images = {
    "several": several,
    "cut": several[:-9],
    "empty": fatbin(),
    "lz4-short": fatbin(entry("80", 1, LZ4, extra_size=1)),
    "zstd-long": fatbin(entry("80", 1, ZSTD, extra_size=-1)),
    "huge": fatbin(entry("80", 1, ZSTD, extra_size=1 << 60)),
    "elf": b"\x7fELF\x02\x01" + b"\xff" * 100,
}
folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
for name, image in images.items():
    (folder / name).write_bytes(image)
