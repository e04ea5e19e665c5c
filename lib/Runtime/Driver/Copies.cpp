//===- Copies.cpp - Copying memory ----------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Arrays.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <cstring>

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

/// Checks that one end of a copy lies within one allocation of the device, or
/// in the host's memory, and says which.
static CUresult locateRows(const Rows &rows, size_t width, size_t height,
                           size_t depth, bool &isOnDevice) {
  uint64_t span = llvm::SaturatingMultiplyAdd(
      rows.layerPitch, depth - 1,
      llvm::SaturatingMultiplyAdd(rows.pitch, height - 1, width));
  std::optional<AllocationInfo> range =
      Driver::get().device.findAllocation(rows.address);
  isOnDevice = range.has_value();
  if (range ? span <= range->address + range->size - rows.address
            : !rows.mustBeOnDevice && isHostMemory(rows.address, span))
    return CUDA_SUCCESS;
  std::string reason =
      range ? llvm::formatv("the allocation is {0} bytes at {1:x}", range->size,
                            range->address)
                  .str()
      : rows.mustBeOnDevice ? "the device has no memory there"
                            : "there is no memory there";
  return refuse(CUDA_ERROR_INVALID_VALUE,
                llvm::formatv("cannot copy {0} bytes at {1:x}: {2}", span,
                              rows.address, reason));
}

CUresult ptx::runtime::copyRows(const Rows &to, const Rows &from, size_t width,
                                size_t height, size_t depth) {
  if (width == 0 || height == 0 || depth == 0)
    return CUDA_SUCCESS;
  bool toDevice = false, fromDevice = false;
  PTX_TRY(locateRows(to, width, height, depth, toDevice));
  PTX_TRY(locateRows(from, width, height, depth, fromDevice));

  Device &device = Driver::get().device;
  auto copyRow = [&](CUdeviceptr target, CUdeviceptr source) {
    if (toDevice && fromDevice)
      return check(device.copy(target, source, width));
    if (toDevice)
      return check(device.write(target, {toPointer(source), width}));
    if (fromDevice)
      return check(device.read(source, {toPointer(target), width}));
    std::memmove(toPointer(target), toPointer(source), width);
    return CUDA_SUCCESS;
  };
  for (size_t z = 0; z < depth; ++z)
    for (size_t y = 0; y < height; ++y)
      PTX_TRY(copyRow(to.address + z * to.layerPitch + y * to.pitch,
                      from.address + z * from.layerPitch + y * from.pitch));
  return CUDA_SUCCESS;
}

//===----------------------------------------------------------------------===//
// One dimension
//===----------------------------------------------------------------------===//

static Rows onDevice(CUdeviceptr address) { return {address, 0, 0, true}; }

static CUresult copy(const Rows &to, const Rows &from, size_t size,
                     CUstream stream) {
  Call call;
  PTX_TRY(call.needStream(stream));
  return copyRows(to, from, size);
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size,
                       CUstream stream) {
  return copy({to}, {from}, size, stream);
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size) {
  return cuMemcpyAsync(to, from, size, nullptr);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size,
                           CUstream stream) {
  return copy(onDevice(to), {toAddress(from)}, size, stream);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size) {
  return cuMemcpyHtoDAsync(to, from, size, nullptr);
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size,
                           CUstream stream) {
  return copy({toAddress(to)}, onDevice(from), size, stream);
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size) {
  return cuMemcpyDtoHAsync(to, from, size, nullptr);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size,
                           CUstream stream) {
  return copy(onDevice(to), onDevice(from), size, stream);
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t size) {
  return cuMemcpyDtoDAsync(to, from, size, nullptr);
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext toContext,
                           CUdeviceptr from, CUcontext fromContext, size_t size,
                           CUstream stream) {
  PTX_TRY(Call().needContext(toContext));
  PTX_TRY(Call().needContext(fromContext));
  return cuMemcpyDtoDAsync(to, from, size, stream);
}

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext toContext, CUdeviceptr from,
                      CUcontext fromContext, size_t size) {
  return cuMemcpyPeerAsync(to, toContext, from, fromContext, size, nullptr);
}

// Attributes are hints, which copies that run in order have no use for. Only
// the headers of CUDA 13.2 and later declare this call.
extern "C" CUresult cuMemcpyWithAttributesAsync(CUdeviceptr to,
                                                CUdeviceptr from, size_t size,
                                                CUmemcpyAttributes *,
                                                CUstream stream) {
  return cuMemcpyAsync(to, from, size, stream);
}

