"""The back end that runs on a GPU, through NVIDIA's package cuda-bindings."""

from __future__ import annotations

import ctypes
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from cuda.bindings import driver

from . import _native
from ._backend import Backend, Code, Memory, Source
from ._errors import DeviceError, LaunchError
from ._launch import Launch

# The driver's errors that the interpreter has a kind for.
_KINDS = {
    "ASSERT": "assertion",
    "COOPERATIVE_LAUNCH_TOO_LARGE": "cooperative-launch-too-large",
    "ILLEGAL_ADDRESS": "illegal-address",
    "ILLEGAL_INSTRUCTION": "illegal-instruction",
    "INVALID_CLUSTER_SIZE": "invalid-cluster-size",
    "INVALID_VALUE": "invalid-value",
    "MISALIGNED_ADDRESS": "misaligned-address",
    "NOT_FOUND": "not-found",
    "NOT_SUPPORTED": "unsupported",
    "OUT_OF_MEMORY": "out-of-memory",
}
_INTERPRETER_ONLY = ("max_steps", "trace", "profile", "checker")


def _call(function: Any, *arguments: object, error: type[DeviceError] = DeviceError) -> Any:
    """The function's result, or a list if it has several."""
    status, *results = function(*arguments)
    if status != driver.CUresult.CUDA_SUCCESS:
        failure = error(f"{function.__name__} failed with {status.name}")
        failure.kind = _KINDS.get(status.name.removeprefix("CUDA_ERROR_"), "driver")
        raise failure
    return results[0] if len(results) == 1 else results


def _release(context: Any, function: Any, handle: object, owner: object) -> None:
    """Ignores errors: after a fault every call fails, and a finalizer cannot report that."""
    driver.cuCtxPushCurrent(context)
    function(handle)
    driver.cuCtxPopCurrent()


class GPU(Backend):
    """It works in the primary context, which PyTorch, CuPy and JAX use too."""

    is_gpu = True

    def __init__(self, index: int) -> None:
        super().__init__()
        try:
            _call(driver.cuInit, 0)
        except RuntimeError as error:
            raise DeviceError(f"cannot load NVIDIA's driver: {error}") from error
        device = _call(driver.cuDeviceGet, index)
        self._context = _call(driver.cuDevicePrimaryCtxRetain, device)
        attribute = driver.CUdevice_attribute
        major = attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
        minor = attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR
        numbers = (_call(driver.cuDeviceGetAttribute, part, device) for part in (major, minor))
        self.chip = "sm_{}{}".format(*numbers)

    def call(
        self, function: Any, *arguments: object, error: type[DeviceError] = DeviceError
    ) -> Any:
        _call(driver.cuCtxPushCurrent, self._context, error=error)
        try:
            return _call(function, *arguments, error=error)
        finally:
            driver.cuCtxPopCurrent()

    def release_with(
        self, holder: object, function: Any, handle: object, owner: object = None
    ) -> Callable[[], object]:
        """Calls `function` once: when `holder` is gone, or when the result is called."""
        finalizer = weakref.finalize(holder, _release, self._context, function, handle, owner)
        finalizer.atexit = False  # type: ignore[misc,unused-ignore]
        return finalizer

    def _own(self, address: int, function: Any, handle: int, owner: object = None) -> Memory:
        memory = Memory(address, None, None)
        memory._release = self.release_with(memory, function, handle, owner)
        return memory

    def _transfer(self, function: Any, target: int, source: int, size: int) -> None:
        # Other packages' streams do not wait for ours.
        if size:
            self.call(function, target, source, size)
            self.call(driver.cuCtxSynchronize)

    def allocate(self, size: int) -> Memory:
        address = int(self.call(driver.cuMemAlloc, max(size, 1)))
        memory = self._own(address, driver.cuMemFree, address)
        self._transfer(driver.cuMemsetD8, address, 0, size)
        return memory

    def map_bytes(self, host: int, size: int, owner: object) -> Memory:
        if size == 0:
            return self.allocate(0)
        self.call(driver.cuMemHostRegister, host, size, driver.CU_MEMHOSTREGISTER_DEVICEMAP)
        memory = self._own(0, driver.cuMemHostUnregister, host, owner)
        memory.address = int(self.call(driver.cuMemHostGetDevicePointer, host, 0))
        return memory

    def read(self, host: int, source: int, size: int) -> None:
        self._transfer(driver.cuMemcpyDtoH, host, source, size)

    def write(self, target: int, host: int, size: int) -> None:
        self._transfer(driver.cuMemcpyHtoD, target, host, size)

    def copy(self, target: int, source: int, size: int) -> None:
        if abs(target - source) < size:
            # The driver does not say what a copy between overlapping ranges gives.
            between = self.allocate(size)
            self._transfer(driver.cuMemcpyDtoD, between.address, source, size)
            source = between.address
        self._transfer(driver.cuMemcpyDtoD, target, source, size)

    def encode(self, fields: _native.TensorMap) -> bytes:
        mode, dtype, interleave, swizzle, fill = fields.choices()
        rank, wide, narrow = fields.rank, driver.cuuint64_t, driver.cuuint32_t
        tensor = (
            driver.CUtensorMapDataType(dtype),
            rank,
            fields.address,
            [*map(wide, fields.sizes[:rank])],
            [*map(wide, fields.strides[: max(rank - 1, 1)])],
        )
        layout = (
            [*map(narrow, fields.steps[:rank])],
            driver.CUtensorMapInterleave(interleave),
            driver.CUtensorMapSwizzle(swizzle),
            driver.CUtensorMapL2promotion(0),
            driver.CUtensorMapFloatOOBfill(fill),
        )
        if mode == 0:
            box = [*map(narrow, fields.box[:rank])]
            made = self.call(driver.cuTensorMapEncodeTiled, *tensor, box, *layout)
        elif mode == 1:
            corners = fields.lower[: rank - 2], fields.upper[: rank - 2]
            column = *corners, fields.channels, fields.pixels
            made = self.call(driver.cuTensorMapEncodeIm2col, *tensor, *column, *layout)
        else:
            raise DeviceError("on a GPU, a tensor map's mode is 'tiled' or 'im2col'")
        return ctypes.string_at(made.getPtr(), 128)

    def load(self, source: Source) -> Code:
        return _Code(self, source)

    @contextmanager
    def stage(
        self, whole: tuple[int, int], views: list[tuple[int, int]]
    ) -> Iterator[Callable[[int], int]]:
        """Copies views of one array to the GPU and back, and translates their addresses."""
        low = min(start for start, _ in views)
        # The driver aligns an allocation to at least 256 bytes.
        low -= (low - whole[0]) % 256
        memory = self.allocate(max(start + size for start, size in views) - low)
        for start, size in views:
            self.write(memory.address + start - low, start, size)
        yield lambda start: memory.address + start - low
        for start, size in views:
            self.read(start, memory.address + start - low, size)


