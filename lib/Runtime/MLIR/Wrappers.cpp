//===- Wrappers.cpp - The calls that MLIR's GPU lowering emits ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// They have the signatures of upstream's libmlir_cuda_runtime. Those for sparse
// matrices need cuSPARSE, and are left out.
//
//===----------------------------------------------------------------------===//

#include "Support/Report.h"

#include <atomic>
#include <cstdint>
#include <cuda.h>
#include <string>
#include <vector>

using namespace mlir::ptx::runtime;

namespace {
/// Makes the device's primary context current for one call, and reports errors.
class Call {
public:
  explicit Call(const char *name) : name(name) {
    static CUcontext context = [&] {
      CUcontext primary = nullptr;
      if (check(cuInit(0)))
        check(cuDevicePrimaryCtxRetain(&primary, 0));
      return primary;
    }();
    isPushed = context && check(cuCtxPushCurrent(context));
  }
  Call(const Call &) = delete;
  ~Call() {
    if (isPushed)
      cuCtxPopCurrent(nullptr);
  }

  /// Whether the result is success. Like upstream, this only prints an error.
  bool check(CUresult result) const {
    const char *error = "an unknown error";
    if (result == CUDA_SUCCESS)
      return true;
    cuGetErrorName(result, &error);
    // After a kernel's fault, every call fails in the same way.
    static std::atomic<CUresult> lastResult = CUDA_SUCCESS;
    if (lastResult.exchange(result) != result)
      reportOnce(std::string(name) + " has failed with " + error);
    return false;
  }
  /// The same for work without which the results are wrong. The program cannot
  /// see the error, so this fails the run.
  bool require(CUresult result) const {
    if (result != CUDA_SUCCESS)
      markRunAsFailed();
    return check(result);
  }

private:
  const char *name;
  bool isPushed;
};

/// The descriptor of a ranked memref.
struct MemRef {
  char *getStart(int64_t elementBytes) const {
    return aligned + offset * elementBytes;
  }
  /// The sizes follow these fields, and then the strides.
  const int64_t *getSizes() const { return &offset + 1; }
  const int64_t *getStrides(int64_t rank) const { return getSizes() + rank; }

  char *allocated, *aligned;
  int64_t offset;
};
} // namespace

static CUdeviceptr toAddress(const void *pointer) {
  return reinterpret_cast<CUdeviceptr>(pointer);
}

/// Saturates, so that the driver refuses a size that its fields cannot hold.
static unsigned narrow(intptr_t size) {
  return size < 0 || size > UINT32_MAX ? UINT32_MAX : size;
}

static void launch(const Call &call, CUfunction function,
                   const CUlaunchConfig &config, void **parameters,
                   void **extra) {
  if (config.sharedMemBytes != 0)
    call.check(cuFuncSetAttribute(
        function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
        config.sharedMemBytes));
  call.require(cuLaunchKernelEx(&config, function, parameters, extra));
}

static uint64_t getElementBytes(CUtensorMapDataType type) {
  switch (type) {
  case CU_TENSOR_MAP_DATA_TYPE_UINT8:
    return 1;
  case CU_TENSOR_MAP_DATA_TYPE_UINT16:
  case CU_TENSOR_MAP_DATA_TYPE_FLOAT16:
  case CU_TENSOR_MAP_DATA_TYPE_BFLOAT16:
    return 2;
  case CU_TENSOR_MAP_DATA_TYPE_UINT64:
  case CU_TENSOR_MAP_DATA_TYPE_INT64:
  case CU_TENSOR_MAP_DATA_TYPE_FLOAT64:
    return 8;
  default:
    return 4;
  }
}

