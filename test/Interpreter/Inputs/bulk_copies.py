import operator
import struct

from bulk import COMMIT_AND_WAIT, SIGNALS, TILE, fails, noise, patched, run, wait_for

DATA = noise(512)
TILES = [noise(TILE, seed) for seed in range(1, 5)]
TILE0 = TILES[0]
LOAD = f"cp.async.bulk.shared::cta.global.{SIGNALS}"
CLUSTER_LOAD = f"cp.async.bulk.shared::cluster.global.{SIGNALS}"
STORE = "cp.async.bulk.global.shared::cta.bulk_group"
# r1 and r2 are the tile and the mbarrier of the other block of a pair.
PEER = """xor.b32 r0, rank, 1;  mapa.shared::cluster.u32 r1, at, r0;
  mov.u32 r2, bar;  mapa.shared::cluster.u32 r2, r2, r0;"""


def test_load():
    for load in LOAD, CLUSTER_LOAD, f"{LOAD}.relaxed.gpu.b128":
        _, tiles = run(f"{load} [tile+32], [data+16], 96, [bar]; {wait_for(96)}", DATA, [TILE0])
        assert tiles == [patched(TILE0, 32, DATA[16:112])]


def test_load_ends_at_the_wait():
    body = f"""{LOAD} [tile], [data], 16, [bar];  ld.shared.u32 r0, [tile];
      {wait_for(16)}  st.shared.u32 [tile+16], r0;"""
    assert run(body, DATA, [TILE0])[1][0][:20] == DATA[:16] + TILE0[:4]


def test_ignored_bytes_need_not_exist():
    body = f"{LOAD}.ignore_oob [tile], [data], 32, 3, 5, [bar]; {wait_for(32)}"
    assert run(body, DATA[:27])[1][0][3:27] == DATA[3:27]
    fails("out-of-bounds global read", body, DATA[:26])


def test_multicast():
    for suffix in "", "::32b":
        body = f"""@first {CLUSTER_LOAD}.multicast::cluster{suffix} [tile], [data], 64, [bar], 10;
          and.b32 r0, rank, 1;  mul.lo.u32 r0, r0, 64;  {wait_for("r0")}"""
        want = [patched(tile, 0, DATA[:64] * (rank % 2)) for rank, tile in enumerate(TILES)]
        assert run(body, DATA, TILES)[1] == want


def test_copy_between_blocks():
    body = f"""{PEER} cp.async.bulk.shared::cluster.shared::cta.{SIGNALS} [r1+64], [tile], 48, [r2];
      {wait_for(48)}"""
    want = [patched(TILES[rank], 64, TILES[1 - rank][:48]) for rank in range(2)]
    assert run(body, DATA, TILES[:2])[1] == want


def test_store():
    for store in STORE, f"multimem.{STORE}":
        body = f"{store} [data+16], [tile+32], 64; {COMMIT_AND_WAIT}"
        assert run(body, DATA, [TILE0])[0] == patched(DATA, 16, TILE0[32:96])


def test_byte_mask():
    mask = 0xC0F5
    body = f"{STORE}.cp_mask [data], [tile], 48, {mask}; {COMMIT_AND_WAIT}"
    want = bytes((TILE0 if i < 48 and mask >> i % 16 & 1 else DATA)[i] for i in range(len(DATA)))
    assert run(body, DATA, [TILE0])[0] == want


def test_groups_end_as_late_as_they_may():
    """After the wait, the kernel notes what has arrived, and clears both sources."""

    def check(wait, arrived, read):
        body = f"""{STORE} [data], [tile], 16;  cp.async.bulk.commit_group;
          {STORE} [data+16], [tile+16], 16;  cp.async.bulk.commit_group;
          cp.async.bulk.wait_group{wait};
          ld.u8 r0, [data];  ld.u8 r1, [data+16];  st.v2.u8 [data+32], {{r0, r1}};
          st.shared.u8 [tile], 0;  st.shared.u8 [tile+16], 0;"""
        data, _ = run(body, bytes(48), [b"\1" * TILE])
        assert ([data[32], data[33]], [data[0], data[16]]) == (arrived, read), wait

    check(" 0", [1, 1], [1, 1])
    check(" 1", [1, 0], [1, 0])
    check(" 2", [0, 0], [0, 0])
    check(".read 0", [0, 0], [1, 1])
    check(".read 1", [0, 0], [1, 0])


