"""Launches kernels through ptx-run, with lists of numbers as buffers."""

import struct
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Buffer:
    """`code` is a format character of the struct module. A launch updates `values`."""

    code: str
    values: list


def launch(file, kernel, *arguments, grid=1, block=1, shared=0):
    """Arguments are buffers or the text of an --arg. Returns what the kernel prints."""
    command = ["ptx-run", file, f"--kernel={kernel}", f"--grid={grid}", f"--block={block}"]
    with tempfile.TemporaryDirectory() as folder:
        buffers = {}
        for index, argument in enumerate(arguments):
            if isinstance(argument, Buffer):
                path = Path(folder, str(index))
                layout = f"<{len(argument.values)}{argument.code}"
                path.write_bytes(struct.pack(layout, *argument.values))
                buffers[path] = argument, layout
                command.append(f"--arg=buf:{path}:{path}")
            else:
                command.append(f"--arg={argument}")
        printed = subprocess.check_output([*command, f"--shared={shared}"], text=True)
        for path, (buffer, layout) in buffers.items():
            buffer.values = list(struct.unpack(layout, path.read_bytes()))
    return printed


def multiply(a, b, m, n, k):
    """The product of row-major matrices."""
    rows = [a[i * k : (i + 1) * k] for i in range(m)]
    columns = [b[j::n] for j in range(n)]
    return [
        sum(x * y for x, y in zip(row, column, strict=True)) for row in rows for column in columns
    ]
