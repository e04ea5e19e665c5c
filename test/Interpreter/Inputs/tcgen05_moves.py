import numpy as np
from numpy.testing import assert_array_equal
from operands import Shared, layout, random, registers, words
from tensor_memory import VERSION, make_cells, run_on_cells, run_on_tensor_core

# For four repetitions, the offsets of the threads and of their registers, in rows of 512 cells.
SHAPES = {
    "32x32b": (((32,), (512,)), ((4,), (1,))),
    "16x32bx2": (((16, 2), (512, 0)), ((4,), (1,))),
    "16x64b": (((2, 2, 8), (4096, 1, 512)), ((4,), (2,))),
    "16x128b": (((4, 8), (1, 512)), ((2, 4), (4096, 4))),
    "16x256b": (((4, 8), (2, 512)), ((2, 2, 4), (1, 4096, 8))),
}


def check_transfers(shape, packed, lane):
    """Loads from column 3 into columns 100 and on, and stores columns 200 and on at 300."""
    threads, values = SHAPES[shape]
    lanes, columns = np.divmod(layout(*threads)[:, None] + layout(*values), 512)
    count = lanes.shape[1]
    lanes = (32 * np.arange(4)[:, None, None] + lane + lanes).reshape(128, count)
    columns = np.tile(columns, (4, 1)) * (2 if packed else 1)
    split = ""
    if shape == "16x32bx2":
        split = ", 20"
        columns += np.arange(128)[:, None] // 16 % 2 * 20

    cells = make_cells()
    before, expected = cells[0], cells[0].copy()
    loaded, stored = before[lanes, 3 + columns], before[:, 200 : 200 + count]
    if packed:
        loaded = loaded & 0xFFFF | before[lanes, 4 + columns] << 16
        expected[lanes, 301 + columns] = stored >> 16
    expected[:, 100 : 100 + count] = loaded
    expected[lanes, 300 + columns] = stored & 0xFFFF if packed else stored
    pack, unpack = (".pack::16b", ".unpack::16b") if packed else ("", "")
    statements = f"""add.u32 at, own, {lane << 16};
        tcgen05.ld.sync.aligned.{shape}.x4{pack}.b32 {registers(0, count)}, [at+3]{split};
        tcgen05.st.sync.aligned.32x32b.x{count}.b32 [own+100], {registers(0, count)};
        tcgen05.st.sync.aligned.{shape}.x4{unpack}.b32 [at+300]{split}, {registers(200, count)};
        tcgen05.wait::st.sync.aligned;"""
    assert_array_equal(run_on_cells(statements, [Shared()], cells)[0], expected, shape)


for shape in SHAPES:
    check_transfers(shape, False, 0)
    check_transfers(shape, True, 0 if shape == "32x32b" else 16)

# Without its wait, a store has not happened.
cells = make_cells()
unawaited = "tcgen05.st.sync.aligned.32x32b.x1.b32 [own], {r1};"
reread = "tcgen05.ld.sync.aligned.32x32b.x1.b32 {r0}, [own]; tcgen05.wait::st.sync.aligned;"
saved = "tcgen05.st.sync.aligned.32x32b.x1.b32 [own+1], {r0}; tcgen05.wait::st.sync.aligned;"
found = run_on_cells(unawaited + reread + saved, [Shared()], cells)
assert_array_equal(found[0, :, :2], cells[0, :, 1::-1])


def check_reduction(modifiers, kind, reduce):
    values = (random.standard_normal((128, 8)) * 1000).astype(np.int32).astype(kind)
    if kind == np.float32:
        values[::3, 2] = np.nan
    cells = make_cells()
    cells[0, :, :8] = values.view(np.uint32)
    statements = f"""tcgen05.ld.red.sync.aligned.32x32b.x8.{modifiers} {registers(0, 8)}, i, [own];
        tcgen05.st.sync.aligned.32x32b.x8.b32 [own+8], {registers(0, 8)};
        tcgen05.st.sync.aligned.32x32b.x1.b32 [own+16], {{i}};
        tcgen05.wait::st.sync.aligned;"""
    found = run_on_cells(statements, [Shared()], cells, "sm_103a")[0].view(kind)
    assert_array_equal(found[:, 8:16], values)
    assert_array_equal(found[:, 16], reduce(values, 1), modifiers)


