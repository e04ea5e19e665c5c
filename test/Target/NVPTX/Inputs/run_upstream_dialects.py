"""Compares each kernel of upstream-dialects.mlir with NumPy."""

import sys

import numpy as np
from kernels import compile_to_ptx, launch

source, ptx, level = sys.argv[1:]
random = np.random.default_rng(1)
a, b = random.normal(size=(2, 8, 8)).astype(np.float32)


def contract(c):
    c[:4, :2] = a[:4] @ b[:, :2]


def padded_transpose(c):
    c[:3, :4] = 9
    c[:2, :2] = a[6:, 6:].T


def reductions(c):
    c[0, 0::2] = b[:4, :4].sum(axis=1)
    c[0, 1::2] = b[:4, :4].max(axis=0, initial=0)
    c[1, 0] = a[0].min()
    c[2:6, :4] = b[:4, :4].cumsum(axis=0)


def masks(c):
    c[:2, :4] = 5
    c[0, :3] = a[0, :3]
    c[7, :3] = b[0, :6:2]
    c[7, 7] = b[0, :6:2].sum()


def functions(c):
    e = np.exp(a[:2, :2])
    c[:2, :2] = np.sqrt(e) * np.tanh(b[:2, :2]) + np.log1p(e)
    c[7, 7] = np.sin(a[0, 0])


def views(c):
    c[:3, 4:] = a[1:7:2, ::2]
    c[7, ::2] = [b.reshape(4, 16)[i, i * 3] for i in range(4)]


def collectives(c):
    x = a[:4]
    c[:4] = x.sum() * x.max() + x.sum(axis=1, keepdims=True) + x[:, np.arange(8) ^ 1]


def dynamic_shared(c):
    c[:] = a[::-1]


def other_widths(c):
    halves = a[:4].astype(np.float16).astype(np.float32)
    c[:4] = a[:4].sum() + 2 * halves * halves[:, np.arange(8) ^ 1]
    c[5:7, 1:4] = b[1:3, 5:]


compile_to_ptx(source, ptx, level)
for model in (
    contract,
    padded_transpose,
    reductions,
    masks,
    functions,
    views,
    collectives,
    dynamic_shared,
    other_widths,
):
    found, expected = np.zeros((2, 8, 8), np.float32)
    launch(ptx, model.__name__, a, b, found, shared=256)
    model(expected)
    np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-5, err_msg=model.__name__)
assert launch(ptx, "messages", a, b, found) == "lane 5\n"
