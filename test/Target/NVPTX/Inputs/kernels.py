"""Compiles MLIR, and runs its kernels on NumPy arrays through ptx-run."""

import subprocess
from pathlib import Path


def compile_to_ptx(source, ptx, *flags):
    subprocess.run(["ptx-opt", source, "--emit=nvptx", *flags, "-o", ptx], check=True)


def launch(ptx, kernel, *arrays, grid=1, shared=0):
    """Passes each array as a memref, and updates it. Returns what the kernel prints."""
    command = ["ptx-run", ptx, f"--kernel={kernel}", f"--grid={grid}", "--block=32"]
    paths = [Path(f"{ptx}.{index}") for index in range(len(arrays))]
    for array, path in zip(arrays, paths, strict=True):
        path.write_bytes(array.tobytes())
        layout = 0, *array.shape, *(stride // array.itemsize for stride in array.strides)
        command += ["--arg=u64:0", f"--arg=buf:{path}:{path}"]
        command += [f"--arg=u64:{number}" for number in layout]
    printed = subprocess.check_output([*command, f"--shared={shared}"], text=True)
    for array, path in zip(arrays, paths, strict=True):
        array.data.cast("B")[:] = path.read_bytes()
    return printed
