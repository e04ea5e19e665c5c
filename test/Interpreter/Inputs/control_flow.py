"""Runs random control flow, irreducible too, and follows each thread's path in Python.

All paths end in one block, so the whole warp must be together again there.
"""

import random
import sys
from pathlib import Path

from harness import Buffer, launch

FUEL = 200


def make_kernel(successors):
    blocks = []
    for index, targets in enumerate(successors):
        labels = [f"B{target}" for target in targets]
        if len(labels) == 4:
            branch = f"T{index}: .branchtargets {', '.join(labels)}; brx.idx way, T{index};"
        else:
            branch = f"setp.ge.u32 q, way, 2; @q bra {labels[1]}; bra {labels[0]};"
        blocks.append(
            f"B{index}: mad.lo.u32 x, x, 1664525, {index * 2 + 1}; shr.u32 way, x, 30;\n"
            f"sub.u32 fuel, fuel, 1; setp.eq.u32 q, fuel, 0; @q bra B{len(successors)};\n{branch}"
        )
    blocks.append(f"B{len(successors)}: activemask.b32 way; st.v2.u32 [p], {{x, way}}; ret;")
    random.shuffle(blocks)
    return (
        ".version 8.0\n.target sm_80\n.address_size 64\n.entry k(.param .u64 out) {\n"
        ".reg .u32 x, way, fuel; .reg .u64 p; .reg .pred q;\n"
        "ld.param.u64 p, [out]; mov.u32 x, %tid.x; mad.wide.u32 p, x, 8, p;\n"
        f"mov.u32 fuel, {FUEL}; bra B0;\n" + "\n".join(blocks) + "\n}\n"
    )


def follow(successors, x):
    at = 0
    for _ in range(FUEL):
        if at == len(successors):
            break
        x = (x * 1664525 + at * 2 + 1) % 2**32
        at = successors[at][x * len(successors[at]) >> 32]
    return x


for seed in range(100):
    random.seed(seed)
    count = random.randint(1, 20)
    graph = [random.choices(range(count + 1), k=random.choice((2, 2, 4))) for _ in range(count)]
    Path(sys.argv[1]).write_text(make_kernel(graph))
    out = Buffer("I", [0] * 128)
    launch(sys.argv[1], "k", out, block=64)
    assert out.values[::2] == [follow(graph, thread) for thread in range(64)], seed
    assert set(out.values[1::2]) == {2**32 - 1}, seed
