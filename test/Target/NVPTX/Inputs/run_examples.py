"""Lowers the example kernels, runs them on the interpreter, and checks their results."""

import struct
import subprocess
import sys
from pathlib import Path

examples, scratch = map(Path, sys.argv[1:])
scratch.mkdir(parents=True, exist_ok=True)


def buffer(name, values):
    (scratch / name).write_bytes(struct.pack(f"{len(values)}f", *values))
    return f"--arg=buf:{scratch / name}:{scratch / name}"


def read(name):
    return [value for (value,) in struct.iter_unpack("f", (scratch / name).read_bytes())]


def run(example, level, *arguments):
    ptx = scratch / "lowered.ptx"
    subprocess.run(["ptx-opt", examples / example, "--emit=nvptx", level, "-o", ptx], check=True)
    subprocess.run(["ptx-run", ptx, "--grid=2", "--block=64", *arguments], check=True)


for level in ("-O0", "-O3"):
    a, b = range(100), [n * n for n in range(100)]
    buffers = buffer("a", a), buffer("b", b), buffer("c", [-1] * 128)
    run("vector-add.mlir", level, *buffers, "--arg=u32:100")
    assert read("c") == [x + y for x, y in zip(a, b, strict=True)] + [-1] * 28

    run("warp-reduce.mlir", level, buffer("in", range(128)), buffer("out", [5]))
    assert read("out") == [5 + sum(range(128))]