def test_device_wide_fence_ends_stores_that_have_read():
    def arrives(wait, fence):
        body = f"""{STORE} [data], [tile], 16;  cp.async.bulk.commit_group;  {wait}  {fence};
          ld.u8 r0, [data];  st.u8 [data+16], r0;"""
        return run(body, bytes(32), [b"\1" * TILE])[0][16]

    wait = "cp.async.bulk.wait_group.read 0;"
    assert arrives(wait, "membar.gl") and arrives(wait, "fence.acq_rel.sys")
    assert not arrives(wait, "fence.acq_rel.cta") and not arrives("", "membar.gl")


def test_validity_reports():
    """Notes the report of each of two phases, and whether the first conditional one has ended."""
    load = f"{LOAD}.mbarrier::report::validity::per_element::ff"
    body = "mbarrier.inval.shared.b64 [bar];  mbarrier.init.layout::v1.shared.b64 [bar], 1;"
    for phase in range(2):
        body += f"""{load} [tile], [data+{16 * phase}], 16, [bar];
          mbarrier.arrive.expect_tx.shared.b64 _, [bar], 16;
          wait{phase}:
          mbarrier.try_wait.parity.phase_type::primary.shared.b64 p|first, [bar], {phase};
          @!p bra wait{phase};
          mbarrier.test_wait.parity.phase_type::conditional.shared.b64 p, [bar], 0;
          selp.u32 r0, 1, 0, first;  selp.u32 r1, 1, 0, p;
          st.v2.u8 [data+{32 + 2 * phase}], {{r0, r1}};"""
    assert list(run(body, patched(bytes(36), 9, b"\xff"))[0][32:]) == [1, 0, 0, 1]
    assert list(run(body, patched(bytes(36), 31, b"\xff"))[0][32:]) == [0, 1, 1, 1]
    fails("needs an mbarrier with '.layout::v1'", f"{load} [tile], [data], 16, [bar];")


REDUCTIONS = [
    ("add.u32", "I", operator.add, [1, 2, 3, 4], [10, 20, 30, 40]),
    ("add.u64", "Q", operator.add, [2**32 - 1, 5], [1, 2**40]),
    ("min.s32", "i", min, [-1, 2, 3, -4], [1, -2, 4, -3]),
    ("max.u32", "I", max, [2**31, 2, 3, 4], [1, 3, 2, 4]),
    ("inc.u32", "I", lambda a, b: 0 if a >= b else a + 1, [0, 4, 5, 9], [5] * 4),
    ("dec.u32", "I", lambda a, b: b if a == 0 or a > b else a - 1, [0, 4, 5, 9], [5] * 4),
    ("xor.b32", "I", operator.xor, [1, 2, 3, 4], [7] * 4),
]
GLOBAL_REDUCTIONS = [
    ("add.f32", "f", operator.add, [1.5, 2**-140, 3, 4], [2, 2**-140, -3, 0.25]),
    ("add.f64", "d", operator.add, [0.1, 2], [0.2, 3]),
    ("add.noftz.f16", "e", operator.add, [1, 2**-24] * 4, [0.5, 2**-24] * 4),
    ("max.f16", "e", max, [1, -2] * 4, [0.5, -1] * 4),
    ("min.s64", "q", min, [-1, 2**40], [1, -(2**40)]),
]


def pack(code, values):
    return struct.pack(f"<{len(values)}{code}", *values)


