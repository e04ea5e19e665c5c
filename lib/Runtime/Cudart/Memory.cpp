//===- Memory.cpp - Allocating memory -------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Calls.h"

#include <iterator>

using namespace mlir::ptx::cudart;

static_assert(sizeof(cudaMemLocation) == sizeof(CUmemLocation));
static_assert(sizeof(cudaMemPoolProps) == sizeof(CUmemPoolProps));
static_assert(sizeof(cudaMemAccessDesc) == sizeof(CUmemAccessDesc));

/// Unlike the driver, the runtime gives a null pointer for no bytes.
static cudaError_t allocateNothing(void **address) {
  RETURN_IF_FAILED(bindContext());
  if (!address)
    return record(cudaErrorInvalidValue);
  *address = nullptr;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void **address, size_t size) {
  return size ? callDriver(cuMemAlloc, address, size)
              : allocateNothing(address);
}

cudaError_t cudaMallocManaged(void **address, size_t size, unsigned flags) {
  return size ? callDriver(cuMemAllocManaged, address, size, flags)
              : allocateNothing(address);
}

cudaError_t cudaMallocPitch(void **address, size_t *pitch, size_t width,
                            size_t height) {
  if (!pitch)
    return record(cudaErrorInvalidValue);
  *pitch = 0;
  if (!width || !height)
    return allocateNothing(address);
  constexpr unsigned widestAccess = 16;
  return callDriver(cuMemAllocPitch, address, pitch, width, height,
                    widestAccess);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *result, cudaExtent extent) {
  size_t rows = 0;
  if (!result)
    return record(cudaErrorInvalidValue);
  if (__builtin_mul_overflow(extent.height, extent.depth, &rows))
    return record(cudaErrorMemoryAllocation);
  result->xsize = extent.width;
  result->ysize = extent.height;
  return cudaMallocPitch(&result->ptr, &result->pitch, extent.width, rows);
}

cudaError_t cudaFree(void *address) { return callDriver(cuMemFree, address); }

cudaError_t cudaHostAlloc(void **address, size_t size, unsigned flags) {
  return callDriver(cuMemHostAlloc, address, size, flags);
}

cudaError_t cudaMallocHost(void **address, size_t size) {
  return cudaHostAlloc(address, size, cudaHostAllocDefault);
}

cudaError_t cudaFreeHost(void *address) {
  return callDriver(cuMemFreeHost, address);
}

cudaError_t cudaHostRegister(void *address, size_t size, unsigned flags) {
  return callDriver(cuMemHostRegister, address, size, flags);
}

cudaError_t cudaHostUnregister(void *address) {
  return callDriver(cuMemHostUnregister, address);
}

cudaError_t cudaHostGetDevicePointer(void **onDevice, void *onHost,
                                     unsigned flags) {
  return callDriver(cuMemHostGetDevicePointer, onDevice, onHost, flags);
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *address) {
  return callDriver(cuMemHostGetFlags, flags, address);
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total) {
  return callDriver(cuMemGetInfo, free, total);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes,
                                     const void *address) {
  if (!attributes)
    return record(cudaErrorInvalidValue);
  *attributes = {};
  unsigned type = 0, isManaged = 0;
  CUpointer_attribute names[] = {
      CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
      CU_POINTER_ATTRIBUTE_DEVICE_POINTER, CU_POINTER_ATTRIBUTE_HOST_POINTER};
  void *values[] = {&type, &isManaged, &attributes->devicePointer,
                    &attributes->hostPointer};
  RETURN_IF_FAILED(callDriver(cuPointerGetAttributes, std::size(names), names,
                              values, address));
  attributes->type =
      isManaged ? cudaMemoryTypeManaged : static_cast<cudaMemoryType>(type);
  if (attributes->type == cudaMemoryTypeUnregistered) {
    attributes->device = cudaInvalidDeviceId;
    attributes->hostPointer = const_cast<void *>(address);
  }
  return cudaSuccess;
}

//===----------------------------------------------------------------------===//
// Hints for managed memory
//===----------------------------------------------------------------------===//

static CUmemLocation toDriverLocation(cudaMemLocation location) {
  CUmemLocation result{};
  result.type = static_cast<CUmemLocationType>(location.type);
  result.id = location.id;
  return result;
}

cudaError_t cudaMemPrefetchAsync(const void *address, size_t size,
                                 cudaMemLocation location, unsigned flags,
                                 cudaStream_t stream) {
  return callDriver(cuMemPrefetchAsync, address, size,
                    toDriverLocation(location), flags, stream);
}

cudaError_t cudaMemPrefetchBatchAsync(void **addresses, size_t *sizes,
                                      size_t count, cudaMemLocation *locations,
                                      size_t *starts, size_t numLocations,
                                      unsigned long long flags,
                                      cudaStream_t stream) {
  return callDriver(cuMemPrefetchBatchAsync, addresses, sizes, count, locations,
                    starts, numLocations, flags, stream);
}

cudaError_t cudaMemAdvise(const void *address, size_t size,
                          cudaMemoryAdvise advice, cudaMemLocation location) {
  return callDriver(cuMemAdvise, address, size, advice,
                    toDriverLocation(location));
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *address,
                                     size_t size, unsigned flags) {
  return callDriver(cuStreamAttachMemAsync, stream, address, size, flags);
}

//===----------------------------------------------------------------------===//
// Stream-ordered memory
//===----------------------------------------------------------------------===//

cudaError_t cudaMallocAsync(void **address, size_t size, cudaStream_t stream) {
  return callDriver(cuMemAllocAsync, address, size, stream);
}

cudaError_t cudaMallocFromPoolAsync(void **address, size_t size,
                                    cudaMemPool_t pool, cudaStream_t stream) {
  return callDriver(cuMemAllocFromPoolAsync, address, size, pool, stream);
}

cudaError_t cudaFreeAsync(void *address, cudaStream_t stream) {
  return callDriver(cuMemFreeAsync, address, stream);
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
  return callDriver(cuDeviceGetDefaultMemPool, pool, device);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
  return callDriver(cuDeviceGetMemPool, pool, device);
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return callDriver(cuDeviceSetMemPool, device, pool);
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool,
                              const cudaMemPoolProps *properties) {
  return callDriver(cuMemPoolCreate, pool, properties);
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return callDriver(cuMemPoolDestroy, pool);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keptBytes) {
  return callDriver(cuMemPoolTrimTo, pool, keptBytes);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool,
                                    cudaMemPoolAttr attribute, void *value) {
  return callDriver(cuMemPoolSetAttribute, pool, attribute, value);
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool,
                                    cudaMemPoolAttr attribute, void *value) {
  return callDriver(cuMemPoolGetAttribute, pool, attribute, value);
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool,
                                 const cudaMemAccessDesc *accesses,
                                 size_t count) {
  return callDriver(cuMemPoolSetAccess, pool, accesses, count);
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 cudaMemLocation *location) {
  return callDriver(cuMemPoolGetAccess, flags, pool, location);
}

cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t *pool,
                                     cudaMemLocation *location,
                                     cudaMemAllocationType type) {
  return callDriver(cuMemGetDefaultMemPool, pool, location, type);
}

cudaError_t cudaMemGetMemPool(cudaMemPool_t *pool, cudaMemLocation *location,
                              cudaMemAllocationType type) {
  return callDriver(cuMemGetMemPool, pool, location, type);
}

cudaError_t cudaMemSetMemPool(cudaMemLocation *location,
                              cudaMemAllocationType type, cudaMemPool_t pool) {
  return callDriver(cuMemSetMemPool, location, type, pool);
}
