//===- Copies.cpp - Copying and setting memory ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats.h"
#include "Registry.h"

#include <algorithm>

using namespace mlir::ptx::cudart;

static bool isValid(cudaMemcpyKind kind) {
  return static_cast<unsigned>(kind) <= cudaMemcpyDefault;
}
static bool readsDevice(cudaMemcpyKind kind) {
  return kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
}
static bool writesDevice(cudaMemcpyKind kind) {
  return kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
}

/// Fails unless the direction suits a source or target that is on the device.
static cudaError_t checkDirection(cudaMemcpyKind kind, bool isFromDevice,
                                  bool isToDevice) {
  bool fits = kind == cudaMemcpyDefault ||
              (isValid(kind) && (!isFromDevice || readsDevice(kind)) &&
               (!isToDevice || writesDevice(kind)));
  return fits ? cudaSuccess : record(cudaErrorInvalidMemcpyDirection);
}

//===----------------------------------------------------------------------===//
// Ranges
//===----------------------------------------------------------------------===//

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size,
                            cudaMemcpyKind kind, cudaStream_t stream) {
  RETURN_IF_FAILED(checkDirection(kind, false, false));
  if (readsDevice(kind) && !writesDevice(kind))
    return callDriver(cuMemcpyDtoHAsync, to, from, size, stream);
  if (writesDevice(kind) && !readsDevice(kind))
    return callDriver(cuMemcpyHtoDAsync, to, from, size, stream);
  if (kind == cudaMemcpyDeviceToDevice)
    return callDriver(cuMemcpyDtoDAsync, to, from, size, stream);
  return callDriver(cuMemcpyAsync, to, from, size, stream);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size,
                       cudaMemcpyKind kind) {
  return waitFor(cudaMemcpyAsync(to, from, size, kind, nullptr));
}

cudaError_t cudaMemcpyPeerAsync(void *to, int toDevice, const void *from,
                                int fromDevice, size_t size,
                                cudaStream_t stream) {
  RETURN_IF_FAILED(checkDevice(toDevice));
  RETURN_IF_FAILED(checkDevice(fromDevice));
  return cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToDevice, stream);
}

cudaError_t cudaMemcpyPeer(void *to, int toDevice, const void *from,
                           int fromDevice, size_t size) {
  return waitFor(
      cudaMemcpyPeerAsync(to, toDevice, from, fromDevice, size, nullptr));
}

// Only the headers of CUDA 13.2 and later declare this call.
extern "C" cudaError_t cudaMemcpyWithAttributesAsync(void *to, const void *from,
                                                     size_t size,
                                                     cudaMemcpyAttributes *,
                                                     cudaStream_t stream) {
  return cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream);
}

cudaError_t cudaMemcpyBatchAsync(void *const *targets,
                                 const void *const *sources,
                                 const size_t *sizes, size_t count,
                                 cudaMemcpyAttributes *attributes,
                                 size_t *starts, size_t numAttributes,
                                 cudaStream_t stream) {
  return callDriver(cuMemcpyBatchAsync, targets, sources, sizes, count,
                    attributes, starts, numAttributes, stream);
}

