"""Compares Triton's softmax and matrix product with the same computations in Python."""

import math
import random
import sys

from harness import Buffer, launch, multiply

folder = sys.argv[1]
random.seed(1)
SCRATCH = "u64:0", "u64:0"

width = 784
rows = [[random.randint(-512, 512) / 64 for _ in range(width)] for _ in range(3)]
given, out = Buffer("f", [x for row in rows for x in row]), Buffer("f", [0] * (3 * width))
arguments = given, out, f"u32:{width}", *SCRATCH
launch(f"{folder}/triton_softmax_sm_80.ptx", "softmax", *arguments, grid=3, block=128, shared=1024)
totals = [sum(map(math.exp, row)) for row in rows]
expected = [math.exp(x) / total for row, total in zip(rows, totals, strict=True) for x in row]
assert all(math.isclose(x, y, rel_tol=1e-5) for x, y in zip(out.values, expected, strict=True))

# Small integers keep every sum exact in half precision.
m, n, k = 256, 128, 208
a, b = ([random.randint(-3, 3) for _ in range(count)] for count in (m * k, k * n))
c = Buffer("e", [0] * (m * n))
arguments = Buffer("e", a), Buffer("e", b), c, f"u32:{m}", f"u32:{n}", f"u32:{k}", *SCRATCH
launch(f"{folder}/triton_matmul_sm_80.ptx", "matmul", *arguments, grid=2, block=128, shared=65536)
assert c.values == multiply(a, b, m, n, k)
