"""Checks wmma from memory to memory, in every shape, type and layout."""

import itertools
import random
import sys
from pathlib import Path

from fragments import check_fault, encode, numbers, run
from harness import Buffer, launch, multiply

WIDTHS = {"b1": 1, "s4": 4, "u4": 4}


def width_of(kind):
    return WIDTHS.get(kind) or 8 * len(encode(kind, 0))


def lay_out(matrix, columns, kind, layout):
    """Gives the bytes and the stride. Each line is followed by 32 bytes or more of 0x55."""
    lines = [matrix[i : i + columns] for i in range(0, len(matrix), columns)]
    lines = lines if layout == "row" else list(zip(*lines, strict=True))
    data, width = b"", width_of(kind)
    size = len(lines[0]) * width // 8
    for line in lines:
        if kind in WIDTHS:
            packed = sum(value % 2**width << i * width for i, value in enumerate(line))
            data += packed.to_bytes(size, "little")
        else:
            data += b"".join(encode(kind, value) for value in line)
        data += b"\x55" * (32 + -size % 32)
    return data, len(data) // len(lines) * 8 // width


def check(m, n, k, kind, ctype, dtype, layouts, operation=""):
    shape, sizes = f"m{m}n{n}k{k}", {"a": (m, k), "b": (k, n), "c": (m, n), "d": (m, n)}
    kinds = dict(zip("abcd", (kind, kind, ctype, dtype), strict=True))
    layouts = dict(zip("abcd", layouts, strict=True))
    values = {x: numbers(kinds[x], rows * columns) for x, (rows, columns) in sizes.items()}
    if kind == "b1":
        values.update({x: [value % 2 for value in values[x]] for x in "ab"})
    body, moves, registers, buffers = "", {}, {}, []
    for x, (rows, columns) in sizes.items():
        data, stride = lay_out(values[x], columns, kinds[x], layouts[x])
        buffers.append(Buffer("B", list(data)))
        bits = 64 if kind == "f64" else 32
        is_fixed = kind == "f16" and x in "ab"
        count = 8 if is_fixed else rows * columns * width_of(kinds[x]) // bits // 32
        body += f".reg .b{bits} {x}<{count}>; .reg .u64 at_{x}; ld.param.u64 at_{x}, [to_{x}];\n"
        registers[x] = "{" + ", ".join(f"{x}{i}" for i in range(count)) + "}"
        operands = f"[at_d], {registers[x]}" if x == "d" else f"{registers[x]}, [at_{x}]"
        moves[x] = f".{x}.sync.aligned.{layouts[x]}.{shape}.{kinds[x]} {operands}, {stride};\n"
    types = f"{dtype}.{ctype}" if kind == "f16" else f"{dtype}.{kind}.{kind}.{ctype}"
    mma = f"wmma.mma{operation}.sync.aligned.{layouts['a']}.{layouts['b']}.{shape}.{types}"
    Path(sys.argv[1]).write_text(
        ".version 8.0\n.target sm_80\n.address_size 64\n"
        f".entry k({', '.join(f'.param .u64 to_{x}' for x in 'abcd')}) {{\n{body}"
        + "".join(f"wmma.load{moves[x]}" for x in "abc")
        + f"{mma} {', '.join(registers[x] for x in 'dabc')};\nwmma.store{moves['d']}}}\n"
    )
    launch(sys.argv[1], "k", *buffers, block=32)
    a, b = values["a"], values["b"]
    products = multiply(a, b, m, n, k)
    if "xor" in operation:
        a_not, b_not = [1 - x for x in a], [1 - x for x in b]
        products = map(int.__add__, multiply(a, b_not, m, n, k), multiply(a_not, b, m, n, k))
    d = [x + y for x, y in zip(products, values["c"], strict=True)]
    assert bytes(buffers[3].values) == lay_out(d, n, dtype, layouts["d"])[0], mma


def check_copies():
    """An `.f16` fragment of 16 by 16 holds each element twice. The stride is the default."""
    load = "ld.param.u64 p, [to_m]; wmma.load.a.sync.aligned.row.m16n16k16.f16 {a}, [p]"
    matrix = b"".join(encode("f16", i) for i in range(256))
    lane_5 = run(load, {"m": matrix, "a": bytes(1024)})["a"][5 * 32 : 6 * 32]
    assert lane_5 == b"".join(encode("f16", i) for i in [18, 19, 146, 147, 26, 27, 154, 155] * 2)


random.seed(1)
LAYOUTS = itertools.cycle(itertools.product(("row", "col"), repeat=2))
for m, n in (16, 16), (8, 32), (32, 8):
    for types in (
        *(("f16", c, d) for c in ("f16", "f32") for d in ("f16", "f32")),
        ("bf16", "f32", "f32"),
        ("s8", "s32", "s32"),
        ("u8", "s32", "s32"),
    ):
        check(m, n, 16, *types, next(LAYOUTS) * 2)
for layouts in itertools.islice(LAYOUTS, 4):
    check(16, 16, 8, "tf32", "f32", "f32", layouts * 2)
    check(8, 8, 4, "f64", "f64", "f64", layouts * 2)
PACKED = "row", "col", "col", "row"
check(8, 8, 32, "s4", "s32", "s32", PACKED)
check(8, 8, 32, "u4", "s32", "s32", PACKED)
check(8, 8, 128, "b1", "s32", "s32", PACKED, ".xor.popc")
check(8, 8, 128, "b1", "s32", "s32", PACKED, ".and.popc")
check_copies()

LOAD = "wmma.load.c.sync.aligned.row.m16n16k16.f32 {c}, "
START = "ld.param.u64 p, [to_c]; "
for message, statements in {
    "must give the same address": LOAD + "[p]",
    "must give the same stride": START + LOAD + "[p], lane",
    "stride must be a multiple of 4 elements; found 17": START + LOAD + "[p], 17",
    "the address must be a multiple of 16": START + LOAD + "[p+8]",
    "out-of-bounds global read": START + LOAD + "[p], 32",
    "in global or shared memory": f".local .align 32 .b8 t[1024]; cvta.local.u64 p, t; {LOAD}[p]",
}.items():
    check_fault(message, statements, {"c": 8})
