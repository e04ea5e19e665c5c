"""Passes a message through a flag in many ways, and predicts which ones race."""

import itertools
import re
import subprocess
import sys

SCOPES = ["cta", "cluster", "gpu"]
NONE = -1

# Each way to signal or to wait, with the scope at which it releases or acquires.
SIGNALS = [
    ("st.relaxed.gpu.b32 [p+4], 1;", NONE),
    ("st.relaxed.gpu.b32 [p+4], 1; fence.acq_rel.gpu;", NONE),
    ("fence.acquire.gpu; st.relaxed.gpu.b32 [p+4], 1;", NONE),
    ("membar.gl; st.volatile.b32 [p+4], 1;", 2),
    ("red.release.gpu.add.u32 [p+4], 1;", 2),
    ("st.release.gpu.b32 [p+4], 0; st.relaxed.gpu.b32 [p+4], 1;", 2),
    *((f"fence.release.{s}; st.relaxed.gpu.b32 [p+4], 1;", n) for n, s in enumerate(SCOPES)),
    *((f"st.release.{s}.b32 [p+4], 1;", n) for n, s in enumerate(SCOPES)),
]
WAITS = [
    ("ld.relaxed.gpu.b32 v, [p+4];", "", NONE),
    ("ld.relaxed.gpu.b32 v, [p+4];", "fence.release.gpu;", NONE),
    ("atom.acquire.gpu.or.b32 v, [p+4], 0;", "", 2),
    *(("ld.relaxed.gpu.b32 v, [p+4];", f"fence.sc.{s};", n) for n, s in enumerate(SCOPES)),
    *((f"ld.acquire.{s}.b32 v, [p+4];", "", n) for n, s in enumerate(SCOPES)),
]

START = """.version 8.7
.target sm_90
.address_size 64
.entry k(.param .u64 data) {
  .reg .b32 t, b, v; .reg .b64 p, q; .reg .pred is;
  ld.param.u64 p, [data];
  mov.b32 t, %tid.x; mov.b32 b, %ctaid.x; mad.lo.u32 t, b, 64, t;
"""


def racing_bytes(body, blocks=4, warnings=0):
    """Runs blocks of two warps, in clusters of two."""
    with open(sys.argv[1], "w") as file:
        file.write(START + body + "}\n")
    flags = f"--check --grid={blocks} --cluster=2 --block=64 --arg=zeros:8192".split()
    done = subprocess.run(["ptx-run", sys.argv[1], *flags], capture_output=True, text=True)
    found = {int(byte) for byte in re.findall(r"location: byte (\d+)", done.stderr)}
    assert f" {warnings} warning" in done.stderr and done.returncode == (len(found) > warnings), (
        done.stderr
    )
    return found


def only(thread, label, code):
    return f"setp.ne.u32 is, t, {thread}; @is bra {label};\n{code}\n{label}:\n"


def spin(label, poll, value=1):
    return f"{label}: {poll} setp.lt.u32 is, v, {value}; @is bra {label};\n"


def message(signal, poll, after, reader):
    return only(0, "sent", f"st.b32 [p], 5;\n{signal}") + only(
        reader, "read", spin("poll", poll) + f"{after}\nld.b32 v, [p];"
    )


# Each way meets a partner that is strong enough, at each distance.
pairings = [(signal, WAITS[-1]) for signal in SIGNALS] + [(SIGNALS[-1], wait) for wait in WAITS]
for distance, reader in enumerate([32, 64, 128]):
    for (signal, released), (poll, after, acquired) in pairings:
        races = 0 in racing_bytes(message(signal, poll, after, reader))
        assert races == (min(released, acquired) < distance), (signal, poll, after, distance)

# An atomic of a third thread continues a release sequence, and a store ends it.
for relay, races in [
    ("red.relaxed.gpu.add.u32 [p+4], 1;", False),
    ("st.relaxed.gpu.b32 [p+4], 2;", True),
]:
    body = only(0, "sent", "st.b32 [p], 5; st.release.gpu.b32 [p+4], 1;")
    body += only(128, "passed", spin("relay", "ld.relaxed.gpu.b32 v, [p+4];") + relay)
    body += only(256, "read", spin("poll", "ld.acquire.gpu.b32 v, [p+4];", 2) + "ld.b32 v, [p];")
    assert racing_bytes(body, 6) == ({0} if races else set()), relay

# The last of many blocks reads what all have written, and resets their counter.
for fence, races in [("fence.acq_rel.gpu;", False), ("", True)]:
    body = f"""
      mad.wide.u32 q, b, 4, p; mov.b32 v, %tid.x; setp.eq.u32 is, v, 33;
      @is st.b32 [q+4], 7;
      bar.sync 0;
      setp.ne.u32 is, v, 0; @is exit;
      {fence} atom.add.u32 v, [p], 1;
      setp.ne.u32 is, v, 1999; @is exit;
      fence.acq_rel.gpu; st.b32 [p], 0;
    sum: mad.wide.u32 q, v, 4, p; ld.b32 t, [q+4];
      sub.u32 v, v, 1; setp.ge.s32 is, v, 0; @is bra sum;
    """
    assert bool(racing_bytes(body, 2000)) == races, fence

# All threads fence, and one signals or polls for them across a barrier.
for before, after in itertools.product(["membar.gl;", "membar.cta;"], repeat=2):
    body = only(33, "written", "st.b32 [p], 5;") + f"{before} bar.sync 0;\n"
    body += only(0, "sent", "st.relaxed.gpu.b32 [p+4], 1;")
    body += only(128, "heard", spin("poll", "ld.relaxed.gpu.b32 v, [p+4];"))
    body += f"bar.sync 0; {after}\n" + only(161, "read", "ld.b32 v, [p];")
    assert bool(racing_bytes(body)) == ("cta" in before + after), (before, after)

# A store that waits for a relaxed flag cannot reach a load before the flag: a warning.
body = only(0, "sent", "ld.b32 v, [p]; st.relaxed.gpu.b32 [p+4], 1;")
body += only(128, "stored", spin("poll", "ld.relaxed.gpu.b32 v, [p+4];") + "st.b32 [p], 5;")
assert racing_bytes(body, warnings=1) == {0}

# So is a store of what the memory holds already.
for value, warnings in (0, 1), (5, 0):
    body = only(0, "stored", f"st.b32 [p], {value};") + only(128, "read", "ld.b32 v, [p];")
    assert racing_bytes(body, warnings=warnings) == {0}

# Atomics race if the scope of one leaves out the other.
for scope, races in [("gpu", False), ("cluster", True)]:
    assert bool(racing_bytes(f"red.relaxed.{scope}.add.u32 [p], 1;")) == races, scope
