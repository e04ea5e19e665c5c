"""Checks dense mma forms, with fragments laid out by the formulas of the PTX manual."""

import random
import struct
import sys
from pathlib import Path

from harness import Buffer, launch, multiply

# The encodings of 0, 1, 2 and 3, and the sign bit.
TINY = {
    "e4m3": ([0, 0x38, 0x40, 0x44], 0x80),
    "e5m2": ([0, 0x3C, 0x40, 0x42], 0x80),
    "e3m2": ([0, 0x0C, 0x10, 0x12], 0x20),
    "e2m3": ([0, 0x08, 0x10, 0x14], 0x20),
    "e2m1": ([0, 0x08, 0x10, 0x14], 0x20),  # In the middle of its byte.
}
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
    return t * 2 + (i & 1) + 8 * (i >= 2), g


def a_byte(g, t, i):
    return g + 8 * (4 <= i < 8 or i >= 12), t * 4 + (i & 3) + 16 * (i >= 8)


def b_byte(g, t, i):
    return t * 4 + (i & 3) + 16 * (i >= 4), g


def a_nibble(g, t, i):
    return g + 8 * (8 <= i < 16 or i >= 24), t * 8 + (i & 7) + 32 * (i >= 16)


def b_nibble(g, t, i):
    return t * 8 + (i & 7) + 32 * (i >= 8), g


def scatter(matrix, columns, kind, place):
    """The bytes of all lanes' fragments."""
    each = range(len(matrix) // 32)
    places = (place(lane // 4, lane % 4, i) for lane in range(32) for i in each)
    values = [matrix[row * columns + column] for row, column in places]
    if kind == "s4":
        return bytes(
            low % 16 + high % 16 * 16 for low, high in zip(values[::2], values[1::2], strict=True)
        )
    return b"".join(encode(kind, value) for value in values)


def numbers(kind, count):
    return [random.randint(0 if kind == "u8" else -3, 3) for _ in range(count)]


def run(mma, fragments, width=4):
    """Gives the bytes of D. Registers have `width` bytes."""
    body, stores, operands = "", "", {}
    for name, data in fragments.items():
        count = len(data) // 32 // width
        body += f".reg .b{width * 8} {name}<{count}>; ld.param.u64 p, [to_{name}];\n"
        body += f"mad.wide.u32 p, lane, {count * width}, p;\n"
        accesses = [(f"{name}{i}", f"[p+{i * width}]") for i in range(count)]
        body += "".join(f"ld.b{width * 8} {reg}, {at};\n" for reg, at in accesses)
        stores = "".join(f"st.b{width * 8} {at}, {reg};\n" for reg, at in accesses)
        operands[name] = "{" + ", ".join(reg for reg, _ in accesses) + "}"
    Path(sys.argv[1]).write_text(
        f".version 8.7\n.target {'sm_120a' if 'kind' in mma else 'sm_90'}\n.address_size 64\n"
        ".entry k(.param .u64 to_a, .param .u64 to_b, .param .u64 to_c) {\n"
        ".reg .u64 p; .reg .u32 lane; mov.u32 lane, %laneid;\n"
        f"{body}mma.sync.aligned.{mma} {', '.join(operands[name] for name in 'cabc')};\n"
        f"{stores}}}\n"
    )
    buffers = [Buffer("B", list(data)) for data in fragments.values()]
    launch(sys.argv[1], "k", *buffers, block=32)
    return bytes(buffers[2].values)


def check(m, k, accumulator, atype, btype, kind=""):
    a, b, c = numbers(atype, m * k), numbers(btype, k * 8), numbers(accumulator, m * 8)
    size = 0 if atype == "s4" else len(encode(atype, 0))
    narrow = {0: (a_nibble, b_nibble), 1: (a_byte, b_byte), 2: (a_half, b_half)}
    place_a, place_b = narrow.get(size, (a_word, b_word))
    fragments = {
        "a": scatter(a, k, atype, place_a),
        "b": scatter(b, 8, btype, place_b),
        "c": scatter(c, 8, accumulator, c_any),
    }
    mma = f"m{m}n8k{k}.row.col{kind}.{accumulator}.{atype}.{btype}.{accumulator}"
    d = [x + y for x, y in zip(multiply(a, b, m, 8, k), c, strict=True)]
    assert run(mma, fragments, max(size, 4)) == scatter(d, 8, accumulator, c_any), mma


def check_quad_pairs(alayout, blayout, accumulator):
    """In m8n8k4, the groups g and g + 4 share a product. The four are stacked by rows."""

    def stacked(rows, place):
        def locate(g, t, i):
            row, column = place(4 * (g >= 4), t, i)
            return g % 4 * rows + row, column

        return locate

    place_a = {"row": lambda h, t, i: (t + h, i), "col": lambda h, t, i: (i + h, t)}[alayout]
    place_b = {"row": lambda h, t, i: (t, i + h), "col": lambda h, t, i: (i, t + h)}[blayout]
    place_c = {
        "f16": lambda h, t, i: (t + h, i),
        "f32": lambda h, t, i: ((t & 1) + (i & 2) + h, (i & 4) + (t & 2) + (i & 1)),
    }[accumulator]
    a, b = ([numbers("f16", 32) for _ in range(4)] for _ in "ab")
    fragments = {
        "a": scatter(sum(a, []), 4, "f16", stacked(8, place_a)),
        "b": scatter(sum(b, []), 8, "f16", stacked(4, place_b)),
        "c": scatter([0] * 256, 8, accumulator, stacked(8, place_c)),
    }
    d = [value for x, y in zip(a, b, strict=True) for value in multiply(x, y, 8, 8, 4)]
    mma = f"m8n8k4.{alayout}.{blayout}.{accumulator}.f16.f16.{accumulator}"
    assert run(mma, fragments) == scatter(d, 8, accumulator, stacked(8, place_c)), mma


random.seed(1)
for depth in (8, 16):
    check(16, depth, "f16", "f16", "f16")
    check(16, depth, "f32", "f16", "f16")
    check(16, depth, "f32", "bf16", "bf16")
    check(16, depth // 2, "f32", "tf32", "tf32")
    check(16, depth * 2, "s32", "s8", "u8")
    check(16, depth * 2, "f32", "e4m3", "e5m2")
    check(16, depth, "f64", "f64", "f64")
check(8, 4, "f64", "f64", "f64")
check(8, 16, "s32", "u8", "s8")
check(16, 64, "s32", "s4", "s4")
check(16, 32, "f32", "e2m1", "e4m3", ".kind::f8f6f4")
check(16, 32, "f32", "e5m2", "e2m1", ".kind::f8f6f4")
check(16, 32, "f16", "e3m2", "e2m3", ".kind::f8f6f4")
check_quad_pairs("row", "col", "f32")
check_quad_pairs("col", "row", "f16")
