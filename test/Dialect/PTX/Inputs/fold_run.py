"""Folds instructions of every shape of operands, and compares with running them."""

import random
import re
import subprocess
import sys
from pathlib import Path

# Sources are h0-h1, r0-r3, d0-d2 and p0-p1. Results are H, R, D, P and Q.
STATEMENTS = """
add.sat.s32 R, r0, r1; sub.u16 H, h0, h1+3; mul.hi.s64 D, d0, d1; mad.wide.s16 R, h0, h1, r0
mul24.hi.u32 R, r0, r1; sad.s32 R, r0, r1, r2; abs.s16 H, h0; neg.s64 D, d0
min.s16x2 R, r0, r1; max.relu.s32 R, r0, r1; div.s32 R, r0, 7; rem.u64 D, d0, 1000
popc.b64 R, d0; clz.b32 R, r0; bfind.shiftamt.s64 R, d0; brev.b32 R, r0; fns.b32 R, r0, 3, -2
bfe.s32 R, r0, 5, 9; bfi.b64 D, d0, d1, 60, 9; szext.wrap.s32 R, r0, r1; bmsk.clamp.b32 R, r0, r1
dp4a.s32.u32 R, r0, r1, r2; dp2a.hi.u32.s32 R, r0, r1, r2; prmt.b32 R, r0, r1, r2
lop3.b32 R, r0, r1, r2, 0x96; lop3.or.b32 R|P, r0, r1, r2, 0x80, p0; cnot.b16 H, h0
shl.b16 H, h0, r0; shr.s64 D, d0, r0; shf.l.wrap.b32 R, r0, r1, r2; xor.pred P, p0, !p1
setp.lt.xor.s32 P|Q, r0, r1, !p0; setp.hs.u64 _|Q, d0, d1; set.ne.u32.s16 R, h0, h1
selp.b64 D, d0, d1, p0; slct.u16.s32 H, h0, h1, r0; cvt.sat.s8.s32 R, r0; cvt.u64.s16 D, r0
cvt.pack.sat.u8.s32.b32 R, r0, r1, r2
mov.b64 D, {r0, r1}; mov.b64 {H, _, _, _}, d0; mov.b32 {_, H}, r0; @!p0 add.u32 R, r0, r1
add.cc.u64 D, d0, d1 & addc.u32 R, r0, 0; sub.cc.u32 R, r0, r1 & subc.u64 D, d0, d1
mad.hi.cc.s32 R, r0, r1, r2 & @p0 madc.lo.cc.u32 R, r1, r2, r3 & addc.u64 D, 0, 0
"""
SOURCES = {"h": (16, 2), "r": (32, 4), "d": (64, 3)}
RECORD = """st.u64 [at], D; st.u32 [at+8], R; st.u16 [at+12], H;
selp.u16 H, 1, 0, P; st.u8 [at+14], H; selp.u16 H, 1, 0, Q; st.u8 [at+15], H; add.u64 at, at, 16;"""

generator = random.Random(1)
statements = re.split(r"; |\n", STATEMENTS.strip()) * 8
lines = [
    ".version 8.2\n.target sm_90\n.address_size 64\n.entry k(.param .u64 out) {",
    ".reg .b16 h<2>, H; .reg .b32 r<4>, R; .reg .b64 d<3>, D, at; .reg .pred p<2>, P, Q;",
    "ld.param.u64 at, [out]; mov.b32 R, 0; mov.b64 D, 0; mov.pred P, 0; mov.pred Q, 0;",
]
for statement in statements:
    for stem, (width, count) in SOURCES.items():
        for index in range(count):
            choices = [0, 1, 13, -1, 2 ** (width - 1), generator.getrandbits(width)]
            lines.append(f"mov.b{width} {stem}{index}, {generator.choice(choices)};")
    lines += [f"mov.pred p{index}, {generator.getrandbits(1)};" for index in range(2)]
    lines += ["mov.b16 H, 0;", statement.replace(" &", ";") + ";", RECORD]
source = Path(sys.argv[1] + ".ptx")
source.write_text("\n".join([*lines, "}"]))


def run(file):
    return subprocess.check_output(["ptx-run", file, f"--arg=zeros:{16 * len(statements)}:-"])


expected = run(source)
for passes in (["--canonicalize"], ["--sccp"]):
    folded = Path(sys.argv[1] + ".folded.ptx")
    flags = ["--ptx-to-ssa", *passes, "--emit=ptx", "--keep-layout=false", "-o", folded]
    subprocess.check_call(["ptx-opt", source, *flags])
    left = set(re.findall(r"^\t(?:@\S+ )?([a-z]\S*)", folded.read_text(), flags=re.M))
    left = {name for name in left if not name.startswith(("ld.", "st.", "add.u64"))}
    assert not left, (passes, left)
    found = run(folded)
    for index, statement in enumerate(statements):
        at = slice(16 * index, 16 * index + 16)
        assert found[at] == expected[at], (passes, statement, found[at], expected[at])
