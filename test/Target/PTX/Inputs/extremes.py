"""Checks that huge and deeply nested input is cheap, or is refused by name."""

import subprocess

HEADER = ".version 8.0\n.target sm_80\n"


def opt(text, *flags):
    command = ["ptx-opt", "--import-ptx", "--emit=ptx", *flags]
    return subprocess.run(command, input=HEADER + text, capture_output=True, text=True)


def kernel(body, name="k"):
    return f".entry {name}()\n{{\n.reg .b32 a;\n{body}\n}}\n"


for text in [
    kernel(".reg .b32 %r<2000000000>;\nmov.b32 %r1999999999, 1;"),
    ".global .b8 huge[1000000000000] = {1};\n",
    kernel("{" * 1000 + "}" * 1000),
    kernel("".join(f"L{n}: bra L{n + 1};\n" for n in range(50000)) + "L50000: ret;"),
]:
    assert opt(text).stdout == HEADER + text

many = 100000
for text, limit in [
    (kernel("mov.b32 a, " + "(" * many + "1" + ")" * many + ";"), "at most 256 deep"),
    (kernel("mov.b32 a, " + "-" * many + "1;"), "at most 256 deep"),
    (kernel("mov.b32 a, " + "1?1:" * many + "1;"), "at most 256 deep"),
    (kernel("{" * many + "}" * many), "at most 1024 deep"),
    (kernel("mov" + ".b32" * many + " a, a;"), "at most 32 modifiers"),
    (".global .b8 x[1] = " + "{" * many + "}" * many + ";", "at most 64 deep"),
    (".global .b8 x<2000000000>;", "from 1 to 65536"),
]:
    done = opt(text)
    assert done.returncode == 1 and limit in done.stderr, done.stderr[:300]

# Output and diagnostics do not depend on the number of threads.
valid = "".join(kernel(f"mov.b32 a, {n};", f"k{n}") for n in range(300))
assert opt(valid).stdout == opt(valid, "--mlir-disable-threading").stdout == HEADER + valid
invalid = "".join(kernel(f"mov.b32 b{n}, 1;", f"k{n}") + ".global x;\n" for n in range(300))
report = opt(invalid).stderr
assert report == opt(invalid, "--mlir-disable-threading").stderr
assert report.count("error:") == 21 and "'b9'" in report and "'b10'" not in report, report
assert "too many errors" in report
