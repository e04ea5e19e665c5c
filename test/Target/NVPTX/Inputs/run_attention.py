"""Compares the example of an attention tile with NumPy."""

import sys

import numpy as np
from kernels import compile_to_ptx, launch

source, ptx, level = sys.argv[1:]
random = np.random.default_rng(1)
q, k, v = (random.normal(scale=1.5, size=(rows, 16)).astype(np.float16) for rows in (32, 16, 16))
out = np.zeros((32, 16), np.float32)
compile_to_ptx(source, ptx, level)
launch(ptx, "attention", q, k, v, out, grid=2)

weights = np.exp(q.astype(float) @ k.astype(float).T / 4)
weights /= weights.sum(axis=1, keepdims=True)
# The kernel rounds each weight to 11 bits.
bound = 2**-10 * (weights @ np.abs(v))
assert np.all(np.abs(out - weights @ v) <= bound), np.abs(out - weights @ v).max()
