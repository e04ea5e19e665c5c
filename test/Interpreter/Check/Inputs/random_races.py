"""Runs random kernels of two warps, and compares the races with those of a plain detector."""

import json
import random
import subprocess
import sys
from pathlib import Path

THREADS = range(64)
START = """.version 8.0
.target sm_80
.address_size 64
.entry k() {
  .shared .align 16 .b8 s[1024];
  .reg .b32 t, v, at, start; .reg .pred is;
  mov.b32 t, %tid.x; mov.b32 start, s;
""".splitlines()


class Kernel:
    def __init__(self):
        self.lines = list(START)
        self.clocks = [[int(t == u) for u in THREADS] for t in THREADS]
        self.history = {}
        self.races = set()

    def synchronize(self, givers, takers):
        joined = [max(self.clocks[t][u] for t in givers) for u in THREADS]
        for t in takers:
            self.clocks[t] = list(map(max, self.clocks[t], joined))
        for t in givers:
            self.clocks[t][t] += 1

    def access(self, writes, size, flip, first, count):
        """Each store has values of its own, so that none is a harmless duplicate."""
        line = len(self.lines) + 1
        self.lines.append(
            f"sub.u32 v, t, {first}; setp.lt.u32 is, v, {count}; xor.b32 at, t, {flip}; "
            f"mad.lo.u32 at, at, {size}, start; mad.lo.u32 v, t, 0x101, {line * 0x4141}; "
            + (
                f"@is st.shared.b{8 * size} [at], v;"
                if writes
                else f"@is ld.shared.b{8 * size} v, [at];"
            )
        )
        for t in range(first, min(first + count, 64)):
            for byte in range((t ^ flip) * size, ((t ^ flip) + 1) * size):
                for u, time, wrote, other in self.history.get(byte, []):
                    if (writes or wrote) and self.clocks[t][u] < time:
                        self.races.add(frozenset([line, other]))
                self.history.setdefault(byte, []).append((t, self.clocks[t][t], writes, line))

    def add_step(self):
        choice = random.randrange(10)
        if choice < 5:
            flip, size = random.choice([0, 0, 1, 8, 16, 32]), random.choice([2, 4, 4])
            self.access(
                choice < 2, size, flip, random.randrange(0, 64, 8), random.choice([1, 8, 64])
            )
        elif choice < 7:
            self.lines.append("bar.sync 0;")
            self.synchronize(THREADS, THREADS)
        else:
            width = random.choice([2, 16, 32])
            self.lines.append(
                f"and.b32 v, t, {32 - width}; shl.b32 v, {(1 << width) - 1}, v; bar.warp.sync v;"
            )
            for first in range(0, 64, width):
                self.synchronize(*[range(first, first + width)] * 2)


random.seed(1)
racy = 0
for _ in range(80):
    kernel = Kernel()
    for _ in range(14):
        kernel.add_step()
    text = "\n".join([*kernel.lines, "}\n"])
    Path(sys.argv[1]).write_text(text)
    command = ["ptx-run", sys.argv[1], "--block=64", "--check-json=-"]
    kinds = "--check-kinds=race,same-value,weak-order"
    done = subprocess.run([*command, kinds], capture_output=True, text=True)
    found = {
        frozenset(access["stack"][0]["place"]["line"] for access in finding["accesses"])
        for finding in json.loads(done.stdout)["findings"]
    }
    # A write replaces the history of its bytes, so later races of those may go unnamed.
    assert found <= kernel.races and bool(found) == bool(kernel.races), (text, found, kernel.races)
    racy += bool(found)
assert 20 < racy < 60, racy
