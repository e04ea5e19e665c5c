"""Lays out fragments by the formulas of the PTX manual, and runs instructions on them."""

import random
import struct
import subprocess
import sys
from pathlib import Path

from harness import Buffer, launch

# The encodings of 0, 1, 2 and 3, and the sign bit.
TINY = {
    "e4m3": ([0, 0x38, 0x40, 0x44], 0x80),
    "e5m2": ([0, 0x3C, 0x40, 0x42], 0x80),
    "e3m2": ([0, 0x0C, 0x10, 0x12], 0x20),
    "e2m3": ([0, 0x08, 0x10, 0x14], 0x20),
    "e2m1": ([0, 0x08, 0x10, 0x14], 0x20),  # In the middle of its byte.
}
NIBBLES = "s4", "u4", "packed e2m1"
CODES = {"f16": "e", "f32": "f", "tf32": "f", "f64": "d", "s32": "i", "s8": "b", "u8": "B"}


def encode(kind, value):
    if kind in TINY:
        magnitudes, sign = TINY[kind]
        return bytes([magnitudes[abs(value)] | (sign if value < 0 else 0)])
    if kind == "bf16":
        return struct.pack("<f", value)[2:]
    return struct.pack("<" + CODES[kind], value)


# Each gives the row and column of element i in member t of group g.
def c_any(g, t, i):
    return g + 8 * (i >= 2), t * 2 + (i & 1)


def a_word(g, t, i):
    return g + 8 * (i & 1), t + 4 * (i // 2)


def b_word(g, t, i):
    return t + 4 * i, g


def a_half(g, t, i):
    return g + 8 * (i in (2, 3, 6, 7)), t * 2 + (i & 1) + 8 * (i >= 4)


def b_half(g, t, i):
    return t * 2 + (i & 1) + 8 * (i // 2), g


def a_byte(g, t, i):
    return g + 8 * (4 <= i < 8 or i >= 12), t * 4 + (i & 3) + 16 * (i >= 8)


def b_byte(g, t, i):
    return t * 4 + (i & 3) + 16 * (i // 4), g


def a_nibble(g, t, i):
    return g + 8 * (8 <= i < 16 or i >= 24), t * 8 + (i & 7) + 32 * (i >= 16)


def b_nibble(g, t, i):
    return t * 8 + (i & 7) + 32 * (i // 8), g


def measure(kind):
    """The bits that an element takes."""
    return 4 if kind in NIBBLES else 8 * len(encode(kind, 0))


def choose_places(kind):
    """The formulas for A and B."""
    narrow = {4: (a_nibble, b_nibble), 8: (a_byte, b_byte), 16: (a_half, b_half)}
    return narrow.get(measure(kind), (a_word, b_word))


def scatter(matrix, columns, kind, place):
    """The bytes of all lanes' fragments."""
    each = range(len(matrix) // 32)
    places = (place(lane // 4, lane % 4, i) for lane in range(32) for i in each)
    values = [matrix[row * columns + column] for row, column in places]
    if kind == "packed e2m1":
        values = [encode("e2m1", value)[0] >> 2 for value in values]
    if kind in NIBBLES:
        return bytes(
            low % 16 + high % 16 * 16 for low, high in zip(values[::2], values[1::2], strict=True)
        )
    return b"".join(encode(kind, value) for value in values)


def numbers(kind, count):
    return [random.randint(0 if kind[0] == "u" else -3, 3) for _ in range(count)]


def write_kernel(statements, fragments, target, width):
    loads, stores, operands = "", "", {}
    for name, data in fragments.items():
        count = len(data) // 32 // width
        start = f"ld.param.u64 p, [to_{name}]; mad.wide.u32 p, lane, {count * width}, p;\n"
        accesses = [(f"{name}{i}", f"[p+{i * width}]") for i in range(count)]
        loads += f".reg .b{width * 8} {name}<{count}>; {start}"
        loads += "".join(f"ld.b{width * 8} {reg}, {at};\n" for reg, at in accesses)
        stores += start + "".join(f"st.b{width * 8} {at}, {reg};\n" for reg, at in accesses)
        operands[name] = "{" + ", ".join(reg for reg, _ in accesses) + "}"
    parameters = ", ".join(f".param .u64 to_{name}" for name in fragments)
    Path(sys.argv[1]).write_text(
        f".version 9.4\n.target {target}\n.address_size 64\n.entry k({parameters}) {{\n"
        ".reg .u64 p; .reg .u32 lane; mov.u32 lane, %laneid;\n"
        f"{loads}{statements.format(**operands)};\n{stores}}}\n"
    )


def run(statements, fragments, target="sm_90", width=4):
    """Gives the bytes of each fragment after a warp has run the statements.

    `{a}` stands for the registers of the fragment `a`, which have `width` bytes.
    """
    write_kernel(statements, fragments, target, width)
    buffers = {name: Buffer("B", list(data)) for name, data in fragments.items()}
    launch(sys.argv[1], "k", *buffers.values(), block=32)
    return {name: bytes(buffer.values) for name, buffer in buffers.items()}


def check_fault(message, statements, counts, target="sm_90"):
    """`counts` says how many registers each fragment has. They start as zeros."""
    write_kernel(statements, {name: bytes(128 * n) for name, n in counts.items()}, target, 4)
    arguments = [f"--arg=zeros:{128 * n}" for n in counts.values()]
    done = subprocess.run(
        ["ptx-run", sys.argv[1], "--block=32", *arguments], text=True, capture_output=True
    )
    assert done.returncode == 1 and message in done.stderr, done.stderr