CUresult cuMemcpyBatchAsync(CUdeviceptr *to, CUdeviceptr *from, size_t *sizes,
                            size_t count, CUmemcpyAttributes *, size_t *,
                            size_t, CUstream stream) {
  PTX_REQUIRE(to && from && sizes && count != 0 && stream &&
              stream != CU_STREAM_LEGACY);
  for (size_t i = 0; i < count; ++i)
    PTX_TRY(cuMemcpyAsync(to[i], from[i], sizes[i], stream));
  return CUDA_SUCCESS;
}

//===----------------------------------------------------------------------===//
// Two and three dimensions
//===----------------------------------------------------------------------===//

namespace {
/// The fields that the API's structures have for each end of a copy.
struct CopyEnd {
  CUmemorytype type;
  const void *host;
  CUdeviceptr device;
  CUarray array;
  size_t x, y, z;
  size_t pitch, rowsPerLayer;
};
} // namespace

static CUresult findRows(const CopyEnd &end, size_t width, size_t height,
                         size_t depth, Rows &rows) {
  if (end.type == CU_MEMORYTYPE_ARRAY)
    return findArrayRows(end.array, {end.x, end.y, end.z},
                         {width, height, depth}, rows);
  PTX_REQUIRE(end.type == CU_MEMORYTYPE_HOST ||
              end.type == CU_MEMORYTYPE_DEVICE ||
              end.type == CU_MEMORYTYPE_UNIFIED);
  // The pitch is unused for a single row, and the height for a single layer.
  bool usesLayers = depth > 1 || end.z != 0;
  if (usesLayers || height > 1 || end.y != 0)
    PTX_REQUIRE(llvm::SaturatingAdd(end.x, width) <= end.pitch);
  if (usesLayers)
    PTX_REQUIRE(llvm::SaturatingAdd(end.y, height) <= end.rowsPerLayer);
  rows.pitch = end.pitch;
  rows.layerPitch = llvm::SaturatingMultiply(end.pitch, end.rowsPerLayer);
  rows.mustBeOnDevice = end.type == CU_MEMORYTYPE_DEVICE;
  rows.address =
      (end.type == CU_MEMORYTYPE_HOST ? toAddress(end.host) : end.device) +
      end.z * rows.layerPitch + end.y * rows.pitch + end.x;
  return CUDA_SUCCESS;
}

static CUresult copyBox(const CopyEnd &to, const CopyEnd &from, size_t width,
                        size_t height, size_t depth, CUstream stream) {
  Call call;
  PTX_TRY(call.needStream(stream));
  if (width == 0 || height == 0 || depth == 0)
    return CUDA_SUCCESS;
  Rows target, source;
  PTX_TRY(findRows(to, width, height, depth, target));
  PTX_TRY(findRows(from, width, height, depth, source));
  return copyRows(target, source, width, height, depth);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *c, CUstream stream) {
  PTX_REQUIRE(c);
  return copyBox({c->dstMemoryType, c->dstHost, c->dstDevice, c->dstArray,
                  c->dstXInBytes, c->dstY, 0, c->dstPitch, 0},
                 {c->srcMemoryType, c->srcHost, c->srcDevice, c->srcArray,
                  c->srcXInBytes, c->srcY, 0, c->srcPitch, 0},
                 c->WidthInBytes, c->Height, 1, stream);
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D *copy) {
  return cuMemcpy2DAsync(copy, nullptr);
}

CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D *copy) {
  return cuMemcpy2D(copy);
}

template <typename Copy3D>
static CUresult copy3D(const Copy3D *c, CUstream stream) {
  PTX_REQUIRE(c && c->dstLOD == 0 && c->srcLOD == 0);
  return copyBox({c->dstMemoryType, c->dstHost, c->dstDevice, c->dstArray,
                  c->dstXInBytes, c->dstY, c->dstZ, c->dstPitch, c->dstHeight},
                 {c->srcMemoryType, c->srcHost, c->srcDevice, c->srcArray,
                  c->srcXInBytes, c->srcY, c->srcZ, c->srcPitch, c->srcHeight},
                 c->WidthInBytes, c->Height, c->Depth, stream);
}

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D *copy, CUstream stream) {
  return copy3D(copy, stream);
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D *copy) {
  return cuMemcpy3DAsync(copy, nullptr);
}

CUresult cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER *copy, CUstream stream) {
  return copy3D(copy, stream);
}

CUresult cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER *copy) {
  return cuMemcpy3DPeerAsync(copy, nullptr);
}
