"""Prints the most 32-bit registers that are live at each source line of a PTX file.

Usage: python register_pressure.py FILE.ptx, for a file from `nvcc -lineinfo -ptx`.
"""

import sys
from collections import defaultdict
from pathlib import Path

import mlir_ptx


def count_registers(live: list[mlir_ptx.Value]) -> int:
    # Predicates have a register file of their own, and the size 0.
    return sum((value.size + 3) // 4 for value in live)


path = Path(sys.argv[1])
for function in mlir_ptx.parse(path.read_bytes(), name=str(path)).functions:
    peaks: defaultdict[tuple[str, int], int] = defaultdict(int)
    for instruction in function.instructions:
        location = instruction.location
        line = (location.file, location.line) if location else (path.name, instruction.line)
        before, after = map(count_registers, (instruction.live_in, instruction.live_out))
        peaks[line] = max(peaks[line], before, after)
    if peaks:
        print(f"{function.demangled_name}: at most {max(peaks.values())}")
    for (file, number), peak in sorted(peaks.items()):
        print(f"  {file}:{number}: {peak}")
