"""Lowers the example kernels, runs them on the interpreter, and checks their results."""

import struct
import subprocess
import sys
from pathlib import Path

examples, scratch = map(Path, sys.argv[1:])
scratch.mkdir(parents=True, exist_ok=True)


def buffer(name, values, code="f"):
    (scratch / name).write_bytes(struct.pack(f"{len(values)}{code}", *values))
    return f"--arg=buf:{scratch / name}:{scratch / name}"


def memref(name, rows, code):
    """The two pointers, the offset, the sizes and the strides."""
    layout = 0, len(rows), len(rows[0]), len(rows[0]), 1
    data = buffer(name, [value for row in rows for value in row], code)
    return "--arg=u64:0", data, *(f"--arg=u64:{number}" for number in layout)


def read(name):
    return [value for (value,) in struct.iter_unpack("f", (scratch / name).read_bytes())]


def run(example, level, *arguments, grid="2", block=64):
    ptx = scratch / "lowered.ptx"
    subprocess.run(["ptx-opt", examples / example, "--emit=nvptx", level, "-o", ptx], check=True)
    subprocess.run(["ptx-run", ptx, f"--grid={grid}", f"--block={block}", *arguments], check=True)


for level in ("-O0", "-O3"):
    a, b = range(100), [n * n for n in range(100)]
    buffers = buffer("a", a), buffer("b", b), buffer("c", [-1] * 128)
    run("vector-add.mlir", level, *buffers, "--arg=u32:100")
    assert read("c") == [x + y for x, y in zip(a, b, strict=True)] + [-1] * 28

    run("warp-reduce.mlir", level, buffer("in", range(128)), buffer("out", [5]))
    assert read("out") == [5 + sum(range(128))]

    a = [[(i * 7 + k * 3) % 11 - 5 for k in range(64)] for i in range(32)]
    b = [[(j * j + k * 5) % 13 - 6 for k in range(64)] for j in range(32)]
    matrices = *memref("a", a, "e"), *memref("b", b, "e"), *memref("c", [[0] * 32] * 32, "f")
    run("matmul-mma.mlir", level, *matrices, grid="4,2", block=32)
    assert read("c") == [sum(x * y for x, y in zip(u, v, strict=True)) for u in a for v in b]
