"""Checks that ldmatrix.m8n16 gives each lane four neighbors of a row, a byte for each."""

import random
import sys
from pathlib import Path

from harness import Buffer, launch

KERNEL = """.version 9.4
.target sm_120a
.address_size 64
.entry k(.param .u64 data) {
  .shared .align 16 .b8 tile[512];
  .reg .b32 r<4>, lane, row;
  .reg .u64 p;
  ld.param.u64 p, [data];
  mov.u32 lane, %laneid;
  mad.wide.u32 p, lane, 16, p;
  mov.u32 row, tile;
  mad.lo.u32 row, lane, 16, row;
  ld.v4.b32 {r0, r1, r2, r3}, [p];
  st.shared.v4.b32 [row], {r0, r1, r2, r3};
  ldmatrix.sync.aligned.m8n16.x4.shared.TYPES {r0, r1, r2, r3}, [row];
  st.v4.b32 [p], {r0, r1, r2, r3};
}
"""


def check(types, width):
    rows = [[random.getrandbits(width) for _ in range(16)] for _ in range(32)]
    memory = b""
    for row in rows:
        bits = "".join(f"{value:0{width}b}" for value in reversed(row))
        memory += int(bits.rjust(128, "1"), 2).to_bytes(16, "little")
    Path(sys.argv[1]).write_text(KERNEL.replace("TYPES", types))
    data = Buffer("B", list(memory))
    launch(sys.argv[1], "k", data, block=32)
    assert data.values == [
        rows[matrix * 8 + lane // 4][lane % 4 * 4 + i]
        for lane in range(32)
        for matrix in range(4)
        for i in range(4)
    ], types


random.seed(1)
check("b8x16.b6x16_p32", 6)
check("b8x16.b4x16_p64", 4)
