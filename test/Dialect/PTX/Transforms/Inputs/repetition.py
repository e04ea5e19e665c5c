"""Repeats loads, calls and addresses, and compares runs with sums computed here."""

import subprocess
import sys
from pathlib import Path

scratch = Path(sys.argv[1])
scratch.mkdir(parents=True, exist_ok=True)
before, after, data = scratch / "before.ptx", scratch / "after.ptx", scratch / "data"


def transform(top, body, flags, expected):
    """The buffer starts as 5, and ends as the register `a`."""
    before.write_text(
        f".version 8.0 .target sm_80 .address_size 64\n{top}\n"
        ".visible .entry k(.param .u64 out) { .reg .b32 a, b; .reg .b64 o, p;\n"
        f"ld.param.u64 o, [out]; mov.u32 a, %tid.x;\n{body} st.global.u32 [o], a; }}"
    )
    subprocess.run(["ptx-opt", before, *flags.split(), "-o", after], check=True)
    data.write_bytes((5).to_bytes(4, "little"))
    subprocess.run(["ptx-run", after, f"--arg=buf:{data}:{data}"], check=True)
    assert int.from_bytes(data.read_bytes(), "little") == expected, flags
    return after.read_text()


loads = "ld.global.u32 b, [o]; add.u32 a, a, b;\n" * 100
body = loads + "st.global.u32 [o], 7;" + loads
text = transform("", body, "--ptx-to-ssa --cse --emit=ptx", 100 * 5 + 100 * 7)
assert text.count("ld.global") == 2

INLINE = "--ptx-to-ssa --inline --emit=ptx"
callee = ".func (.reg .b32 y) f(.reg .b32 x) { add.u32 y, x, 3; }"
text = transform(callee, "call (a), f, (a);\n" * 1000, INLINE, 3000)
assert "call" not in text and ":" not in text

# A weak function cannot be inlined, wherever it stands in the chain.
chain = callee.replace(" f(", " f0(") + "".join(
    f"\n{'.weak ' if i == 20 else ''}.func (.reg .b32 y) f{i}(.reg .b32 x) "
    f"{{ .reg .b32 t; add.u32 t, x, {i}; call (y), f{i - 1}, (t); add.u32 y, y, 1; }}"
    for i in range(1, 301)
)
text = transform(chain, "call (a), f300, (a);", INLINE, 3 + sum(range(1, 301)) + 300)
assert text.count("call") == 1 and text.count(".func") == 1

COUNT = 5000
table = ",".join(f"generic(s)+{i % 251}" if i % 7 else "0" for i in range(COUNT))
top = f".global .b8 s[251] = {{{','.join(map(str, range(251)))}}};"
top += f".global .u64 g[] = {{{table}}};"
probes = [1, 64, 65, 4097, COUNT - 1]
body = "".join(f"ld.global.u64 p, [g+{8 * i}]; ld.u8 b, [p]; add.u32 a, a, b;" for i in probes)
transform(top, body, "--emit=nvptx", sum(i % 251 for i in probes))
