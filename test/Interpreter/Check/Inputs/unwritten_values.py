"""Unwritten values in registers, arithmetic, memory and calls."""

from twins import twins

RESULT, BRANCH = "reaches a result", "reaches a branch"

# Each use, and each origin.
twins(
    RESULT + r".*store by block \(1,0,0\), thread \(5,0,0\).*shared variable 'tile'",
    """setp.ne.u32 p, t, <<99 ~ 5>>; @p st.shared.b32 [own], t;
    ld.shared.b32 a, [own]; //!
    st.b32 [out], a; //!""",
)
twins(
    BRANCH + ".*the register 'a'",
    """<<~ @first>> mov.b32 a, 1;
    setp.eq.u32 p, a, 12345; //!
    @p bra end; //!
    end:""",
)
twins(
    "reaches an address.*local variable 'indices'",
    """.local .b32 indices[2]; st.local.b32 [indices], 0;
    ld.local.b32 a, [indices<<~+4>>]; //!
    add.u32 a, a, own; st.shared.b32 [a], 1; //!""",
)
twins(
    BRANCH + ".*'malloc'",
    """call (x), malloc, (8); st.b32 [x], 0;
    ld.b32 a, [x<<~+4>>]; //!
    setp.lt.s32 p, a, 0; @p st.b32 [out], 1; //!""",
)
twins(
    "reaches printed text",
    """.local .b32 arguments; <<st.local.b32 [arguments], t; ~>>
    cvta.global.u64 x, format; cvta.local.u64 y, arguments;
    call (a), vprintf, (x, y); //!""",
)
twins(
    RESULT,
    """<<st.shared.b32 [own], 0; ~>>
    atom.shared.add.u32 a, [own], 1; //!
    ld.shared.b32 a, [own]; red.add.u32 [out], a; //!""",
)

# The low half of `a` is written. Each of these drops the high half, or fails to.
for statements in [
    "and.b32 b, a, <<0xffff ~ 0x1ffff>>;",
    "or.b32 b, a, <<0xffff0000 ~ 0x7fff0000>>;",
    "shl.b32 b, a, <<16 ~ 15>>;",
    "shf.l.wrap.b32 b, t, a, <<16 ~ 15>>;",
    "bfe.u32 b, a, 8, <<8 ~ 9>>;",
    "bfi.b32 b, t, a, 16, <<16 ~ 15>>;",
    "prmt.b32 b, a, t, <<0x4510 ~ 0x4520>>;",
    "lop3.b32 b, a, t, t, <<0x88 ~ 0x96>>;",
    "mov.b32 {h0, h1}, a; cvt.u32.u16 b, <<h0 ~ h1>>;",
    "mov.b64 x, {t, a}; shr.u64 x, x, <<16 ~ 17>>; cvt.u32.u64 b, x;",
    "add.u32 b, a, 77; and.b32 b, b, <<0xffff ~ 0x80000000>>;",
    "mul.lo.u32 b, a, <<0 ~ 3>>;",
    "add.f16x2 b, a, a; mov.b32 {h0, h1}, b; cvt.f32.f16 b, <<h0 ~ h1>>;",
    "mov.b32 c, a; sub.u32 b, <<t, t ~ a, c>>;",
    "setp.lt.u32 p, t, <<32 ~ 31>>; selp.b32 b, t, a, p;",
    "setp.lt.u32 p, t, <<32 ~ 31>>; mov.b32 b, a; @p mov.b32 b, t;",
    "setp.eq.u32 p, a, <<0x5555ffff ~ 0x55550007>>; selp.b32 b, 1, 2, p;",
    "setp.gt.f32 p, a, 1.0; setp.gt.and.u32 p, t, <<31 ~ 30>>, p; mov.b32 b, 0; @p mov.b32 b, 1;",
    "max.f32 b, <<t ~ a>>, 0f42c80000;",
    "st.shared.b32 [own], a; ld.shared.s8 b, [own+<<1 ~ 2>>];",
    "st.shared.b32 [own], a; atom.shared.and.b32 b, [own], <<7 ~ -7>>; ld.shared.b32 b, [own];",
    "selp.b32 b, t, a, first; shfl.sync.idx.b32 b, b, <<0 ~ 1>>, 31, -1;",
    "setp.lt.or.s32 p, a, 0, first; vote.sync.<<any~all>>.pred p, p, -1; selp.b32 b, 1, 0, p;",
    "setp.lt.and.s32 p, a, 0, first; vote.sync.ballot.b32 b, p, -1; and.b32 b, b, <<-2 ~ 1>>;",
    "selp.b32 b, <<t ~ a>>, t, first; redux.sync.add.u32 b, b, -1;",
]:
    twins(
        RESULT,
        f"""st.shared.b16 [own], 7; ld.shared.b32 a, [own]; //!
        {statements}
        add.u32 c, b, 1; st.b32 [out], c;""",
    )

# Padding may be copied, but not computed with.
for statements in [
    "ld.shared.v4.b32 {a, b, c, d}, [own]; <<~ add.u32 d, d, 1;>> st.v4.b32 [out], {a, b, c, d};",
    "ld.shared.b32 a, [own+12]; st.b32 [out+<<12 ~ 8>>], a;",
    "ld.shared.b8 a, [own+15]; <<~ neg.s32 a, a;>> st.b8 [out+2], a;",
]:
    twins(RESULT, f"st.shared.b64 [own], 1; st.shared.b32 [own+8], 2;\n{statements} //!")

# Calls pass taint in registers and in parameters, and a new frame is unwritten.
twins(
    RESULT,
    """call (b), second, (<<a, t ~ t, a>>); //!
    st.b32 [out], b; //!""",
    functions=".func (.reg .b32 r) second(.reg .b32 a, .reg .b32 b) { mov.b32 r, b; }",
)
twins(
    RESULT,
    """.param .align 4 .b8 pair[8]; .param .b32 result; st.param.b32 [pair<<+4~>>], t;
    call (result), second, (pair); //!
    ld.param.b32 b, [result]; st.b32 [out], b; //!""",
    functions=""".func (.param .b32 r) second(.param .align 4 .b8 pair[8]) {
        .reg .b32 v; ld.param.b32 v, [pair+4]; st.param.b32 [r], v; }""",
)
twins(
    RESULT,
    "call (b), stale, (1); call (b), stale, (<<1 ~ 0>>); st.b32 [out], b;",
    functions=""".func (.reg .b32 r) stale(.reg .b32 writes) {
        .local .b32 v; .reg .pred p; setp.ne.u32 p, writes, 0; @p st.local.b32 [v], 1;
        ld.local.b32 r, [v]; //!
    }""",
)

# A lane that is outside the mask, or has exited.
for leave, mask in [("", 0xFFFFF), ("@!p exit;", -1)]:
    twins(
        "absent lane reaches a result",
        f"""setp.lt.u32 p, t, 20; {leave}
        @p shfl.sync.down.b32 a, t, 4, 31, {mask}; //!
        setp.lt.u32 q, t, <<16 ~ 17>>; @q st.b32 [out], a; //!""",
    )
