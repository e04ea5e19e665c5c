"""Checks that each file of a folder fails first on the line marked `// error here`."""

import re
import subprocess
import sys
from pathlib import Path

files = sorted(Path(sys.argv[1]).glob("*.ptx"))
assert files
for file in files:
    lines = file.read_text("latin-1").split("\n")
    marked = [number for number, line in enumerate(lines, 1) if "// error here" in line]
    done = subprocess.run(["ptx-opt", file, "--emit=none"], capture_output=True)
    found = re.search(rb":(\d+):\d+: error: .*\n.*\n", done.stderr)
    assert done.returncode == 1 and found and int(found[1]) in marked, (file, done.stderr)
