"""Runs the kernels that are made of composite ops."""

import sys

from harness import Buffer, launch

examples, elements = sys.argv[1:]

out = Buffer("I", [0] * 121)
launch(f"{examples}/fill.mlir", "fill", out, "u32:7", grid=3, block=40)
assert out.values == [7] * 120 + [0]

values = [0, 99, 100, 101, 2**31, 2**32 - 1, 5]
out = Buffer("I", [9] * 8)
arguments = Buffer("I", values), out, "u32:100", "u64:7"
launch(f"{examples}/classify.mlir", "classify", *arguments, grid=2, block=4)
assert out.values == [0, 0, 1, 1, 1, 1, 0, 9]

values = [0, 1, 127, 128, 200, 255]
out = Buffer("H", [9] * 7)
launch(elements, "narrow", Buffer("B", values), out, grid="1,2", block="1,3")
assert out.values == [value * 0x1010 % 2**16 for value in values] + [9]

out = Buffer("I", [0])
launch(elements, "masked", Buffer("I", [1, 50, 2, 3, 4, 5, 8, 6]), out)
assert out.values == [42]
