"""The commands `ptx-opt` and `ptx-run`, which share the extension's copy of LLVM."""

import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from . import _native


def _find(variable: str, pattern: str) -> str:
    """The path in the environment variable, or else a file of NVIDIA's wheels, or else empty."""
    installed = Path(__file__).parents[1].glob(f"nvidia/cu*/{pattern}")
    return os.environ.get(variable) or str(max(installed, default=""))


def find_ptxas() -> str:
    return _find("PTXAS", "bin/ptxas")


def find_libdevice() -> str:
    return _find("LIBDEVICE", "nvvm/libdevice/libdevice.10.bc")


def _run(main: Callable[[list[bytes]], int]) -> int:
    # Python's signal handlers cannot run until the command returns.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if ptxas := find_ptxas():
        os.environ["PTXAS"] = ptxas
    if libdevice := find_libdevice():
        os.environ["LIBDEVICE"] = libdevice
    return main([os.fsencode(argument) for argument in sys.argv])


def ptx_opt() -> int:
    return _run(_native.run_ptx_opt)


def ptx_run() -> int:
    return _run(_native.run_ptx_run)
