"""Checks files as editors and other tools save them."""

import subprocess
import sys
from pathlib import Path

clean = Path(sys.argv[1]).read_bytes()


def opt(text, *flags):
    return subprocess.run(["ptx-opt", "--import-ptx", *flags], input=text, capture_output=True)


expected = opt(clean).stdout
assert b"ptx.kernel" in expected
for text, warning in [
    (clean.replace(b"\n", b"\r\n"), b""),
    (clean.replace(b"\n", b"\r\n", 9), b""),
    (clean.rstrip(), b""),
    (clean + b"// \xff\x00\xfe `_| no newline", b""),
    (b"\xef\xbb\xbf" + clean, b"1:1: warning: ptxas does not accept a byte order mark"),
    (clean + b"\0", b"warning: ptxas does not accept a NUL byte"),
]:
    done = opt(text)
    assert done.stdout == expected, done.stderr
    assert warning in done.stderr and bool(warning) == bool(done.stderr), done.stderr
    assert opt(text, "--emit=ptx").stdout == text

for text, cause in [
    (b"", b"is empty"),
    (clean.decode().encode("utf-16"), b"UTF-16"),
    (clean.decode().encode("utf-16-le"), b"UTF-16"),
    (clean.replace(b"\n", b"\r"), b"carriage returns"),
    (b"\x7fELF\x02\x01\x01", b"cubin"),
    (b"\x50\xed\x55\xba\x01\x00", b"fat binary"),
    (b"; ModuleID = 'm'\n", b"LLVM IR"),
    (expected, b"is MLIR"),
]:
    done = opt(text)
    assert done.returncode == 1 and cause in done.stderr, done.stderr
