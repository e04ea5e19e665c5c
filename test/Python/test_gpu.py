# REQUIRES: ptx-exec, cuda-bindings
# RUN: env PTX_TEST_BACKEND=cuda ptx-exec %pytest %S/test_device.py %s
"""The back end for a GPU, on the stand-in for NVIDIA's driver."""

import os

import mlir_ptx
import pytest

pytestmark = pytest.mark.skipif("PTX_TEST_BACKEND" not in os.environ, reason="needs a driver")


def test_what_only_the_interpreter_has(saxpy):
    device = mlir_ptx.Device("cuda")
    assert device.chip.startswith("sm_")
    with pytest.raises(ValueError, match="only the interpreter takes 'profile'"):
        device.load(saxpy).launch("saxpy", 0, 1.0, 0, 0, profile=mlir_ptx.Profile())
    with pytest.raises(mlir_ptx.DeviceError, match="only the interpreter"):
        device.surface(device.zeros((2, 2), "f"))