extern "C" {

void mgpuSetDefaultDevice(int32_t ordinal) {
  CUdevice device = 0;
  Call(__func__).require(cuDeviceGet(&device, ordinal));
}

//===----------------------------------------------------------------------===//
// Modules and launches
//===----------------------------------------------------------------------===//

CUmodule mgpuModuleLoad(void *image, size_t /*size*/) {
  CUmodule module = nullptr;
  Call(__func__).require(cuModuleLoadData(&module, image));
  return module;
}

CUmodule mgpuModuleLoadJIT(void *image, int /*optLevel*/) {
  CUmodule module = nullptr;
  Call(__func__).require(cuModuleLoadData(&module, image));
  return module;
}

void mgpuModuleUnload(CUmodule module) {
  Call(__func__).check(cuModuleUnload(module));
}

CUfunction mgpuModuleGetFunction(CUmodule module, const char *name) {
  CUfunction function = nullptr;
  Call(__func__).require(cuModuleGetFunction(&function, module, name));
  return function;
}

void mgpuLaunchKernel(CUfunction function, intptr_t gridX, intptr_t gridY,
                      intptr_t gridZ, intptr_t blockX, intptr_t blockY,
                      intptr_t blockZ, int32_t sharedBytes, CUstream stream,
                      void **parameters, void **extra, size_t /*count*/) {
  launch(Call(__func__), function,
         {narrow(gridX), narrow(gridY), narrow(gridZ), narrow(blockX),
          narrow(blockY), narrow(blockZ), narrow(sharedBytes), stream, nullptr,
          0},
         parameters, extra);
}

void mgpuLaunchClusterKernel(CUfunction function, intptr_t clusterX,
                             intptr_t clusterY, intptr_t clusterZ,
                             intptr_t gridX, intptr_t gridY, intptr_t gridZ,
                             intptr_t blockX, intptr_t blockY, intptr_t blockZ,
                             int32_t sharedBytes, CUstream stream,
                             void **parameters, void **extra,
                             size_t /*count*/) {
  CUlaunchAttribute cluster = {};
  cluster.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
  cluster.value.clusterDim = {narrow(clusterX), narrow(clusterY),
                              narrow(clusterZ)};
  launch(Call(__func__), function,
         {narrow(gridX), narrow(gridY), narrow(gridZ), narrow(blockX),
          narrow(blockY), narrow(blockZ), narrow(sharedBytes), stream, &cluster,
          1},
         parameters, extra);
}

//===----------------------------------------------------------------------===//
// Streams and events
//===----------------------------------------------------------------------===//

CUstream mgpuStreamCreate() {
  CUstream stream = nullptr;
  Call(__func__).check(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  return stream;
}

void mgpuStreamDestroy(CUstream stream) {
  Call(__func__).check(cuStreamDestroy(stream));
}

void mgpuStreamSynchronize(CUstream stream) {
  Call(__func__).check(cuStreamSynchronize(stream));
}

void mgpuStreamWaitEvent(CUstream stream, CUevent event) {
  Call(__func__).check(cuStreamWaitEvent(stream, event, 0));
}

CUevent mgpuEventCreate() {
  CUevent event = nullptr;
  Call(__func__).check(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
  return event;
}

void mgpuEventDestroy(CUevent event) {
  Call(__func__).check(cuEventDestroy(event));
}

void mgpuEventSynchronize(CUevent event) {
  Call(__func__).check(cuEventSynchronize(event));
}

void mgpuEventRecord(CUevent event, CUstream stream) {
  Call(__func__).check(cuEventRecord(event, stream));
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

void *mgpuMemAlloc(uint64_t size, CUstream, bool isHostShared) {
  CUdeviceptr address = 0;
  if (size != 0)
    Call(__func__).require(
        isHostShared ? cuMemAllocManaged(&address, size, CU_MEM_ATTACH_GLOBAL)
                     : cuMemAlloc(&address, size));
  return reinterpret_cast<void *>(address);
}

void mgpuMemFree(void *pointer, CUstream) {
  Call(__func__).check(cuMemFree(toAddress(pointer)));
}

void mgpuMemcpy(void *to, void *from, size_t size, CUstream stream) {
  Call(__func__).require(
      cuMemcpyAsync(toAddress(to), toAddress(from), size, stream));
}

void mgpuMemset16(void *to, unsigned short value, size_t count,
                  CUstream stream) {
  Call(__func__).require(cuMemsetD16Async(toAddress(to), value, count, stream));
}

void mgpuMemset32(void *to, unsigned value, size_t count, CUstream stream) {
  Call(__func__).require(cuMemsetD32Async(toAddress(to), value, count, stream));
}

void mgpuMemHostRegister(void *pointer, uint64_t size) {
  if (size != 0)
    Call(__func__).check(cuMemHostRegister(pointer, size, 0));
}

void mgpuMemHostUnregister(void *pointer) {
  Call(__func__).check(cuMemHostUnregister(pointer));
}

/// Registers the bytes from the memref's first element to its last.
void mgpuMemHostRegisterMemRef(int64_t rank, MemRef *memref,
                               int64_t elementBytes) {
  int64_t span = 1;
  for (int64_t i = 0; i < rank; ++i) {
    if (memref->getSizes()[i] == 0)
      return;
    span += (memref->getSizes()[i] - 1) * memref->getStrides(rank)[i];
  }
  mgpuMemHostRegister(memref->getStart(elementBytes), span * elementBytes);
}

void mgpuMemHostUnregisterMemRef(int64_t, MemRef *memref,
                                 int64_t elementBytes) {
  mgpuMemHostUnregister(memref->getStart(elementBytes));
}

//===----------------------------------------------------------------------===//
// Tensor maps
//===----------------------------------------------------------------------===//

void mgpuTensorMapEncodeTiled(
    CUtensorMap *map, CUtensorMapDataType dataType, cuuint32_t rank,
    void *address, const cuuint64_t *sizes, const cuuint64_t *strides,
    const cuuint32_t *box, const cuuint32_t *elementStrides,
    CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
    CUtensorMapL2promotion l2Promotion, CUtensorMapFloatOOBfill oobFill) {
  Call(__func__).require(cuTensorMapEncodeTiled(
      map, dataType, rank, address, sizes, strides, box, elementStrides,
      interleave, swizzle, l2Promotion, oobFill));
}

/// Gives a map in the device's memory. A memref's innermost dimension is its
/// last, and a map's is its first.
void *mgpuTensorMapEncodeTiledMemref(int64_t rank, MemRef *memref,
                                     CUtensorMapDataType dataType,
                                     CUtensorMapInterleave interleave,
                                     CUtensorMapSwizzle swizzle,
                                     CUtensorMapL2promotion l2Promotion,
                                     CUtensorMapFloatOOBfill oobFill,
                                     int64_t *boxSizes) {
  uint64_t elementBytes = getElementBytes(dataType);
  std::vector<cuuint64_t> sizes, strides;
  std::vector<cuuint32_t> box, elementStrides(rank, 1);
  for (int64_t i = rank - 1; i >= 0; --i) {
    sizes.push_back(memref->getSizes()[i]);
    box.push_back(narrow(boxSizes[i]));
    if (i != rank - 1)
      strides.push_back(memref->getStrides(rank)[i] * elementBytes);
  }
  CUtensorMap map = {};
  mgpuTensorMapEncodeTiled(&map, dataType, rank, memref->getStart(elementBytes),
                           sizes.data(), strides.data(), box.data(),
                           elementStrides.data(), interleave, swizzle,
                           l2Promotion, oobFill);
  void *copy = mgpuMemAlloc(sizeof map, nullptr, /*isHostShared=*/false);
  mgpuMemcpy(copy, &map, sizeof map, nullptr);
  return copy;
}

} // extern "C"
