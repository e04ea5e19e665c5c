#!/usr/bin/env python3
"""Deletes each barrier, wait and fence from a program's PTX in turn, and counts what --check says.

The program must pass as it is, and load the same modules in each run.
"""

import argparse
import os
import re
import shlex
import signal
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from inputs import ROOT
from run import print_table

STATEMENT = re.compile(
    r"""(?<![\w.$])(?P<name>
        (?:bar|barrier)(?:\.cta|\.warp)?\.sync | barrier\.cluster\.wait
        | mbarrier\.(?:try|test)_wait | cp\.async(?:\.bulk)?\.wait_(?:group|all)
        | wgmma\.(?:wait_group|fence) | tcgen05\.(?:wait|fence) | fence\.\w+ | membar
    )[\w.:]*\s*(?P<first>[^,;]*)[^;]*;""",
    re.VERBOSE,
)
COMMENT = re.compile(r"(?<!\S)//.*")
FINDING = re.compile(r"^\S+: (error|warning): (.*?)(?: \[([\w-]+)\])?$")
OUTCOMES = ["error", "fault", "warning", "silent", "not run"]


@dataclass
class Site:
    module: Path
    statement: re.Match[str]

    def replace(self, by: str) -> str:
        text = self.statement.string
        return text[: self.statement.start()] + by + text[self.statement.end() :]

    def delete(self) -> str:
        """Leaves a statement in its place, for the guard. A test of an mbarrier passes at once."""
        if self.statement["name"].startswith("mbarrier"):
            return self.replace(f"setp.eq.u32 {self.statement['first']}, 0, 0;")
        return self.replace("pmevent 0;")

    def __str__(self) -> str:
        line = self.statement.string.count("\n", 0, self.statement.start()) + 1
        return f"{self.module.name}:{line}: {' '.join(self.statement[0].split())}"


class Program:
    def __init__(self, command: list[str], folder: Path) -> None:
        self.command = command
        self.folder = folder

    def run(self, script: str, *flags: str) -> Iterator[tuple[str, str]]:
        """Yields the severity and kind of each report. `script` rewrites the module in `$0`."""
        rewrite = f"--rewrite=sh -c {shlex.quote(script)}"
        with subprocess.Popen(
            [self.command[0], rewrite, *flags, *self.command[1:]],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env=os.environ | {"FOLDER": str(self.folder)},
            text=True,
            start_new_session=True,
        ) as process:
            assert process.stderr
            try:
                for found in filter(None, map(FINDING.match, process.stderr)):
                    severity, message, kind = found.groups()
                    yield (severity, kind) if kind else ("fault", message)
            except GeneratorExit:
                os.killpg(process.pid, signal.SIGKILL)
                raise
        if process.returncode != 0:
            yield "silent", "a wrong result"

    def run_changed(self, site: Site, text: str, *flags: str) -> Iterator[tuple[str, str]]:
        (self.folder / "changed").write_text(text)
        same = f'cmp -s "$0" "$FOLDER/{site.module.name}"'
        return self.run(f'if {same}; then cat "$FOLDER/changed"; else cat "$0"; fi', *flags)

    def find_sites(self) -> tuple[list[Site], Counter[str]]:
        """Also counts the warnings of the unchanged program."""
        save = 'tee "$FOLDER/$(cksum <"$0" | cut -d" " -f1).ptx" <"$0"'
        reports = list(self.run(save, "--check"))
        if any(severity != "warning" for severity, _ in reports):
            raise SystemExit(f"the unchanged program does not pass: {reports}")
        sites = [
            Site(module, statement)
            for module in sorted(self.folder.glob("*.ptx"))
            for statement in STATEMENT.finditer(COMMENT.sub("", module.read_text()))
        ]
        return sites, Counter(kind for _, kind in reports)

    def judge(self, site: Site, usual_warnings: Counter[str]) -> tuple[str, str]:
        warnings: Counter[str] = Counter()
        for severity, kind in self.run_changed(site, site.delete(), "--check"):
            if severity != "warning":
                return severity, kind
            warnings[kind] += 1
        if new := warnings - usual_warnings:
            return "warning", ", ".join(new)
        is_reached = any(self.run_changed(site, site.replace("trap;")))
        return "silent" if is_reached else "not run", ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ptx-exec", default=str(ROOT / "build" / "bin" / "ptx-exec"))
    parser.add_argument("--chip", default="sm_90")
    parser.add_argument("--keep", type=Path, help="an empty folder for the program's modules")
    parser.add_argument("--only", default="", help="text that a deleted statement must have")
    parser.add_argument("program", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    counts: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        command = [options.ptx_exec, f"--chip={options.chip}", *options.program]
        program = Program(command, options.keep or Path(folder))
        sites, usual_warnings = program.find_sites()
        for site in (site for site in sites if options.only in site.statement[0]):
            outcome, detail = program.judge(site, usual_warnings)
            print(site, outcome, detail, sep="\t", flush=True)
            counts[site.statement["name"], outcome] += 1
    names = sorted({name for name, _ in counts})
    rows = ([f"`{name}`", *(str(counts[name, each]) for each in OUTCOMES)] for name in names)
    print_table("Deletions", ["Instruction", *OUTCOMES], rows)


if __name__ == "__main__":
    main()
