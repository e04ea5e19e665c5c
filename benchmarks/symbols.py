"""Times declaring, finding and printing many functions from Python, in CPU seconds.

Usage: PYTHONPATH=build/python python benchmarks/symbols.py [COUNT...]
"""

import sys
import time
from itertools import pairwise

from mlir_ptx import Module, address, ptx


def measure(count: int) -> list[float]:
    module = Module("8.0", "sm_80")
    marks = [time.process_time()]
    for index in range(count):
        variable = module.variable("global", "u32", f"v{index}")
        with module.kernel(f"k{index}"):
            ptx("st.global.u32")(address(variable), 1)
    marks.append(time.process_time())
    kernels = [module.function(f"k{index}") for index in range(count)]
    marks.append(time.process_time())
    for kernel in kernels:
        str(kernel)
    marks.append(time.process_time())
    return [end - start for start, end in pairwise(marks)]


print("| Kernels, each with a variable | Declare | Find each | Print each |\n|---|---|---|---|")
for count in map(int, sys.argv[1:] or ["20000", "80000"]):
    print(f"| {count:,} | {' | '.join(f'{seconds:.2f}' for seconds in measure(count))} |")
