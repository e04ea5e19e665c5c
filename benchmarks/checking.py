#!/usr/bin/env python3
"""Measures the time and memory that --check costs, and prints tables in Markdown. Needs nvcc."""

import argparse
import subprocess
import tempfile
from array import array
from pathlib import Path

from inputs import ROOT
from run import Command, Cost, format_time, print_table, run_once

SIDE = 512
SHAPES = {"gemm": ("16,16", "32,32"), "tensor_gemm": ("8,8", "128"), "attention": ("16", "128")}


def measure(command: Command) -> Cost:
    return min((run_once(command) for _ in range(3)), key=lambda cost: cost.cpu_seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ptx-run", type=Path, default=ROOT / "build" / "bin" / "ptx-run")
    parser.add_argument("--kinds", default="all", help="as for --check-kinds")
    options = parser.parse_args()
    check = f"--check-kinds={options.kinds}"
    with tempfile.TemporaryDirectory() as folder:
        ptx, data = Path(folder, "checked.ptx"), Path(folder, "input")
        source = ROOT / "benchmarks" / "checked.cu"
        subprocess.run(["nvcc", "-ptx", "-arch=sm_80", source, "-o", ptx], check=True)
        data.write_bytes(array("f", (i % 7 - 3 for i in range(2 * SIDE * SIDE))).tobytes())

        def launch(kernel: str, grid: str, block: str, words: int) -> Command:
            shape = f"--kernel={kernel}", f"--grid={grid}", f"--block={block}", "--threads=1"
            return [options.ptx_run, ptx, *shape, f"--arg=buf:{data}", f"--arg=zeros:{4 * words}"]

        rows = []
        for kernel, shape in SHAPES.items():
            command = launch(kernel, *shape, SIDE * SIDE)
            plain, checked = measure(command).cpu_seconds, measure([*command, check]).cpu_seconds
            rows.append([kernel, *map(format_time, (plain, checked)), f"{checked / plain:.1f}"])
        print_table("Time", ["Kernel", "Unchecked", "Checked", "Ratio"], rows)

        rows = []
        for blocks in 512, 4096:
            command = launch("last_block", str(blocks), "256", 256 * blocks + 1)
            costs = run_once(command), run_once([*command, check])
            rows.append([f"{256 * blocks:,}", *(f"{cost.megabytes:.0f} MB" for cost in costs)])
        print_table("Peak memory", ["Threads", "Unchecked", "Checked"], rows)


if __name__ == "__main__":
    main()
