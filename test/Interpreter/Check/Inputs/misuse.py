"""Overruns, divergent barriers, and registers that are used before their wait."""

from twins import twins, with_tensor_memory

# Each gives `a` an address in `tile`, or one just behind it.
for statements in [
    "add.u32 a, own, <<3584 ~ 3600>>;",
    "mov.b32 a, tile+<<4092 ~ 4096>>;",
    "mov.b32 a, next; selp.b32 a, a, own, first; add.u32 a, a, <<0 ~ -4>>;",
    "add.u32 a, own, <<3584 ~ 3700>>; and.b32 a, a, -128; xor.b32 a, a, 16;",
    "cvta.shared.u64 x, tile; add.u64 x, x, <<4092 ~ 4096>>;"
    "cvta.to.shared.u64 x, x; cvt.u32.u64 a, x;",
    # The distance between two arrays leads from one to the other.
    "mov.b32 a, next; mov.b32 b, tile; sub.u32 c, a, b; add.u32 a, b, <<c ~ 4096>>;",
]:
    twins(r"outside the shared variable .*\[overrun\]", f"{statements}\nst.shared.b32 [a], t; //!")
twins(
    "byte -4 of the shared variable 'next', which is byte 4092 of the shared variable 'tile'",
    "ld.shared.b32 a, [next<<~+-4>>]; //!",
)
twins(
    r"write of 16 bytes.*'tile'",
    """cp.async.ca.shared.global [own+<<3584 ~ 3600>>], [base], 16; //!
    mov.b32 own, next; cp.async.wait_all;""",
)
twins(
    "outside the local variable 'low' of 8 bytes",
    """.local .b32 low[2], high[2]; cvta.local.u64 x, low; st.local.b32 [high], 0;
    .param .b64 pointer; st.param.b64 [pointer], x; call put, (pointer);""",
    functions=""".func put(.param .b64 pointer) { .reg .b64 p; ld.param.b64 p, [pointer];
        st.b32 [p+<<4 ~ 8>>], 0; //!
    }""",
)

for barrier in ["bar.sync 0", "barrier.sync.aligned 0"]:
    twins(
        "different aligned instructions",
        f"""@first bra other;
        <<barrier.sync 0 ~ {barrier}>>; //!
        bra end; other:
        <<barrier.sync 0 ~ {barrier}>>; //!
        end:""",
    )
twins(
    "different aligned instructions",
    """@first barrier.cluster.arrive<<~.aligned>>; //!
    @!first barrier.cluster.arrive<<~.aligned>>; //!
    barrier.cluster.wait.aligned;""",
)
# Threads may return before a barrier, but not go round it.
for limit, wait in [(16, "bar.sync 0"), (32, "bar.sync 0"), (16, "bar.warp.sync -1")]:
    twins(
        "skip a barrier or collective",
        f"""st.b32 [out], 1; setp.ge.u32 p, t, {limit}; @p bra <<end ~ after>>;
        {wait}; //!
        after: st.b32 [out], 2; //!
        end:""",
        block=64,
    )

SETUP = """st.shared.v4.b32 [own], {0, 0, 0, 0}; fence.proxy.async; bar.sync 0;
    mov.b32 b, tile; shr.u32 b, b, 4; mov.b64 x, {b, 8}; mov.b32 a, 0; wgmma.fence.sync.aligned;"""
COMMIT = "wgmma.commit_group.sync.aligned;"
WAIT = "wgmma.wait_group.sync.aligned"


def product(first):
    sums = ", ".join(f"r{first + i}" for i in range(4))
    shape = "m64n8k16.f32.f16.f16"
    return f"wgmma.mma_async.sync.aligned.{shape} {{{sums}}}, {{a, a, a, a}}, x, 0, 1, 1, 0;"


for verb, statements in [
    ("read", f"{COMMIT} <<{WAIT} 0; ~>> st.b32 [out], r0;"),
    ("read", f"<<{COMMIT} ~>> {WAIT} 0; st.b32 [out], r0;"),
    ("read", f"{COMMIT} {product(4)} {COMMIT} {WAIT} <<1 ~ 2>>; st.b32 [out], r0;"),
    ("read", f"{COMMIT} mov.b32 c, r0; <<{WAIT} 0; ~>> add.u32 d, c, 1;"),
    ("overwritten", f"{COMMIT} <<{WAIT} 0; ~>> mov.b32 r3, 0;"),
    ("overwritten", f"{COMMIT} add.u32 <<b ~ a>>, a, 1; add.u64 x, x, 1;"),
]:
    twins(
        rf"error: a register is {verb} .*\[async-register\]",
        f"{SETUP} {product(0)}\n{product(0)} //!\n{statements} //!\n{COMMIT} {WAIT} 0;",
        block=128,
    )

STORE = "mov.b32 a, 1; tcgen05.st.sync.aligned.32x32b.x1.b32 [c], {a};"
with_tensor_memory(
    r"warning: a register is overwritten .*wait::st",
    f"""{STORE} //!
    tcgen05.wait::<<st~ld>>.sync.aligned; mov.b32 a, 2; //!
    tcgen05.wait::st.sync.aligned;""",
)
with_tensor_memory(
    r"warning: a register is read .*wait::ld",
    f"""{STORE} tcgen05.wait::st.sync.aligned;
    tcgen05.ld.sync.aligned.32x32b.x1.b32 {{b}}, [c]; //!
    tcgen05.wait::<<ld~st>>.sync.aligned; st.b32 [out], b; //!""",
)
