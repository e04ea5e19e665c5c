"""Checks the dense forms of mma."""

import itertools
import random

from fragments import (
    a_half,
    a_word,
    b_half,
    b_word,
    c_any,
    choose_places,
    encode,
    numbers,
    run,
    scatter,
)
from harness import multiply


def run_mma(mma, fragments, *options):
    return run(f"mma.sync.aligned.{mma} {{c}}, {{a}}, {{b}}, {{c}}", fragments, *options)["c"]


def check(m, k, accumulator, atype, btype, kind=""):
    a, b, c = numbers(atype, m * k), numbers(btype, k * 8), numbers(accumulator, m * 8)
    place_a, place_b = choose_places(atype)
    fragments = {
        "a": scatter(a, k, atype, place_a),
        "b": scatter(b, 8, btype, place_b),
        "c": scatter(c, 8, accumulator, c_any),
    }
    mma = f"m{m}n8k{k}.row.col{kind}.{accumulator}.{atype}.{btype}.{accumulator}"
    d = [x + y for x, y in zip(multiply(a, b, m, 8, k), c, strict=True)]
    target, width = "sm_120a" if kind else "sm_90", 8 if atype == "f64" else 4
    assert run_mma(mma, fragments, target, width) == scatter(d, 8, accumulator, c_any), mma


def check_quad_pairs(alayout, blayout, accumulator):
    """In m8n8k4, the groups g and g + 4 share a product. The four are stacked by rows."""

    def stacked(rows, place):
        def locate(g, t, i):
            row, column = place(4 * (g >= 4), t, i)
            return g % 4 * rows + row, column

        return locate

    place_a = {"row": lambda h, t, i: (t + h, i), "col": lambda h, t, i: (i + h, t)}[alayout]
    place_b = {"row": lambda h, t, i: (t, i + h), "col": lambda h, t, i: (i, t + h)}[blayout]
    place_c = {
        "f16": lambda h, t, i: (t + h, i),
        "f32": lambda h, t, i: ((t & 1) + (i & 2) + h, (i & 4) + (t & 2) + (i & 1)),
    }[accumulator]
    a, b = ([numbers("f16", 32) for _ in range(4)] for _ in "ab")
    fragments = {
        "a": scatter(sum(a, []), 4, "f16", stacked(8, place_a)),
        "b": scatter(sum(b, []), 8, "f16", stacked(4, place_b)),
        "c": scatter([0] * 256, 8, accumulator, stacked(8, place_c)),
    }
    d = [value for x, y in zip(a, b, strict=True) for value in multiply(x, y, 8, 8, 4)]
    mma = f"m8n8k4.{alayout}.{blayout}.{accumulator}.f16.f16.{accumulator}"
    for target in "sm_75", "sm_80":
        assert run_mma(mma, fragments, target) == scatter(d, 8, accumulator, stacked(8, place_c))


def check_bits(m, k, operation):
    """A word of 32 bits lies where one `.tf32` element would."""
    depth = k // 32
    a, b = ([random.getrandbits(31) for _ in range(rows * depth)] for rows in (m, 8))
    c = numbers("s32", m * 8)
    fragments = {
        "a": scatter(a, depth, "s32", a_word),
        "b": scatter(b, 8, "s32", b_word),
        "c": scatter(c, 8, "s32", c_any),
    }
    combine = {"and": int.__and__, "xor": int.__xor__}[operation]
    for i, j, word in itertools.product(range(m), range(8), range(depth)):
        c[i * 8 + j] += combine(a[i * depth + word], b[word * 8 + j]).bit_count()
    mma = f"m{m}n8k{k}.row.col.s32.b1.b1.s32.{operation}.popc"
    assert run_mma(mma, fragments) == scatter(c, 8, "s32", c_any), mma


def check_chips():
    """2^24 - 2^24 + 0.5 keeps its last term only with 25 aligned bits."""
    fragments = {
        "a": scatter([4096, -4096, 1, 0, 0, 0, 0, 0] * 16, 8, "f16", a_half),
        "b": scatter([4096] * 16 + [0.5] * 48, 8, "f16", b_half),
        "c": bytes(512),
    }
    for target, result in ("sm_80", 0), ("sm_90", 0.5):
        found = run_mma("m16n8k8.row.col.f32.f16.f16.f32", fragments, target)
        assert found == encode("f32", result) * 128, target


random.seed(1)
for depth in (8, 16):
    check(16, depth, "f16", "f16", "f16")
    check(16, depth, "f32", "f16", "f16")
    check(16, depth, "f32", "bf16", "bf16")
    check(16, depth // 2, "f32", "tf32", "tf32")
    check(16, depth * 2, "s32", "s8", "u8")
    check(16, depth * 2, "f32", "e4m3", "e5m2")
    check(16, depth, "f64", "f64", "f64")
check(8, 4, "f64", "f64", "f64")
check(8, 16, "s32", "u8", "s8")
check(16, 64, "s32", "s4", "s4")
check(16, 32, "f32", "e2m1", "e4m3", ".kind::f8f6f4")
check(16, 32, "f32", "e5m2", "e2m1", ".kind::f8f6f4")
check(16, 32, "f16", "e3m2", "e2m3", ".kind::f8f6f4")
check_quad_pairs("row", "col", "f32")
check_quad_pairs("col", "row", "f16")
check_bits(8, 128, "xor")
check_bits(16, 128, "and")
check_bits(16, 256, "xor")
check_chips()
