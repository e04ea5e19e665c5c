"""Unwritten values in asynchronous copies and matrix instructions."""

from twins import twins, with_tensor_memory

RESULT = "reaches a result"
ZERO = "st.shared.v4.b32 [own], {0, 0, 0, 0};"
USE = "add.u32 a, a, 1; st.b32 [out], a; //!"

# A copy fills with zeros what it does not read.
twins(
    RESULT,
    f"""call (x), malloc, (16); st.b64 [x], 0; cvta.to.global.u64 x, x;
    cp.async.ca.shared.global [own], [x], 16, <<8 ~ 12>>; //!
    cp.async.wait_all; ld.shared.b32 a, [own+8];
    {USE}""",
)
twins(
    "reaches an address",
    """cp.async.ca.shared.global [own], [x], 16, <<0 ~ 4>>; //!
    cp.async.wait_all;""",
)
twins(
    RESULT,
    f"""setp.lt.u32 p, t, <<32 ~ 31>>; @p {ZERO} fence.proxy.async; bar.sync 0;
    @first cp.async.bulk.global.shared::cta.bulk_group [base], [tile], 512; //!
    cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;""",
)

# Row 5 is unwritten. Without `.trans` one quad holds it, and with it one lane of each quad.
SKIP_ROW = f"setp.ne.u32 p, t, 5; @p {ZERO} bar.sync 0;"
for modifier, reader in [("", "shr.u32 b, t, 2"), (".trans", "and.b32 b, t, 3; add.u32 b, b, 3")]:
    twins(
        RESULT,
        f"""{SKIP_ROW} ldmatrix.sync.aligned.m8n8.x1{modifier}.shared.b16 {{a}}, [own]; //!
        {reader}; setp.eq.u32 p, b, <<5 ~ 4>>; @p exit;
        {USE}""",
    )
twins(
    RESULT,
    f"""setp.ne.u32 p, t, 9; @p mov.b32 b, 0;
    stmatrix.sync.aligned.m8n8.x1.shared.b16 [own], {{b}}; //!
    bar.sync 0; ld.shared.b32 a, [tile+<<32 ~ 36>>];
    {USE}""",
)
twins(
    RESULT,
    f"""{SKIP_ROW}
    wmma.load.a.sync.aligned.row.m16n16k16.shared.s8 {{r0, r1}}, [tile], 16; //!
    mov.b32 a, <<r1 ~ r0>>;
    {USE}""",
)

# The lower eight rows of A are unwritten, and so are those of D.
twins(
    RESULT,
    f"""mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {{r0, r1, r2, r3}}, //!
        {{t, b}}, {{t}}, {{t, t, t, t}};
    mov.b32 a, <<r1 ~ r2>>;
    {USE}""",
)

DESCRIBE = "mov.b32 b, tile; shr.u32 b, b, 4; mov.b64 x, {b, 8}; or.b64 x, x, 0x80000;"
WGMMA = "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {r0, r1, r2, r3}"
WAIT = "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
for fill, operands, result in [
    (ZERO, "x, x, <<0 ~ 1>>, 1, 1, 0, 0", "r0"),
    (f"<<{ZERO} ~>>", "x, x, 0, 1, 1, 0, 0", "r0"),
    (ZERO, "{t, c, t, t}, x, 0, 1, 1, 0", "<<r1 ~ r2>>"),
]:
    twins(
        RESULT,
        f"""{fill} fence.proxy.async; bar.sync 0; {DESCRIBE} wgmma.fence.sync.aligned;
        {WGMMA}, {operands}; //!
        {WAIT} mov.b32 a, {result};
        {USE}""",
        block=128,
    )

with_tensor_memory(
    RESULT + ".*unwritten tmem",
    f"""tcgen05.st.sync.aligned.32x32b.x2.b32 [c], {{t, t}}; tcgen05.wait::st.sync.aligned;
    tcgen05.ld.sync.aligned.32x32b.x4.b32 {{r0, r1, r2, r3}}, [c]; //!
    tcgen05.wait::ld.sync.aligned; mov.b32 a, <<r1 ~ r2>>;
    {USE}""",
)
# The descriptor is that of 64 by 8 singles from halves.
with_tensor_memory(
    RESULT,
    f"""{ZERO} fence.proxy.async; bar.sync 0; {DESCRIBE} or.b64 x, x, 0x400000000000;
    setp.ne.u32 p, 0, <<0 ~ 1>>;
    @first tcgen05.mma.cta_group::1.kind::f16 [d], x, x, 0x4020010, p; //!
    @first tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [done];
    wait: mbarrier.try_wait.parity.shared.b64 p, [done], 0; @!p bra wait;
    tcgen05.ld.sync.aligned.16x64b.x1.b32 {{a}}, [c]; tcgen05.wait::ld.sync.aligned;
    {USE}""",
)
