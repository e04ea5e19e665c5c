"""Checks every shape of ldmatrix and stmatrix."""

import random

from fragments import check_fault, run

# Each lane addresses its own 16 bytes of `m`, which pass through shared memory.
THROUGH_SHARED = """.shared .align 16 .b8 tile[512]; .reg .b32 row;
mov.u32 row, tile; mad.lo.u32 row, lane, 16, row; st.shared.v4.b32 [row], {m};
bar.warp.sync -1; %s; bar.warp.sync -1; ld.shared.v4.b32 {m}, [row]"""


def cut(items, size):
    return [list(items[i : i + size]) for i in range(0, len(items), size)]


def transpose(matrix):
    return [list(column) for column in zip(*matrix, strict=True)]


# Each gives the registers of a matrix as rows of 16 bytes, of which a lane has four.
def plain(rows):
    return rows


def transposed_halves(rows):
    return [sum(row, []) for row in transpose([cut(row, 2) for row in rows])]


def transposed_16x8(rows):
    """The matrix has the layout of an accumulator."""
    matrix = [cut(row, 2) for row in transpose(rows)]
    return [[x for t in range(4) for x in matrix[g][t] + matrix[g + 8][t]] for g in range(8)]


def by_lane(rows, height, arrange):
    """The bytes of each lane's registers."""
    registers = cut(sum((sum(arrange(matrix), []) for matrix in cut(rows, height)), []), 128)
    return bytes(x for lane in range(32) for reg in registers for x in reg[4 * lane : 4 * lane + 4])


def check_load(modifiers, count, height, arrange, width=8):
    rows = cut([random.getrandbits(width) for _ in range(512)], 16)
    memory = b""
    for row in rows:
        bits = "".join(f"{value:0{width}b}" for value in reversed(row))
        memory += int(bits.rjust(128, "1"), 2).to_bytes(16, "little")
    if "s4" in modifiers:
        rows = [[x + 0xF0 * (x > 7) for x in row] for row in rows]
    load = f"ldmatrix.sync.aligned.x{count}.shared.{modifiers} {{r}}, [row]"
    found = run(THROUGH_SHARED % load, {"m": memory, "r": bytes(16 * height * count)}, "sm_120a")
    assert found["r"] == by_lane(rows[: height * count], height, arrange), load


def check_store(modifiers, count, arrange):
    data = random.randbytes(128 * count)
    store = f"stmatrix.sync.aligned.x{count}.shared.{modifiers} [row], {{r}}"
    fragments = {"m": bytes(512), "r": by_lane(cut(data, 16), 8, arrange)}
    assert run(THROUGH_SHARED % store, fragments, "sm_120a")["m"] == data.ljust(512, b"\0"), store


random.seed(1)
for count in 1, 4:
    check_load("m8n8.b16", count, 8, plain)
    check_load("m8n8.trans.b16", count, 8, transposed_halves)
    check_load("m8n16.b8x16.b6x16_p32", count, 8, plain, 6)
    check_load("m8n16.b8x16.b4x16_p64", count, 8, plain, 4)
    check_load("m8n16.s8.s4", count, 8, plain, 4)
    check_store("m8n8.b16", count, plain)
    check_store("m8n8.trans.b16", count, transposed_halves)
    check_store("m16n8.trans.b8", count, transposed_16x8)
for count in 1, 2:
    check_load("m16n16.trans.b8", count, 16, transpose)
    check_load("m16n16.trans.b8x16.b6x16_p32", count, 16, transpose, 6)
    check_load("m16n16.trans.b8x16.b4x16_p64", count, 16, transpose, 4)
check_fault("must be in shared memory", "ldmatrix.sync.aligned.m8n8.x1.b16 {r}, [p]", {"r": 1})
