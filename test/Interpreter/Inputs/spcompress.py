"""Checks spcompress and spdecompress. Every lane has the same data."""

import math
import struct

from fragments import check_fault, run

MAX, MAXABS, MIN, MINABS = range(4)


def compress(modifiers, descriptor, data):
    """Gives the metadata and the kept elements."""
    fragments = {"m": b"\xff" * 128, "c": bytes(len(data) * 16), "d": data * 32, "s": bytes(128)}
    found = run(
        f"mov.b32 s0, {descriptor}; spcompress.{modifiers} {{m}}, {{c}}, {{d}}, s0",
        fragments,
        "sm_107a",
    )
    return int.from_bytes(found["m"][-4:], "little"), found["c"][-len(data) // 2 :]


def decompress(modifiers, metadata, kept, size):
    fragments = {"d": b"\xff" * 32 * size, "m": struct.pack("<I", metadata) * 32, "c": kept * 32}
    return run(f"spdecompress.{modifiers} {{d}}, {{m}}, {{c}}", fragments, "sm_107a")["d"][-size:]


def halves(*values):
    return struct.pack(f"<{len(values)}e", *values)


BYTES = struct.pack("8b", 1, -9, 5, 3, 7, 2, -1, -4)
for descriptor, metadata, kept in (
    (4 + MAX, 0b0100_1110, (5, 3, 7, 2)),
    (4 + MAXABS, 0b1100_1001, (-9, 5, 7, -4)),
    (4 + MIN, 0b1110_0100, (1, -9, -1, -4)),
    (4 + MINABS, 0b1001_1100, (1, 3, 2, -1)),
    (MAX, 0b1110_1001, (-9, 5, -1, -4)),
):
    assert compress("b8.b2.sp::2:4.x1", descriptor, BYTES) == (metadata, struct.pack("4b", *kept))

SPECIAL = halves(-0.0, 0.0, -1, math.nan, 0.0, -0.0, 2, -3)
assert compress("b16.b4.sp::2:4.x2", MAX, SPECIAL) == (0x2031, halves(0.0, math.nan, 0.0, 2))
assert compress("b16.b4.sp::2:4.x2", MIN, SPECIAL) == (0x3132, halves(-1, math.nan, -0.0, -3))

assert decompress("b8.b2.sp::2:4.x2", 0b0011_1001, b"abcd", 8) == b"\0ab\0d\0\0c"
assert decompress("b16.b4.sp::1:8.x1", 6, b"abcd", 16) == bytes(12) + b"ab\0\0"

check_fault(
    "the descriptor 0x8 has reserved bits set, or names no type of 16 bits",
    "mov.b32 s0, 8; spcompress.b16.b2.sp::2:4.x1 {m}, {c}, {d}, s0",
    {"m": 1, "c": 1, "d": 2, "s": 1},
    "sm_107a",
)
check_fault(
    "index 1 of the metadata is 4, but a group has 4 elements",
    "mov.b32 m0, 0x40; spdecompress.b8.b4.sp::2:4.x1 {d}, {m}, {c}",
    {"m": 1, "c": 1, "d": 1},
    "sm_107a",
)
