"""Checks that huge and deeply nested input is cheap, or is refused by name.

Each run has 4 GiB of address space. One that took quadratic time would not end.
"""

import resource
import subprocess
import tempfile

HEADER = ".version 8.0\n.target sm_80\n"


def run(text, *flags, address_space=4 << 30):
    return subprocess.run(
        ["ptx-opt", *flags],
        input=text,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (address_space, address_space)),
    )


def opt(text, *flags, **limits):
    return run(HEADER + text, "--import-ptx", "--emit=ptx", *flags, **limits)


def kernel(body, name="k"):
    return f".entry {name}()\n{{\n.reg .b32 a;\n{body}\n}}\n"


def check_refused(done, cause):
    assert done.returncode == 1 and cause in done.stderr, done.stderr[:300]
    assert len(done.stderr) < 100_000, done.stderr[:300]


many = 100000
for text in [
    kernel(".reg .b32 %r<2000000000>;\nmov.b32 %r1999999999, 1;"),
    kernel(".reg .b32 %r<4294967295>;\nmov.b32 %r4294967294, %r0;"),
    ".global .b8 huge[1000000000000] = {1};\n",
    kernel("{" * 1024 + "}" * 1024),
    kernel("mov.b32 a, " + "(" * 256 + "1" + ")" * 256 + ";"),
    kernel("mov.b32 a, " + "1+" * many + "1;"),
    kernel("".join(f"L{n}: bra L{n + 1};\n" for n in range(many)) + f"L{many}: ret;"),
    kernel("{ .reg .b32 a; mov.b32 a, 1; }\n" * many),
    kernel("ret;", name="k" * many * 10),
]:
    assert opt(text).stdout == HEADER + text, text[:100]

long_name = "n" * many * 10
for text, limit in [
    (kernel("mov.b32 a, " + "(" * many + "1" + ")" * many + ";"), "at most 256 deep"),
    (kernel("mov.b32 a, " + "-" * many + "1;"), "at most 256 deep"),
    (kernel("mov.b32 a, " + "1?1:" * many + "1;"), "at most 256 deep"),
    (kernel("{" * many + "}" * many), "at most 1024 deep"),
    (kernel("mov" + ".b32" * many + " a, a;"), "at most 32 modifiers"),
    (kernel(".reg .b32 %r<4294967296>;"), "fewer than 2^32 registers"),
    (".global .b8 x[1] = " + "{" * many + "}" * many + ";", "at most 64 deep"),
    (".global .b8 x" + "[1]" * many + ";", "at most 64 dimensions"),
    (".global .b8 x<2000000000>;", "at most 65536 members"),
    (f".global .b8 {long_name}<65536>;", "at most 256 characters"),
    (kernel("L0: T: .branchtargets L<65536>, L<65536>;"), "at most 65536 members"),
    (kernel("L: T: .branchtargets L" + ", L" * many + ";" + "brx.idx a, T;" * many), "262144"),
    ("".join(kernel("T: .branchtargets L<65536>;", f"k{n}") for n in range(9999)), "no label"),
    (kernel("".join(f".local .b8 v{n}_<65536>;" for n in range(999))), "at most 262144"),
    (kernel(f".reg .b32 {long_name}; mov.b32 a, {long_name}x;"), "is not declared"),
    ("".join(kernel("mov.b32 a, b;", f"k{n}") for n in range(30000)), "too many errors"),
]:
    check_refused(opt(text), limit)

with tempfile.NamedTemporaryFile(suffix=".ptx") as sparse:
    sparse.truncate((2 << 30) + 1)
    check_refused(run("", sparse.name), "at most 2 GiB")

endless = kernel(".reg .b32 r<2>;" + "add.s32 a, r0, r1;" * 2_000_000)
check_refused(opt(endless, "--mlir-disable-threading", address_space=300 << 20), "out of memory")

# MLIR text, whose parser recurses.
for nested in ["module {" * many, "module attributes {a.b = " + "[" * many]:
    for flags in [[], ["--emit=none"]]:
        check_refused(run(nested, *flags), "brackets can be nested at most 512 deep")
assert run("module {" * 512 + "}" * 512).returncode == 0
assert run('module attributes {a.b = "' + "{" * many + '"} {} // ' + "(" * many).returncode == 0

# Output and diagnostics do not depend on the number of threads.
valid = "".join(kernel(f"mov.b32 a, {n};", f"k{n}") for n in range(300))
assert opt(valid).stdout == opt(valid, "--mlir-disable-threading").stdout == HEADER + valid
invalid = "".join(kernel(f"mov.b32 b{n}, 1;", f"k{n}") + ".global x;\n" for n in range(300))
report = opt(invalid).stderr
assert report == opt(invalid, "--mlir-disable-threading").stderr
assert report.count("error:") == 21 and "'b9'" in report and "'b10'" not in report, report
assert "too many errors" in report
