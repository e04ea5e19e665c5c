"""Prints the PTX in the `gpu.binary` on the standard input."""

import re
import sys

(escaped,) = re.findall(r'assembly = "([^"]*)"', sys.stdin.read())
print(re.sub(r"\\([0-9A-F]{2})", lambda code: chr(int(code[1], 16)), escaped))