def test_reductions():
    for reduction in REDUCTIONS + GLOBAL_REDUCTIONS:
        name, code, function, old, operands = reduction
        want = pack(code, list(map(function, old, operands)))
        tile = patched(bytes(TILE), 0, pack(code, operands) + pack(code, old))
        body = f"cp.reduce.async.bulk.global.shared::cta.bulk_group.{name} [data], [tile], 16;"
        assert run(body + COMMIT_AND_WAIT, pack(code, old), [tile])[0] == want, name
        if reduction in REDUCTIONS:
            body = f"""{PEER} cp.reduce.async.bulk.shared::cluster.shared::cta.{SIGNALS}.{name}
              [r1+16], [tile], 16, [r2]; {wait_for(16)}"""
            assert run(body, tiles=[tile] * 2)[1] == [patched(tile, 16, want)] * 2, name


def test_async_stores_and_reductions():
    body = f"""{PEER} mov.u32 r3, 7;  mov.u64 d2, 8;  mov.u64 d3, 9;  mov.b128 q, {{d2, d3}};
      st.async.shared::cluster.{SIGNALS}.v2.b32 [r1], {{rank, r3}}, [r2];
      red.async.relaxed.cluster.shared::cluster.{SIGNALS}.add.u32 [r1+8], 5, [r2];
      st.async.shared::cluster.{SIGNALS}.b128 [r1+16], q, [r2];
      mov.u32 r3, 0;  {wait_for(28)}"""
    _, tiles = run(body, tiles=[b"\1\0\0\0" * (TILE // 4)] * 2)
    for rank, tile in enumerate(tiles):
        assert struct.unpack_from("<4I2Q", tile) == (1 - rank, 7, 6, 1, 8, 9)

    body = """st.async.release.gpu.global.u16 [data], 513;
      red.async.release.gpu.global.add.u32 [data+4], 2;
      multimem.st.async.release.gpu.global.u32 [data+8], 3;
      multimem.red.async.release.gpu.global.add.u32 [data+12], 4;"""
    assert run(body, pack("I", [65536, 1, 1, 1]))[0] == pack("I", [66049, 3, 3, 5])


def test_st_bulk():
    body = "st.bulk.shared::cta [at+8], 40, 0;"
    assert run(body, tiles=[TILE0])[1] == [patched(TILE0, 8, bytes(40))]


def test_multimem():
    body = """multimem.ld_reduce.add.v2.f32 {r0, r1}, [data];
      multimem.st.v2.f32 [data+8], {r1, r0};
      multimem.red.add.f32 [data], r1;  multimem.ld_reduce.min.u32 r0, [data];
      multimem.st.relaxed.sys.u32 [data+4], r0;"""
    assert run(body, pack("f", [1, 2, 0, 0]))[0] == pack("f", [3, 3, 2, 1])
    fails("must be in global memory", "cvta.shared.u64 d0, tile; multimem.st.u32 [d0], 1;")


def test_faults():
    fails("size is 24, but must be", f"mov.u32 r0, 24; {STORE} [data], [tile], r0;")
    fails("size is 24", "mov.u32 r0, 24; cp.async.bulk.prefetch.L2.global [data], r0;")
    fails("size is 12, but", "mov.u32 r0, 12; st.bulk.shared::cta [at], r0, 0;")
    fails("size is 65536, but the block has", f"{STORE} [data], [tile], 65536;")
    fails("dstMem is 0x408, but must be", f"{LOAD} [tile+8], [data], 16, [bar];")
    fails("srcMem is 0x", f"{LOAD} [tile], [data+4], 16, [bar];")
    fails("out-of-bounds global write of 32 bytes", f"{STORE} [data], [tile], 32;", bytes(16))
    multicast = f"{CLUSTER_LOAD}.multicast::cluster [tile], [data], 16, [bar], 4;"
    fails("ctaMask is 0x4, but the cluster has 2", multicast, blocks=2)
    fails(
        "but the mbarrier in that of", f"{PEER} {CLUSTER_LOAD} [r1], [data], 16, [bar];", blocks=2
    )
    fails("only '.shared::cluster' reaches", f"{PEER} {LOAD} [r1], [data], 16, [r2];", blocks=2)
    fails("deadlock", f"{LOAD} [tile], [data], 16, [bar]; {wait_for(32)}")


for name, test in list(globals().items()):
    if name.startswith("test_"):
        test()
