"""Checks files as editors and other tools save them."""

import gzip
import subprocess
import sys
import tempfile
from pathlib import Path

clean = Path(sys.argv[1]).read_bytes()


def run(text, *flags):
    return subprocess.run(["ptx-opt", *flags], input=text, capture_output=True)


def opt(text, *flags):
    return run(text, "--import-ptx", *flags)


expected = opt(clean).stdout
assert b"ptx.kernel" in expected
for text, warning in [
    (clean.replace(b"\n", b"\r\n"), b""),
    (clean.replace(b"\n", b"\r\n", 9), b""),
    (clean.replace(b";\n", b";\r"), b""),
    (clean.replace(b"\n", b"\r"), b"1:1: warning: the lines end in carriage returns alone"),
    (clean + b"// a\r.global .b8 x;\n", b"5: warning: this comment goes on to the next line feed"),
    (clean.rstrip(), b""),
    (clean + b"// \xff\x00\xfe `_| no newline", b""),
    (b"\xef\xbb\xbf" + clean, b"1:1: warning: ptxas does not accept a byte order mark"),
    (clean + b"\0", b"warning: ptxas does not accept a NUL byte"),
]:
    done = opt(text)
    assert done.stdout == expected, done.stderr
    assert warning in done.stderr and bool(warning) == bool(done.stderr), done.stderr
    assert opt(text, "--emit=ptx").stdout == text
    assert run(opt(text, "--keep-layout").stdout, "--emit=ptx").stdout == text

# An error has the same line and caret whatever ends the lines.
broken = clean.replace(b"fma.rn", b"fma")
for newline in [b"\r\n", b"\r"]:
    assert opt(broken.replace(b"\n", newline)).stderr.endswith(opt(broken).stderr)

with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "mes données, (v2).PTX")
    path.write_bytes(clean)
    assert run(b"", path).stdout == expected
    path.write_bytes(broken)
    assert run(b"", path).stderr.startswith(bytes(path) + b":46:2: error")

foreign = [
    (clean.decode().encode("utf-16"), b"UTF-16"),
    (clean.decode().encode("utf-16-le"), b"UTF-16"),
    (b"\x7fELF\x02\x01\x01", b"cubin"),
    (b"\x50\xed\x55\xba\x01\x00", b"fat binary"),
    (b"; ModuleID = 'm'\n", b"LLVM IR"),
    (b"define void @f() {}", b"LLVM IR"),
    (gzip.compress(clean), b"compressed"),
]
not_ptx = [
    (b"", b"is empty"),
    (b"// to do\n", b"only comments"),
    (expected, b"is MLIR"),
    (opt(clean, "--mlir-print-op-generic").stdout, b"is MLIR"),
    (opt(clean, "--mlir-print-debuginfo").stdout, b"is MLIR"),
    (opt(clean, "--emit-bytecode").stdout, b"is MLIR bytecode"),
]
not_mlir = [(clean, b"is PTX"), (b"\xef\xbb\xbf" + clean, b"is PTX")]
for read, cases in [(opt, foreign + not_ptx), (run, foreign + not_mlir)]:
    for text, cause in cases:
        done = read(text)
        assert done.returncode == 1 and cause in done.stderr, done.stderr

# Text after a carriage return in a comment stays a comment, also in a file of one line.
edited = rb"""ptx.module version "8.0" target "sm_80"
    attributes {ptx.layout = "_ _ _|// \0D.global .b8 smuggled;"} {}"""
written = run(edited, "--emit=ptx").stdout
reread = opt(written).stdout
assert b"smuggled" in written and b"ptx.module" in reread and b"smuggled" not in reread, written
