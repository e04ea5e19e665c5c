import inspect
import shutil
from pathlib import Path

import mlir_ptx
import pytest


@pytest.fixture
def root():
    return Path(__file__).resolve().parents[2]


@pytest.fixture
def saxpy_text(root):
    return (root / "examples" / "saxpy.ptx").read_text()


@pytest.fixture
def saxpy(saxpy_text):
    return mlir_ptx.parse(saxpy_text, name="saxpy.ptx")


@pytest.fixture
def module():
    return mlir_ptx.Module("8.8", "sm_100a")


@pytest.fixture
def ptxas():
    return shutil.which("ptxas") or pytest.skip("there is no ptxas")


@pytest.fixture
def next_line():
    return lambda: inspect.currentframe().f_back.f_lineno + 1
