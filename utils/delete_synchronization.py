#!/usr/bin/env python3
"""Deletes each barrier, wait and fence of a program's PTX in turn, and says what --check finds.

Example: utils/delete_synchronization.py --chip=sm_90a ./matmul
"""

import argparse
import hashlib
import json
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

SYNCHRONIZATION = re.compile(
    r"(?<![\w.$%])(?:@!?[\w%$]+\s+)?(?P<name>"
    r"(?:bar(?:rier)?(?:\.cta|\.warp)?\.sync|barrier\.cluster\.wait|fence\.|membar\."
    r"|cp\.async\.(?:bulk\.)?wait_|wgmma\.(?:wait_group|fence)|tcgen05\.(?:wait|fence)"
    r"|mbarrier\.(?:try|test)_wait)[\w.:]*)\s*(?P<first>[\w%$]*)[^;]*;"
)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def find_statements(text: str) -> list[re.Match[str]]:
    return list(SYNCHRONIZATION.finditer(re.sub(r"//.*", lambda m: " " * len(m[0]), text)))


def delete(text: str, statement: re.Match[str]) -> str:
    """A wait on an mbarrier gives a predicate, which then says that the phase is complete."""
    rest = f"setp.eq.u32 {statement['first']}, 0, 0;" if "mbarrier." in statement["name"] else ""
    return text[: statement.start()] + rest + text[statement.end() :]


def rewrite(folder: Path, module: Path) -> None:
    """Serves as the --rewrite of ptx-exec: keeps each module, and gives its changed text."""
    text = module.read_text()
    (folder / f"{digest(text)}.ptx").write_text(text)
    changed = folder / f"{digest(text)}.changed"
    sys.stdout.write(changed.read_text() if changed.exists() else text)


class Runner:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.findings = folder / "findings.json"
        helper = shlex.join([sys.executable, "-S", __file__, "--rewrite", str(folder)])
        flags = f"--chip={options.chip}", f"--rewrite={helper}", f"--check-json={self.findings}"
        self.command = [options.ptx_exec, *flags, "--max-steps=20000000", *options.program]

    def run(self) -> tuple[subprocess.CompletedProcess[str], Counter[tuple[str, str]]]:
        done = subprocess.run(self.command, capture_output=True, text=True, check=False)
        findings = json.loads(self.findings.read_text())["findings"]
        return done, Counter((finding["severity"], finding["kind"]) for finding in findings)


def judge(done: subprocess.CompletedProcess[str], new: Counter[tuple[str, str]]) -> tuple[str, str]:
    if new:
        return min(new)[0], ", ".join(kind for _, kind in sorted(new))
    if fault := re.search(r"block \(.*?\), thread \(.*?\): (.{0,60})", done.stderr):
        return "fault", fault[1]
    return ("wrong result" if done.returncode else "silent"), ""


def try_deletions(options: argparse.Namespace, folder: Path) -> Iterator[str]:
    runner = Runner(options, folder)
    done, known = runner.run()
    if done.returncode != 0:
        raise SystemExit(f"the unchanged program fails:\n{done.stderr}")
    for module in sorted(folder.glob("*.ptx")):
        text, changed = module.read_text(), module.with_suffix(".changed")
        if options.keep:
            (options.keep / f"{module.stem[:8]}.ptx").write_text(text)
        for statement in find_statements(text)[:: options.every]:
            changed.write_text(delete(text, statement))
            done, found = runner.run()
            outcome, detail = judge(done, found - known)
            line = text.count("\n", 0, statement.start()) + 1
            print(f"{module.stem[:8]}.ptx:{line}", statement["name"], outcome, detail, sep="\t")
            yield outcome
        changed.unlink(missing_ok=True)


def main() -> None:
    if sys.argv[1:2] == ["--rewrite"]:
        return rewrite(*map(Path, sys.argv[2:]))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ptx-exec", default=Path(__file__).parents[1] / "build/bin/ptx-exec")
    parser.add_argument("--chip", default="sm_90a")
    parser.add_argument("--every", type=int, default=1, help="try only every Nth statement")
    parser.add_argument("--keep", type=Path, help="a folder for the PTX that the lines refer to")
    parser.add_argument("program", nargs=argparse.REMAINDER, help="with its arguments")
    options = parser.parse_args()
    if not options.program or options.every < 1:
        parser.error("name the program; --every must be at least 1")
    with tempfile.TemporaryDirectory() as folder:
        outcomes = Counter(try_deletions(options, Path(folder)))
    print(", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))


if __name__ == "__main__":
    main()
