"""Makes functions of many blocks in shapes that could take quadratic time, and compares runs."""

import subprocess
import sys
from pathlib import Path

BLOCKS = 50_000
scratch = Path(sys.argv[1])
scratch.mkdir(parents=True, exist_ok=True)


def diamonds():
    """A loop around a chain, in which each link has a register of its own."""
    yield "top:"
    for i in range(BLOCKS // 3):
        yield f"setp.lt.s32 p, x, 0; @p bra a{i}; add.u32 r{i}, x, {i}; bra b{i};"
        yield f"a{i}: not.b32 r{i}, x; b{i}: mad.lo.u32 x, r{i}, 77, x;"
    yield "add.u32 n, n, 1; setp.lt.u32 p, n, 2; @p bra top;"


def ladder():
    """Each block may leave for the same exit."""
    for i in range(BLOCKS):
        yield f"mad.lo.u32 x, x, 5, {i}; setp.eq.u32 p, x, 3; @p bra done;"
    yield "done:"


def nest():
    for i in range(BLOCKS // 2):
        yield f"l{i}: add.u32 x, x, {i};"
    for i in reversed(range(BLOCKS // 2)):
        yield f"setp.eq.u32 p, x, 3; @p bra l{i};"


def survivors():
    """Each link may write a register that lives to the end."""
    for i in range(BLOCKS // 2):
        yield f"add.u32 r{i}, x, 1; setp.eq.u32 p, x, {i}; @p bra s{i}; not.b32 r{i}, r{i}; s{i}:"
    for i in range(BLOCKS // 2):
        yield f"add.u32 x, x, r{i};"


def table():
    labels = ", ".join(f"c{i}" for i in range(BLOCKS))
    yield f"cases: .branchtargets {labels}; add.u32 n, x, {BLOCKS // 2}; brx.idx n, cases;"
    for i in range(BLOCKS):
        yield f"c{i}: add.u32 x, x, {i}; bra done;"
    yield "done:"


def result(file):
    data = scratch / "data"
    data.write_bytes(bytes(4))
    subprocess.run(["ptx-run", file, f"--arg=buf:{data}:{data}"], check=True)
    return data.read_bytes()


for shape in (diamonds, ladder, nest, survivors, table):
    before, after = scratch / "before.ptx", scratch / "after.ptx"
    body = "\n".join(shape())
    before.write_text(f""".version 8.0 .target sm_80 .address_size 64
.entry k(.param .u64 out) {{ .reg .b32 x, n, r<{BLOCKS}>; .reg .b64 a; .reg .pred p;
mov.u32 x, %ntid.x; mov.u32 n, 0;
{body}
ld.param.u64 a, [out]; st.u32 [a], x; }}""")
    subprocess.run(["ptx-opt", before, "--ptx-to-ssa", "--emit=ptx", "-o", after], check=True)
    assert after.read_text().count("mov.") == 2, f"{shape.__name__} has needless copies"
    # The interpreter itself is slow to load such a nest.
    if shape is not nest:
        assert result(after) == result(before) != bytes(4), shape.__name__
