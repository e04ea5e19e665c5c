"""The command `ptx-opt`, which shares the extension's copy of LLVM."""

import os
import signal
import sys
from pathlib import Path

from . import _native


def find_ptxas() -> str:
    """The variable PTXAS, or else the assembler of NVIDIA's wheel. Empty stands for the PATH."""
    installed = Path(__file__).parents[1].glob("nvidia/cu*/bin/ptxas")
    return os.environ.get("PTXAS") or str(max(installed, default=""))


def ptx_opt() -> int:
    # Python's handlers would never get their turn.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if ptxas := find_ptxas():
        os.environ["PTXAS"] = ptxas
    return _native.run_ptx_opt([os.fsencode(argument) for argument in sys.argv])
