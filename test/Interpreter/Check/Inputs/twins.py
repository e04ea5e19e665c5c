"""Runs a kernel under --check without its bug and with it."""

import re
import subprocess
import sys

KINDS = "unwritten,absent-lane,overrun,divergence,async-register,tcgen05-register"
START = """.version 8.8
.target {target}
.address_size 64
.extern .func (.param .b32 n) vprintf(.param .b64 f, .param .b64 a);
.extern .func (.param .b64 p) malloc(.param .b64 n);
.global .b8 format[3] = {{37, 100, 0}};
{functions}
.entry k(.param .u64 data) {{
  .reg .b32 t, own, a, b, c, d, r<8>; .reg .b16 h<2>; .reg .b64 base, out, x, y;
  .reg .pred p, q, first;
  .shared .align 128 .b8 tile[4096]; .shared .align 16 .b8 next[256]; .shared .b64 done;
  ld.param.u64 base, [data]; mov.b32 t, %tid.x; mad.wide.u32 out, t, 16, base;
  setp.eq.u32 first, t, 0; mov.b32 own, tile; mad.lo.u32 own, t, 16, own;
  mov.b32 r7, next;
"""


def run(text, block):
    with open(sys.argv[1], "w") as file:
        file.write(text)
    flags = [f"--check-kinds={KINDS}", f"--block={block}", "--grid=2", "--arg=zeros:8192"]
    return subprocess.run(["ptx-run", sys.argv[1], *flags], capture_output=True, text=True)


def twins(expected, body, block=32, target="sm_90a", functions=""):
    """`<<right ~ wrong>>` marks the bug, and `//!` each line that the report names."""
    text = START.format(target=target, functions=functions) + body + "\n}\n"
    choice = re.compile("<<(.*?)~(.*?)>>")
    right = run(choice.sub(r"\1", text), block)
    assert right.returncode == 0 and "0 errors and 0 warnings" in right.stderr, body + right.stderr
    wrong = run(choice.sub(r"\2", text), block)
    assert re.search(expected, wrong.stderr, re.DOTALL), body + wrong.stderr
    assert wrong.returncode == ("warning:" not in wrong.stderr), body + wrong.stderr
    marked = {n for n, line in enumerate(text.splitlines(), 1) if line.endswith("//!")}
    named = {int(n) for n in re.findall(r"\.ptx:(\d+)", wrong.stderr)}
    assert marked and marked <= named, body + wrong.stderr


def with_tensor_memory(expected, body):
    """`c` is the address of the warp's first lane."""
    start = """setp.lt.u32 q, t, 32; @first mbarrier.init.shared.b64 [done], 1;
        @q tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [next], 32;
        bar.sync 0; ld.shared.b32 d, [next]; and.b32 c, t, 96; mad.lo.u32 c, c, 65536, d;
        """
    end = "\nbar.sync 0; @q tcgen05.dealloc.cta_group::1.sync.aligned.b32 d, 32;"
    twins(expected, start + body + end, block=128, target="sm_100a")
