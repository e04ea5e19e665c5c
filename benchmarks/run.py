#!/usr/bin/env python3
"""Times ptx-opt beside other readers of PTX, and prints tables in Markdown."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from inputs import ROOT, write_function, write_module

Command = Sequence[str | Path]

CHECK = ["--emit=none"]
STEPS = {
    "check": CHECK,
    "round trip": ["--emit=ptx"],
    "SSA": ["--ptx-to-ssa", *CHECK],
    "lowering": ["--ptx-lower-to-nvvm", *CHECK],
}
# What each PyPI package is asked to do with the file's `text`.
PACKAGES = {
    "pyptx": "import pyptx.parser; pyptx.parser.parse(text)",
    "ptx-parser": "import ptx_parser; ptx_parser.parse_ptx(text)",
}


class Cost(NamedTuple):
    """What one process took, from its start to its end."""

    seconds: float
    cpu_seconds: float
    megabytes: float


def run_once(command: Command) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def print_table(title: str, header: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def format_time(seconds: float) -> str:
    return f"{seconds * 1e3:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def format_cost(cost: Cost) -> list[str]:
    return [format_time(cost.seconds), format_time(cost.cpu_seconds), f"{cost.megabytes:.0f} MB"]


class Benchmarks:
    def __init__(self, tools: Path, rounds: int) -> None:
        self.ptx_opt = tools / "ptx-opt"
        self.ptxas = tools / "ptxas"
        self.rounds = rounds

    def measure(self, commands: dict[str, Command]) -> dict[str, Cost]:
        """Takes medians of runs in turns. A slow command stops after three seconds in all."""
        runs: dict[str, list[Cost]] = {name: [] for name in commands}
        for _ in range(self.rounds):
            for name, command in commands.items():
                if sum(cost.seconds for cost in runs[name]) < 3:
                    runs[name].append(run_once(command))
        return {name: Cost(*map(median, zip(*runs[name], strict=True))) for name in runs}

    def assemble(self, file: Path) -> Command:
        return [self.ptxas, "-arch=compute_80", file, "-o", os.devnull]

    def compare(self, title: str, file: Path, others: dict[str, Command]) -> None:
        commands = {"ptxas, checking only": self.assemble(file)}
        commands |= {name: [*command, file] for name, command in others.items()}
        for step, flags in STEPS.items():
            ours: Command = [self.ptx_opt, file, *flags]
            commands[f"{step}, one thread"] = [*ours, "--mlir-disable-threading"]
            commands[f"{step}, two threads"] = ours
        costs = self.measure(commands)
        baseline = costs["ptxas, checking only"].seconds
        rows = [[name, *format_cost(c), f"{baseline / c.seconds:.2f}"] for name, c in costs.items()]
        print_table(title, ["", "Time", "CPU time", "Memory", "Speed over ptxas"], rows)

    def scale(self, files: Iterable[Path]) -> None:
        def measure_row(file: Path) -> list[str]:
            costs = self.measure({step: [self.ptx_opt, file, *STEPS[step]] for step in STEPS})
            cells = (f"{format_time(c.cpu_seconds)}, {c.megabytes:.0f} MB" for c in costs.values())
            return [file.stem, *cells]

        print_table("CPU time and memory by size", ["Input", *STEPS], map(measure_row, files))

    def compare_back_ends(self, file: Path) -> None:
        values = file.with_suffix(".mlirbc")
        run_once([self.ptx_opt, file, "--ptx-to-ssa", "--emit-bytecode", "-o", values])
        ways = {
            "Reading the bytecode alone": CHECK,
            "Direct export": ["--emit=ptx"],
            "LLVM at `-O0`": ["--emit=nvptx", "-O0"],
            "LLVM at `-O3`": ["--emit=nvptx"],
        }
        costs = self.measure({way: [self.ptx_opt, values, *flags] for way, flags in ways.items()})
        print_table(
            f"From value form to PTX: one kernel of {file.stem}",
            ["", "Time", "CPU time", "Memory"],
            [[way, *format_cost(cost)] for way, cost in costs.items()],
        )


def find_packages(sample: Path) -> dict[str, Command]:
    """The commands of those packages that are installed and can read the sample."""
    found: dict[str, Command] = {}
    for name, code in PACKAGES.items():
        command = [sys.executable, "-c", f"import sys; text = open(sys.argv[1]).read(); {code}"]
        trial = subprocess.run([*command, str(sample)], capture_output=True, text=True)
        if trial.returncode == 0:
            found[name] = command
        else:
            reason = trial.stderr.strip().rpartition("\n")[2]
            print(f"leaving out {name}: {reason[:200]}", file=sys.stderr)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tools", type=Path, default=ROOT / "build/bin", help="has ptx-opt, ptxas")
    extent = parser.add_mutually_exclusive_group()
    extent.add_argument("--quick", action="store_true", help="tiny inputs, and one round")
    extent.add_argument("--full", action="store_true", help="add 200 MB and a million instructions")
    options = parser.parse_args()
    megabytes = [0.1] if options.quick else [2, 20, 200] if options.full else [2, 20]
    lengths = [200] if options.quick else [10_000, 100_000] + [1_000_000] * options.full

    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    benchmarks = Benchmarks(options.tools, rounds=1 if options.quick else 15)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small = write_function(folder, 200)
        modules = [write_module(folder, size) for size in megabytes]
        functions = [write_function(folder, length) for length in lengths]
        packages = find_packages(small)
        benchmarks.compare(f"A small file: {small.stem}", small, packages)
        benchmarks.compare(f"A large file: {modules[0].stem}", modules[0], packages)
        benchmarks.scale(modules + functions)
        benchmarks.compare_back_ends(functions[0])


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
