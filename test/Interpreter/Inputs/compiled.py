"""Compares the kernels of kernels.cu with the same computations in Python."""

import itertools
import random
import sys

from harness import Buffer, launch, multiply

ptx = sys.argv[1]
random.seed(1)


def numbers(count, limit):
    return [random.randint(-limit, limit) for _ in range(count)]


values, total = numbers(5000, 10**5), Buffer("i", [0])
launch(ptx, "reduce", Buffer("i", values), "s32:5000", total, grid=3, block=256)
assert total.values == [sum(values)]

values = numbers(192, 1000)
sums = Buffer("i", values)
launch(ptx, "tiles", sums, block=192)
assert sums.values == [sum(values[i // 64 * 64 :][:64]) for i in range(192)]

values = numbers(1000, 2**50)
sums = Buffer("q", values)
launch(ptx, "scan", sums, block=1000, shared=8000)
assert sums.values == list(itertools.accumulate(values))

values, out = numbers(37 * 50, 10**6), Buffer("f", [0] * (37 * 50))
launch(ptx, "transpose", Buffer("f", values), out, "s32:37", "s32:50", grid="4,3", block="16,16")
assert out.values == [value for column in range(50) for value in values[column::50]]

a, b, c = numbers(32 * 48, 50), numbers(48 * 24, 50), Buffer("f", [0] * (32 * 24))
launch(ptx, "product", Buffer("e", a), Buffer("e", b), c, "s32:24", "s32:48", grid="3,2", block=32)
assert c.values == multiply(a, b, 32, 24, 48)

fibonacci = [0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89]
out = Buffer("i", [0] * 40)
assert launch(ptx, "objects", out, block=40) == "nine|34  |0x10000000000|  3.14|z|100%\n"
assert out.values == [i * i if i % 3 else fibonacci[i % 12] for i in range(40)]
