"""Checks mma.sp and the block-scaled kinds against the products of the full matrices."""

import itertools
import random

from fragments import c_any, check_fault, choose_places, measure, numbers, run, scatter
from harness import multiply


def spread(stored, kind, is_ordered):
    """Gives the full A, and the code of each of its chunks."""
    unit = 2 if measure(kind) == 4 else 1
    full, codes = [], []
    while stored:
        if kind == "tf32":
            code = random.choice([0b0100, 0b1110])
            full += [stored[0], 0] if code == 0b0100 else [0, stored[0]]
            stored = stored[1:]
        else:
            indices = random.sample(range(4), 2)
            indices = sorted(indices) if is_ordered else indices
            code, chunk = indices[0] + 4 * indices[1], [0] * 4 * unit
            for index in indices:
                chunk[index * unit : (index + 1) * unit], stored = stored[:unit], stored[unit:]
            full += chunk
        codes.append(code)
    return full, codes


def pack_metadata(codes, kind, selector):
    """The lanes that the selector leaves out hold invalid codes."""
    rows = [codes[i : i + len(codes) // 16] for i in range(0, len(codes), len(codes) // 16)]
    words = []
    for upper, lower in zip(rows[:8], rows[8:], strict=True):
        step = 4 if measure(kind) >= 16 else 8
        starts = range(0, len(upper), step)
        stream = [code for i in starts for row in (upper, lower) for code in row[i : i + step]]
        words += ([0] * len(stream) * selector + stream + [0] * 32)[:32]
    return bytes(low + 16 * high for low, high in zip(words[::2], words[1::2], strict=True))


def add_scales(name, lanes, byte_id, count, stype, fragments):
    """Gives the factors of each row or column, which `lanes` supply."""
    exponents = [[random.randint(-2, 2) for _ in range(4)] for _ in range(32)]
    encode = {"ue8m0": lambda e: 127 + e, "ue4m3": lambda e: (7 + e) * 8 + 4}[stype]
    fragments[name] = bytes(encode(e) for lane in exponents for e in lane)
    significand = 1.5 if stype == "ue4m3" else 1
    return [[significand * 2**e for e in exponents[lane][byte_id:][:count]] for lane in lanes]


def check(sparsity, k, accumulator, kind, modifiers="", selector=0, scaling=None):
    depth = k // 2 if sparsity else k
    a, b, c = numbers(kind, 16 * depth), numbers(kind, k * 8), numbers(accumulator, 128)
    place_a, place_b = choose_places(kind)
    fragments = {
        "a": scatter(a, depth, kind, place_a),
        "b": scatter(b, 8, kind, place_b),
        "c": scatter(c, 8, accumulator, c_any),
    }
    name, operands = kind.split()[-1], "{c}, {a}, {b}, {c}"
    mma = f"mma{sparsity}.sync.aligned.m16n8k{k}.row.col{modifiers}"
    mma += f".{accumulator}.{name}.{name}.{accumulator}"
    if sparsity:
        a, codes = spread(a, kind, "ordered" in sparsity)
        fragments["e"] = pack_metadata(codes, kind, selector)
        operands += f", e0, {selector}"
    if scaling:
        count, stype = scaling
        byte_a, byte_b = (random.randrange(0, 4, count) for _ in "ab")
        thread_a, thread_b = random.randrange(2), random.randrange(4)
        lanes = [4 * quad + 2 * thread_a + half for half in (0, 1) for quad in range(8)]
        of_a = add_scales("x", lanes, byte_a, count, stype, fragments)
        of_b = add_scales("y", range(thread_b, 32, 4), byte_b, count, stype, fragments)
        for i, row in itertools.product(range(k), range(16)):
            a[row * k + i] *= of_a[row][i * count // k]
        for i, column in itertools.product(range(k), range(8)):
            b[i * 8 + column] *= of_b[column][i * count // k]
        mma += f".{stype}"
        operands += f", x0, {{{{{byte_a}, {thread_a}}}}}, y0, {{{{{byte_b}, {thread_b}}}}}"
    d = [x + y for x, y in zip(multiply(a, b, 16, 8, k), c, strict=True)]
    found = run(f"{mma} {operands}", fragments, "sm_120a" if "kind" in mma else "sm_90")
    assert found["c"] == scatter(d, 8, accumulator, c_any), mma


ORDERED = ".sp::ordered_metadata"
random.seed(1)
for sparsity in ".sp", ORDERED:
    check(sparsity, 16, "f16", "f16", selector=3)
    check(sparsity, 32, "f32", "bf16", selector=1)
    check(sparsity, 8, "f32", "tf32", selector=2)
    check(sparsity, 16, "f32", "tf32")
    check(sparsity, 32, "s32", "s8", selector=1)
    check(sparsity, 64, "s32", "u8", ".satfinite")
    check(sparsity, 64, "s32", "u4", selector=1)
    check(sparsity, 128, "s32", "s4")
    check(sparsity, 64, "f32", "e4m3")
check(ORDERED, 64, "f16", "e2m1", ".kind::f8f6f4")
for sparsity, depth in ("", 32), (ORDERED, 64):
    for kind in "e5m2", "e2m3", "e2m1":
        check(sparsity, depth, "f32", kind, ".kind::mxf8f6f4.block_scale", scaling=(1, "ue8m0"))
    packed = sparsity, 2 * depth, "f32", "packed e2m1"
    check(*packed, ".kind::mxf4.block_scale", scaling=(2, "ue8m0"))
    check(*packed, ".kind::mxf4nvf4.block_scale.scale_vec::4X", scaling=(4, "ue4m3"))

SOURCES = {"a": 4, "b": 4, "c": 4, "e": 1}
HALVES = ".sync.aligned.m16n8k32.row.col.f32.f16.f16.f32 {c}, {a}, {b}, {c}, e0, "
check_fault(
    "0b0000 at bit 0, for row 0 of A: its two indices must differ", f"mma.sp{HALVES}0", SOURCES
)
check_fault(
    "0b0001 at bit 20, for row 8 of A: its two indices must increase",
    f"mov.b32 e0, 0x44144444; mma{ORDERED}{HALVES}0",
    SOURCES,
)
check_fault("selector of this shape must be less than 2; found 2", f"mma.sp{HALVES}2", SOURCES)
check_fault(
    "'.tf32' needs 0b0100 or 0b1110",
    "mov.b32 e0, 0x88888888; mma.sp" + HALVES.replace("f16", "tf32").replace("k32", "k16") + "0",
    SOURCES,
)
SCALED = (
    "mma.sync.aligned.m16n8k64.row.col.kind::mxf4.block_scale.f32.e2m1.e2m1.f32.ue8m0"
    " {c}, {a}, {{b0, b1}}, {c}, e0, {{0, 0}}, e0, {{id, 0}}"
)
for message, value in ("invalid selector {1, 0}", "1"), ("must give the same byte-id", "lane"):
    check_fault(message, f".reg .b16 id; cvt.u16.u32 id, {value}; {SCALED}", SOURCES, "sm_120a")
