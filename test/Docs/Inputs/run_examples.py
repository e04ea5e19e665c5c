"""Runs the examples in the README and in docs/, and checks their links.

A `console` block holds commands after `$ `, each with its output, where a line `...` stands for any
lines. `mlir` and `ptx` blocks must be valid, and `tablegen` blocks must fit into the ISA table. The
tutorial's patterns must be those of its example.
"""

import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

root, scratch = map(Path, sys.argv[1:])
shutil.rmtree(scratch, ignore_errors=True)
shutil.copytree(root / "examples", scratch / "examples")


def run(command, stdin=""):
    return subprocess.run(
        ["bash", "-c", command],
        cwd=scratch,
        input=stdin,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )


def check_console(block):
    for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.M)[1:]:
        command, *lines = step.splitlines()
        pattern = "".join("(.*\n)*" if line == "..." else re.escape(line) + "\n" for line in lines)
        output = run(command).stdout
        assert re.fullmatch(pattern, output), f"{command}\n{output}"


def check_input(command, text):
    done = run(command, text)
    assert done.returncode == 0, f"{text}\n{done.stdout}"


def check_quoted(block):
    files = (root / "examples/downstream/rewrites").iterdir()
    assert any(block in file.read_text() for file in files), f"not in the example:\n{block}"


def find_anchors(page):
    """The anchors of the headings, as GitHub makes them: a repeated one gets a number."""
    text = re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.M | re.S)
    headings = re.findall(r"^#+ (.*)", text, flags=re.M)
    counts = Counter(re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings)
    return {f"{name}-{i}" if i else name for name, count in counts.items() for i in range(count)}


def check_links(page, text):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", text):
        target = page.parent / path if path else page
        assert target.exists(), f"{page}: no {path}"
        assert not anchor or anchor in find_anchors(target), f"{page}: no {path}#{anchor}"


checks = {
    "console": check_console,
    "mlir": lambda block: check_input("ptx-opt", block),
    "ptx": lambda block: check_input("ptx-opt --import-ptx", block),
    "tablegen": lambda block: check_input(
        f"ptx-tblgen -gen-tables -I '{root}/include' -o /dev/null",
        'include "ptx/ISA/ISA.td"\n' + block,
    ),
}

seen = set()
for page in [root / "README.md", *sorted((root / "docs").rglob("*.md"))]:
    text = page.read_text()
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```$", text, flags=re.M | re.S):
        if language in checks:
            checks[language](block)
            seen.add(language)
        elif page.name == "tutorial.md" and language in {"cpp", "drr", "pdll"}:
            check_quoted(block)
    check_links(page, text)
assert seen >= {"console", "mlir", "tablegen"}
