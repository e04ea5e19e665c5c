"""Compiles the examples of wgmma and tcgen05 in several ways, and compares them with NumPy."""

import subprocess
import sys
from pathlib import Path

import numpy as np

examples, scratch = map(Path, sys.argv[1:])
scratch.mkdir(parents=True, exist_ok=True)
random = np.random.default_rng(16)


def buffer(name, array):
    np.save(scratch / name, array)
    return f"buf:{scratch / name}.npy:{scratch / name}.npy"


def memref(name, array):
    """The two pointers, the offset, the sizes and the strides."""
    layout = 0, *array.shape, array.shape[1], 1
    return "u64:0", buffer(name, array), *(f"u64:{number}" for number in layout)


def check(example, m, n, k, grid, get_arguments):
    a, b = (random.integers(-8, 8, (rows, k)).astype(np.float16) for rows in (m, n))
    lowered, optimized = scratch / "lowered.ptx", scratch / "optimized.ptx"
    for flags in ["-O0"], ["-O3"], ["--ptx-optimize", "-O3"]:
        command = ["ptx-opt", examples / example, *flags, "--emit=nvptx", "-o", lowered]
        subprocess.run(command, check=True)
        command = ["ptx-opt", lowered, "--ptx-optimize", "--emit=ptx", "-o", optimized]
        subprocess.run(command, check=True)
        for ptx in lowered, optimized:
            arguments = get_arguments(a, b, memref("c", np.full((m, n), np.nan, np.float32)))
            launch = f"--grid={grid}", "--block=128", *(f"--arg={text}" for text in arguments)
            subprocess.run(["ptx-run", ptx, *launch], check=True)
            expected = a.astype(float) @ b.astype(float).T
            np.testing.assert_array_equal(np.load(scratch / "c.npy"), expected, f"{flags} {ptx}")


def pass_tensor_maps(a, b, c):
    a_map = f"tensormap:box=64x16,swizzle=32:{buffer('a', a)}"
    b_map = f"tensormap:box=128x16,swizzle=32:{buffer('b', b)}"
    return a_map, b_map, *c, f"u64:{a.shape[1] // 16}"


def pass_memrefs(a, b, c):
    return *memref("a", a), *memref("b", b), *c


check("blackwell-tcgen05.mlir", 128, 16, 16, "1", pass_memrefs)
# Ten steps go round the four stages more than twice.
check("hopper-wgmma.mlir", 128, 256, 160, "2,2", pass_tensor_maps)
