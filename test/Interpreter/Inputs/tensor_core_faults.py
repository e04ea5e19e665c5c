"""Misuses wgmma and tcgen05, and checks each report. `None` stands for a run without a fault."""

import subprocess

MODULE = """.version 9.4
.target {target}
.address_size 64
.entry k() .reqnctapercluster {blocks} {{
  .shared .align 1024 .b8 tile[8192];
  .shared .b32 slot;
  .reg .b32 r<4>, base, warp, block, ones; .reg .b64 a; .reg .pred first, w0, w1, even, p;
  mov.b32 r0, %tid.x; shr.u32 warp, r0, 5; mov.b32 block, %ctaid.x; mov.b32 ones, -1;
  setp.eq.u32 first, r0, 0; setp.eq.u32 w0, warp, 0; setp.eq.u32 w1, warp, 1;
  setp.eq.u32 even, block, 0;
  mov.b32 r1, tile; bfe.u32 r1, r1, 4, 14; cvt.u64.u32 a, r1;
  {body}
}}
"""


def check(report, body, target="sm_100a", threads=32, blocks=1):
    text = MODULE.format(**locals())
    command = ["ptx-run", "--import-ptx", f"--block={threads}", f"--grid={blocks}", "-"]
    done = subprocess.run(command, input=text, text=True, capture_output=True)
    assert done.returncode == bool(report) and (report or "") in done.stderr, text + done.stderr


def check_wgmma(report, bits=0, operands="a", sparse=False, threads=128):
    name = "sp.sync.aligned.m64n8k64" if sparse else "sync.aligned.m64n8k32"
    body = f"""add.u64 a, a, {bits};
        wgmma.mma_async.{name}.s32.u8.u8 {{r0, r1, r2, r3}}, {operands}, a{", ones, 0" * sparse}, 0;
        wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"""
    check(report, body, "sm_90a", threads)


check_wgmma(None)
check_wgmma("needs a whole warpgroup", threads=96)
check_wgmma("of A: 'base_offset' needs a 'swizzle'", 1 << 49)
check_wgmma("out-of-bounds shared read of 16 bytes", 512 << 32)
check_wgmma("metadata holds the invalid code 0xf", 0, "{ones, ones, ones, ones}", sparse=True)
# The metadata of zeros does not matter.
check_wgmma(None, sparse=True)


def alloc(columns, group="cta_group::1"):
    return f"tcgen05.alloc.{group}.sync.aligned.shared::cta.b32 [slot], {columns};"


def free(address, columns, group="cta_group::1"):
    return f"mov.b32 r3, {address}; tcgen05.dealloc.{group}.sync.aligned.b32 r3, {columns};"


def within(body):
    return f"{alloc(64)} ld.shared.b32 base, [slot]; {body} {free('base', 64)}"


PAIR, EXCLUSIVE = "cta_group::2", "exclusive.cta_group::1"
check(None, alloc(256) + alloc(32) + free(256, 32) + free(0, 256))
check("without freeing these 32 columns", alloc(32))
check("no allocation of tensor memory starts at 0x20", within(free(32, 32)))
check("has 64 columns, but 32 are freed", within(free(0, 32)))
check("power of two from 32 to 512; found 96", "mov.b32 r0, 96;" + alloc("r0"))
check(None, alloc(96, EXCLUSIVE) + free(0, 96, EXCLUSIVE))
check("'.exclusive' must be on both", alloc(64, EXCLUSIVE) + free(0, 64))
check("32 columns of tensor memory never become free", alloc(64, EXCLUSIVE) + alloc(32))
check("deadlock: 512 columns", within(alloc(512)))
RELINQUISH = "tcgen05.relinquish_alloc_permit.cta_group::1.sync.aligned;"
check("after 'tcgen05.relinquish_alloc_permit'", RELINQUISH + alloc(32))
check("needs a peer block", alloc(32, PAIR))
check(None, alloc(32, PAIR) + free(0, 32, PAIR), blocks=2)
check("peer block never asks", "@even " + alloc(32, PAIR), blocks=2)
check("same number of columns", "selp.b32 r0, 32, 64, even;" + alloc("r0", PAIR), blocks=2)
# The first warp waits for the columns that the second frees.
HANDOVER = f"""@w1 {alloc(512)} bar.sync 0; @w0 {alloc(512)} {free(0, 512)}"""
check(None, HANDOVER, threads=64)

LOAD = "tcgen05.ld.sync.aligned.32x32b.x2.b32 {{r0, r1}}, [{}];"
check(None, within(LOAD.format("base+62")))
check("columns 63 to 64 of tensor memory: the block has allocated", within(LOAD.format("base+63")))
check("the block has allocated none", within("") + LOAD.format("base"))
check("warp 0 reaches only lanes 0 to 31", within(LOAD.format("base+0x200000")))
check("warp 0 reaches only lanes 0 to 31", within(LOAD.format("base+0x100000")))
check("the same address", within(LOAD.format("r0")))
check("must be 0, 32, 64 or 96", within("tcgen05.shift.cta_group::1.down [base+0x10000];"))

# A commit that nobody awaits ends before its mbarrier does.
UNAWAITED = """.shared .b64 done; @first mbarrier.init.shared.b64 [done], 1;
    @first tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [done];
    @first mbarrier.inval.shared.b64 [done];"""
check(None, UNAWAITED)

PRODUCT = 1 << 4 | 1 << 17 | 8 << 24


def check_mma(report, fields=PRODUCT, bits=1 << 46, d="base", kind="f16", tail=""):
    body = f""".shared .b64 done; add.u64 a, a, {bits};
        @first mbarrier.init.shared.b64 [done], 1;
        @first tcgen05.mma.cta_group::1.kind::{kind} [{d}], a, a, {fields}{tail}, 0;
        @first tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [done];
        wait: mbarrier.try_wait.parity.shared.b64 p, [done], 0; @!p bra wait;"""
    check(report, within(body))


check_mma(None)
check_mma("'m' must be 64 or 128", PRODUCT | 1 << 24)
check_mma("'n' must be a multiple of 8 from 8 to 256", PRODUCT ^ 1 << 17)
check_mma("'a_type' must be f16 or bf16", PRODUCT | 2 << 7)
check_mma("the reserved bit 6 must be 0", PRODUCT | 1 << 6)
check_mma("'sparse' must be set if, and only if", PRODUCT | 4)
check_mma("of A: bits 46 to 48 must hold 1", bits=0)
check_mma("'swizzle' must be 0, 1, 2, 4 or 6; found 3", bits=1 << 46 | 3 << 61)
check_mma("transposed B must have an 'atomicity'", PRODUCT | 1 << 16, 1 << 46 | 1 << 61)
check_mma("D must have the lane 0; found 16", d="base+0x100000")
check_mma("columns 60 to 67 of tensor memory", d="base+60")
FOUR_BITS = 1 << 7 | 1 << 10 | 1 << 17 | 8 << 24
SCALED = {"kind": "mxf4nvf4.block_scale.block16", "tail": ", [base+16], [base+32]"}
check_mma(None, FOUR_BITS, **SCALED)
check_mma("must be multiples of 4", FOUR_BITS | 2 << 4, **SCALED)
check_mma("ue4m3 needs", FOUR_BITS, **SCALED | {"kind": "mxf4nvf4.block_scale.block32"})