static cudaError_t findPartOfVariable(const void *symbol, size_t offset,
                                      size_t size, char *&address) {
  DeviceVariable variable;
  RETURN_IF_FAILED(findVariable(symbol, variable));
  if (offset > variable.size || size > variable.size - offset)
    return record(cudaErrorInvalidValue);
  address = variable.address + offset;
  return cudaSuccess;
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from,
                                    size_t size, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  RETURN_IF_FAILED(checkDirection(kind, false, true));
  char *to = nullptr;
  RETURN_IF_FAILED(findPartOfVariable(symbol, offset, size, to));
  return cudaMemcpyAsync(to, from, size, kind, stream);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from,
                               size_t size, size_t offset,
                               cudaMemcpyKind kind) {
  return waitFor(
      cudaMemcpyToSymbolAsync(symbol, from, size, offset, kind, nullptr));
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size,
                                      size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  RETURN_IF_FAILED(checkDirection(kind, true, false));
  char *from = nullptr;
  RETURN_IF_FAILED(findPartOfVariable(symbol, offset, size, from));
  return cudaMemcpyAsync(to, from, size, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size,
                                 size_t offset, cudaMemcpyKind kind) {
  return waitFor(
      cudaMemcpyFromSymbolAsync(to, symbol, size, offset, kind, nullptr));
}

//===----------------------------------------------------------------------===//
// Boxes
//===----------------------------------------------------------------------===//

namespace {
/// The corner of a box in an array or in pitched memory.
struct Corner {
  cudaArray_const_t array;
  cudaPitchedPtr memory;
  /// `x` counts bytes.
  cudaPos position;
};
} // namespace

static Corner inArray(cudaArray_const_t array, size_t x, size_t y) {
  return {array, {}, {x, y, 0}};
}

static Corner inMemory(const void *address, size_t pitch, size_t height) {
  return {nullptr, {const_cast<void *>(address), pitch, pitch, height}, {}};
}

static CUmemorytype getMemoryType(const Corner &corner, bool isOnDevice) {
  if (corner.array)
    return CU_MEMORYTYPE_ARRAY;
  return isOnDevice ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_UNIFIED;
}

/// The width of `extent` counts bytes.
static cudaError_t copyBox(const Corner &to, const Corner &from,
                           cudaExtent extent, cudaMemcpyKind kind,
                           cudaStream_t stream) {
  RETURN_IF_FAILED(checkDirection(kind, from.array, to.array));
  if (!extent.width || !extent.height || !extent.depth)
    return callDriver(cuStreamQuery, stream);
  for (const Corner *corner : {&to, &from}) {
    if (!corner->array == !corner->memory.ptr)
      return record(cudaErrorInvalidValue);
    if (!corner->array && corner->memory.pitch < extent.width)
      return record(cudaErrorInvalidPitchValue);
  }

  CUDA_MEMCPY3D copy{};
  copy.srcMemoryType = getMemoryType(from, readsDevice(kind));
  copy.srcArray = toDriver<CUarray>(from.array);
  copy.srcDevice = toDriver<CUdeviceptr>(from.memory.ptr);
  copy.srcPitch = from.memory.pitch;
  copy.srcHeight = from.memory.ysize;
  copy.srcXInBytes = from.position.x;
  copy.srcY = from.position.y;
  copy.srcZ = from.position.z;
  copy.dstMemoryType = getMemoryType(to, writesDevice(kind));
  copy.dstArray = toDriver<CUarray>(to.array);
  copy.dstDevice = toDriver<CUdeviceptr>(to.memory.ptr);
  copy.dstPitch = to.memory.pitch;
  copy.dstHeight = to.memory.ysize;
  copy.dstXInBytes = to.position.x;
  copy.dstY = to.position.y;
  copy.dstZ = to.position.z;
  copy.WidthInBytes = extent.width;
  copy.Height = extent.height;
  copy.Depth = extent.depth;
  return callDriver(cuMemcpy3DAsync, &copy, stream);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from,
                              size_t fromPitch, size_t width, size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
  return copyBox(inMemory(to, toPitch, height),
                 inMemory(from, fromPitch, height), {width, height, 1}, kind,
                 stream);
}

cudaError_t cudaMemcpy2D(void *to, size_t toPitch, const void *from,
                         size_t fromPitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
  return waitFor(cudaMemcpy2DAsync(to, toPitch, from, fromPitch, width, height,
                                   kind, nullptr));
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y,
                                     const void *from, size_t pitch,
                                     size_t width, size_t height,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  return copyBox(inArray(to, x, y), inMemory(from, pitch, height),
                 {width, height, 1}, kind, stream);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y,
                                const void *from, size_t pitch, size_t width,
                                size_t height, cudaMemcpyKind kind) {
  return waitFor(cudaMemcpy2DToArrayAsync(to, x, y, from, pitch, width, height,
                                          kind, nullptr));
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *to, size_t pitch,
                                       cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height,
                                       cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  return copyBox(inMemory(to, pitch, height), inArray(from, x, y),
                 {width, height, 1}, kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch,
                                  cudaArray_const_t from, size_t x, size_t y,
                                  size_t width, size_t height,
                                  cudaMemcpyKind kind) {
  return waitFor(cudaMemcpy2DFromArrayAsync(to, pitch, from, x, y, width,
                                            height, kind, nullptr));
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t toX, size_t toY,
                                     cudaArray_const_t from, size_t fromX,
                                     size_t fromY, size_t width, size_t height,
                                     cudaMemcpyKind kind) {
  return waitFor(copyBox(inArray(to, toX, toY), inArray(from, fromX, fromY),
                         {width, height, 1}, kind, nullptr));
}

static size_t getElementBytes(const CUDA_ARRAY3D_DESCRIPTOR &array) {
  return ElementFormat{array.Format, array.NumChannels}.getBytes();
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy,
                              cudaStream_t stream) {
  if (!copy)
    return record(cudaErrorInvalidValue);
  Corner to{copy->dstArray, copy->dstPtr, copy->dstPos};
  Corner from{copy->srcArray, copy->srcPtr, copy->srcPos};
  // A place in an array counts elements, and so does the width of its copy.
  size_t elementBytes = 0;
  for (Corner *corner : {&to, &from}) {
    if (!corner->array)
      continue;
    CUDA_ARRAY3D_DESCRIPTOR array{};
    RETURN_IF_FAILED(describeArray(corner->array, array));
    if ((elementBytes && elementBytes != getElementBytes(array)) ||
        corner->position.x > array.Width || copy->extent.width > array.Width)
      return record(cudaErrorInvalidValue);
    elementBytes = getElementBytes(array);
    corner->position.x *= elementBytes;
  }
  cudaExtent extent = copy->extent;
  extent.width *= std::max<size_t>(elementBytes, 1);
  return copyBox(to, from, extent, copy->kind, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy) {
  return waitFor(cudaMemcpy3DAsync(copy, nullptr));
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *peer,
                                  cudaStream_t stream) {
  if (!peer)
    return record(cudaErrorInvalidValue);
  RETURN_IF_FAILED(checkDevice(peer->srcDevice));
  RETURN_IF_FAILED(checkDevice(peer->dstDevice));
  cudaMemcpy3DParms copy{
      peer->srcArray, peer->srcPos, peer->srcPtr, peer->dstArray,
      peer->dstPos,   peer->dstPtr, peer->extent, cudaMemcpyDeviceToDevice};
  return cudaMemcpy3DAsync(&copy, stream);
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *peer) {
  return waitFor(cudaMemcpy3DPeerAsync(peer, nullptr));
}

/// Takes the array's rows as one range, and calls `copy(x, y, offset, width)`
/// for each row's share of the `size` bytes that start at `x` and `y`.
template <typename Copy>
static cudaError_t copyAlongRows(cudaArray_const_t array, size_t x, size_t y,
                                 size_t size, Copy copy) {
  CUDA_ARRAY3D_DESCRIPTOR description{};
  RETURN_IF_FAILED(describeArray(array, description));
  size_t rowBytes = description.Width * getElementBytes(description);
  size_t rows = std::max<size_t>(description.Height, 1);
  if (x >= rowBytes || y >= rows || size > (rows - y) * rowBytes - x)
    return record(cudaErrorInvalidValue);
  for (size_t offset = 0; offset < size; x = 0, ++y) {
    size_t width = std::min(rowBytes - x, size - offset);
    RETURN_IF_FAILED(copy(x, y, offset, width));
    offset += width;
  }
  return cudaSuccess;
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t startX, size_t startY,
                                   const void *from, size_t size,
                                   cudaMemcpyKind kind, cudaStream_t stream) {
  auto copy = [&](size_t x, size_t y, size_t offset, size_t width) {
    const char *row = static_cast<const char *>(from) + offset;
    return cudaMemcpy2DToArrayAsync(to, x, y, row, width, width, 1, kind,
                                    stream);
  };
  return copyAlongRows(to, startX, startY, size, copy);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t startX, size_t startY,
                              const void *from, size_t size,
                              cudaMemcpyKind kind) {
  return waitFor(
      cudaMemcpyToArrayAsync(to, startX, startY, from, size, kind, nullptr));
}

cudaError_t cudaMemcpyFromArrayAsync(void *to, cudaArray_const_t from,
                                     size_t startX, size_t startY, size_t size,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  auto copy = [&](size_t x, size_t y, size_t offset, size_t width) {
    char *row = static_cast<char *>(to) + offset;
    return cudaMemcpy2DFromArrayAsync(row, width, from, x, y, width, 1, kind,
                                      stream);
  };
  return copyAlongRows(from, startX, startY, size, copy);
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t startX,
                                size_t startY, size_t size,
                                cudaMemcpyKind kind) {
  return waitFor(
      cudaMemcpyFromArrayAsync(to, from, startX, startY, size, kind, nullptr));
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t toX, size_t toY,
                                   cudaArray_const_t from, size_t fromX,
                                   size_t fromY, size_t size,
                                   cudaMemcpyKind kind) {
  RETURN_IF_FAILED(checkDirection(kind, true, true));
  // The rows of the two arrays may differ in length.
  void *between = nullptr;
  RETURN_IF_FAILED(cudaMalloc(&between, size));
  cudaError_t result =
      cudaMemcpyFromArray(between, from, fromX, fromY, size, kind);
  if (result == cudaSuccess)
    result = cudaMemcpyToArray(to, toX, toY, between, size, kind);
  cudaFree(between);
  return result;
}

//===----------------------------------------------------------------------===//
// Setting
//===----------------------------------------------------------------------===//

cudaError_t cudaMemsetAsync(void *to, int value, size_t size,
                            cudaStream_t stream) {
  return callDriver(cuMemsetD8Async, to, value, size, stream);
}

cudaError_t cudaMemset(void *to, int value, size_t size) {
  return waitFor(cudaMemsetAsync(to, value, size, nullptr));
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width,
                              size_t height, cudaStream_t stream) {
  return callDriver(cuMemsetD2D8Async, to, pitch, value, width, height, stream);
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t width,
                         size_t height) {
  return waitFor(cudaMemset2DAsync(to, pitch, value, width, height, nullptr));
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  if (!extent.width || !extent.height || !extent.depth)
    return callDriver(cuStreamQuery, stream);
  if (extent.depth > 1 && extent.height > to.ysize)
    return record(cudaErrorInvalidValue);
  for (size_t z = 0; z < extent.depth; ++z) {
    char *slice = static_cast<char *>(to.ptr) + z * to.ysize * to.pitch;
    RETURN_IF_FAILED(cudaMemset2DAsync(slice, to.pitch, value, extent.width,
                                       extent.height, stream));
  }
  return cudaSuccess;
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return waitFor(cudaMemset3DAsync(to, value, extent, nullptr));
}
