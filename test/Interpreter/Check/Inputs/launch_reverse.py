"""Launches the kernel `reverse` of a PTX file through the driver, and ignores all else."""

import ctypes
import sys
from ctypes import byref, c_size_t, c_uint64, c_void_p

cuda = ctypes.CDLL("libcuda.so.1")
context, module, kernel, data = c_void_p(), c_void_p(), c_void_p(), c_uint64()
assert cuda.cuInit(0) == cuda.cuDevicePrimaryCtxRetain(byref(context), 0) == 0
assert cuda.cuCtxSetCurrent(context) == cuda.cuModuleLoad(byref(module), sys.argv[1].encode()) == 0
assert cuda.cuModuleGetFunction(byref(kernel), module, b"reverse") == 0
assert cuda.cuMemAlloc_v2(byref(data), c_size_t(256)) == 0
assert cuda.cuMemsetD8_v2(data, 1, c_size_t(256)) == 0
arguments = (c_void_p * 1)(ctypes.addressof(data))
for _ in range(2):
    assert cuda.cuLaunchKernel(kernel, 1, 1, 1, 64, 1, 1, 0, None, arguments, None) == 0
print("done")