check_reduction("min.s32", np.int32, np.min)
check_reduction("max.u32", np.uint32, np.max)
check_reduction("max.f32", np.float32, np.nanmax)
check_reduction("min.abs.NaN.f32", np.float32, lambda values, axis: abs(values).min(axis))


def check_compression(modifiers, rank, reduce=None):
    values = random.standard_normal((128, 64)).astype(np.float32)
    cells = make_cells()
    cells[0, :, :64] = values.view(np.uint32)
    name = f"tcgen05.ld{'.red' if reduce else ''}.spcompress.sync.aligned.32x32b.x64"
    results = registers(0, 2), registers(2, 32), *(["r34"] if reduce else [])
    statements = f"""{name}.{modifiers}.f32.b2 {", ".join(results)}, [own];
        tcgen05.st.sync.aligned.32x32b.x64.b32 [own], {registers(0, 64)};
        tcgen05.wait::st.sync.aligned;"""
    found = run_on_cells(statements, [Shared()], cells, "sm_107a")[0]
    groups = values.reshape(128, 16, 4)
    indices = np.sort(np.argsort(rank(groups))[..., 2:])
    assert_array_equal(found[:, :2], words(indices.reshape(128, 32), 2))
    kept = np.take_along_axis(groups, indices, 2).reshape(128, 32)
    assert_array_equal(found.view(np.float32)[:, 2:34], kept)
    if reduce:
        assert_array_equal(found.view(np.float32)[:, 34], reduce(values))


check_compression("min.sp::2:4", np.negative)
check_compression("max.sp::2:4.abs", abs, lambda values: abs(values).max(1))


def check_copy(shape, lanes, swizzle=0, width=8, blocks=1):
    """`lanes` has a row for each row of the source, with the lanes that get it."""
    rows, size = len(lanes), 32 if "256" in shape else 16
    cells, images = make_cells(blocks), [Shared() for _ in range(blocks)]
    expected = cells.copy()
    for image, memory in zip(images, expected, strict=True):
        codes = random.integers(0, 2**width, (rows, size))
        descriptor = image.add(codes, width, swizzle, room=8) | VERSION
        memory.view(np.uint8)[lanes, 32 : 32 + size] = codes[:, None] << (2 if width == 4 else 0)
    packing = {8: "", 6: ".b8x16.b6x16_p32", 4: ".b8x16.b4x16_p64"}[width]
    statements = f"""add.u64 a, origin, {descriptor};
        tcgen05.cp.cta_group::{blocks}.{shape}{packing} [base+8], a;"""
    assert_array_equal(run_on_tensor_core(statements, images, cells), expected, shape)


ALL = np.arange(128)[:, None]
for swizzle in 0, 32, 64, 128:
    check_copy("128x256b", ALL, swizzle)
check_copy("128x128b", ALL, width=6)
check_copy("128x256b", ALL, 128, width=4, blocks=2)
check_copy("64x128b.warpx2::02_13", ALL[:64] + [0, 64])
check_copy("64x128b.warpx2::01_23", layout((32, 2), (1, 64))[:, None] + [0, 32])
check_copy("32x128b.warpx4", ALL[:32] + [0, 32, 64, 96])
check_copy("4x256b", ALL[::32])

for blocks in 1, 2:
    cells = make_cells(blocks)
    shift = f"tcgen05.shift.cta_group::{blocks}.down [base+16];"
    found = run_on_tensor_core(shift, [Shared()] * blocks, cells)
    quarters = cells.reshape(-1, 32, 512)
    quarters[:, :31, 16:24] = quarters[:, 1:, 16:24].copy()
    assert_array_equal(found, cells)

# One thread's copy comes before the shift of another that has synchronized with it.
cells, image = make_cells(), Shared()
codes = random.integers(0, 256, (128, 32))
statements = f"""add.u64 a, origin, {image.add(codes, 8) | VERSION};
    @first tcgen05.cp.cta_group::1.128x256b [base], a;
    tcgen05.fence::before_thread_sync; bar.sync 0; tcgen05.fence::after_thread_sync;
    setp.eq.u32 p, t, 64;
    @p tcgen05.shift.cta_group::1.down [base];
    @p tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [done];
    wait: mbarrier.try_wait.parity.shared.b64 p, [done], 0;
    @!p bra wait;"""
assert_array_equal(
    run_on_cells(statements, [image], cells)[0].view(np.uint8)[:31, :32], codes[1:32]
)