def _group(buffers: list[Any]) -> dict[tuple[int, int], list[tuple[int, int]]]:
    """The views of each array. Arrays that overlap count as one."""
    groups: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    first, end = (0, 0), 0
    for view, whole in sorted(buffers, key=lambda buffer: buffer[1]):
        if whole[0] >= end:
            first = whole
        end = max(end, sum(whole))
        groups[first].append(view)
    return groups


def _configure(options: _native.LaunchOptions) -> Any:
    config, attributes = driver.CUlaunchConfig(), []
    config.gridDimX, config.gridDimY, config.gridDimZ = options.grid
    config.blockDimX, config.blockDimY, config.blockDimZ = options.block
    config.sharedMemBytes = options.shared
    if options.cluster:
        attributes.append(attribute := driver.CUlaunchAttribute())
        attribute.id = driver.CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION
        size = attribute.value.clusterDim
        size.x, size.y, size.z = options.cluster
    if options.cooperative:
        attributes.append(attribute := driver.CUlaunchAttribute())
        attribute.id = driver.CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_COOPERATIVE
        attribute.value.cooperative = 1
    config.attrs, config.numAttrs = attributes, len(attributes)
    return config


class _Code(Code):
    def __init__(self, gpu: GPU, source: Source) -> None:
        # The interpreter's loader reads the signatures, and decodes no kernel for that.
        reader = _native.Device.create("sm_90", 64, None)
        self.loaded, self._gpu = _native.Loaded.load(reader, *source, True), gpu
        self._handle = gpu.call(driver.cuModuleLoadData, self.loaded.text() + b"\0")
        gpu.release_with(self, driver.cuModuleUnload, self._handle)

    def kernel(self, signature: _native.KernelSignature) -> Callable[[Launch], None]:
        name = signature.name().encode()
        function = self._gpu.call(driver.cuModuleGetFunction, self._handle, name)
        return lambda launch: self._launch(function, signature.pack(launch.arguments), launch)

    def variable(self, symbol: str) -> tuple[int, int]:
        address, size = self._gpu.call(driver.cuModuleGetGlobal, self._handle, symbol.encode())
        return int(address), size

    def _launch(self, function: Any, packed: list[Any], launch: Launch) -> None:
        for keyword in _INTERPRETER_ONLY:
            if launch.keywords.get(keyword) is not None:
                raise ValueError(f"only the interpreter takes '{keyword}'")

        def call(*arguments: Any) -> None:
            self._gpu.call(*arguments, error=LaunchError)

        attribute = driver.CUfunction_attribute
        if shared := launch.options.shared:
            limit = attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
            call(driver.cuFuncSetAttribute, function, limit, shared)
        with ExitStack() as staged:
            addresses: dict[tuple[int, int], bytes] = {}
            for whole, views in _group([p for p in packed if not isinstance(p, bytes)]).items():
                place = staged.enter_context(self._gpu.stage(whole, views))
                addresses |= {view: place(view[0]).to_bytes(8, "little") for view in views}
            values = [p if isinstance(p, bytes) else addresses[p[0]] for p in packed]
            pointers = (ctypes.c_char_p * len(values))(*values)
            # Tensors may still be written on another package's stream.
            call(driver.cuCtxSynchronize)
            config = _configure(launch.options)
            call(driver.cuLaunchKernelEx, config, function, ctypes.addressof(pointers), 0)
            call(driver.cuCtxSynchronize)
