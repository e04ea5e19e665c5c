"""Makes saxpy count the stores that its threads execute, runs it, and reads the count back."""

from pathlib import Path

import mlir_ptx
import numpy as np
from mlir_ptx import address, param, ptx

module = mlir_ptx.parse(Path(__file__).with_name("saxpy.ptx").read_text())
kernel = module.function("saxpy")
stores = [i for i in kernel.instructions if i.mnemonic == "st" and i.space != "param"]

parameter = kernel.add_parameter(param("u64", "store_count"))
for store in stores:
    print(f"counting {store}")
    with store.before():
        counter = ptx("ld.param.u64")(address(parameter))
        ptx("red.add.u64")(address(counter), 1, when=store.guard)

x, y = np.ones(100, np.float32), np.ones(100, np.float32)
count = np.zeros(1, np.uint64)
module.launch(kernel, len(x), 2.0, x, y, count, grid=2, block=64)
print(f"{count[0]} stores; y[0] is {y[0]}")
