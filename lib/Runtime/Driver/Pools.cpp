//===- Pools.cpp - Stream-ordered memory ----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Memory.h"

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

using Kind = Allocation::Kind;

namespace {
/// A pool keeps no freed memory, so that a use after the free is a fault.
struct Pool : Object {
  using Handle = CUmemoryPool;
  explicit Pool(Kind type) : type(type) {}

  Kind type;
  uint64_t maxBytes = UINT64_MAX;
  uint64_t usedBytes = 0, mostUsedBytes = 0, mostReservedBytes = 0;
  uint64_t releaseThreshold = 0;
  std::map<CUmemPool_attribute, int> reusePolicies = {
      {CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES, 1},
      {CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC, 1},
      {CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES, 1}};
};

/// The pools that serve one kind of memory.
struct PoolChoice {
  Pool *standard = nullptr, *current = nullptr;
};
} // namespace

static PoolChoice &getChoice(Kind kind) {
  static std::map<Kind, PoolChoice> choices;
  PoolChoice &choice = choices[kind];
  if (!choice.standard)
    choice.standard = choice.current =
        &Driver::get().create<Pool>(nullptr, kind);
  return choice;
}

static CUresult findKind(const CUmemLocation *location,
                         CUmemAllocationType type, Kind &kind) {
  PTX_TRY(Call().needDriver());
  PTX_REQUIRE(location &&
              isAtMost(location->type, CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT));
  bool isDevice = location->type == CU_MEM_LOCATION_TYPE_DEVICE;
  PTX_REQUIRE(!isDevice || location->id == 0);
  if (type == CU_MEM_ALLOCATION_TYPE_MANAGED)
    return give(&kind, Kind::Managed);
  PTX_REQUIRE(type == CU_MEM_ALLOCATION_TYPE_PINNED &&
              location->type != CU_MEM_LOCATION_TYPE_INVALID);
  return give(&kind, isDevice ? Kind::Device : Kind::Pinned);
}

void ptx::runtime::returnToPool(CUmemoryPool handle, size_t size) {
  if (Pool *pool = Driver::get().find<Pool>(handle))
    pool->usedBytes -= size;
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t size,
                                 CUmemoryPool handle, CUstream stream) {
  Call call;
  PTX_TRY(call.needStream(stream));
  Pool *pool = call.driver.find<Pool>(handle);
  PTX_REQUIRE(address && pool);
  if (size == 0)
    return give(address, 0);
  if (size > pool->maxBytes - pool->usedBytes)
    return CUDA_ERROR_OUT_OF_MEMORY;
  // A pool's memory belongs to the device, and outlives the context.
  Allocation *allocation = nullptr;
  PTX_TRY(allocate(nullptr, pool->type, size, allocation));
  allocation->pool = handle;
  pool->usedBytes += size;
  pool->mostUsedBytes = std::max(pool->mostUsedBytes, pool->usedBytes);
  pool->mostReservedBytes = std::max(pool->mostReservedBytes, pool->usedBytes);
  return give(address, allocation->address);
}

CUresult cuMemAllocAsync(CUdeviceptr *address, size_t size, CUstream stream) {
  Call call;
  return cuMemAllocFromPoolAsync(
      address, size, getHandle(*getChoice(Kind::Device).current), stream);
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  PTX_TRY(Call().needStream(stream));
  return address ? cuMemFree(address) : CUDA_SUCCESS;
}

CUresult cuMemPoolCreate(CUmemoryPool *handle,
                         const CUmemPoolProps *properties) {
  Call call;
  PTX_REQUIRE(handle && properties);
  Kind kind = Kind::Device;
  PTX_TRY(findKind(&properties->location, properties->allocType, kind));
  if (properties->handleTypes != CU_MEM_HANDLE_TYPE_NONE)
    return refuseUnsupported("a pool that other processes can share");
  Pool &pool = call.driver.create<Pool>(nullptr, kind);
  if (properties->maxSize != 0)
    pool.maxBytes = properties->maxSize;
  return give(handle, getHandle(pool));
}

CUresult cuMemPoolDestroy(CUmemoryPool handle) {
  Call call;
  Pool *pool = call.driver.find<Pool>(handle);
  PTX_REQUIRE(pool);
  PoolChoice &choice = getChoice(pool->type);
  PTX_REQUIRE(pool != choice.standard);
  if (pool == choice.current)
    choice.current = choice.standard;
  call.driver.destroy(*pool);
  return CUDA_SUCCESS;
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t) {
  PTX_REQUIRE(Call().driver.find<Pool>(pool));
  return CUDA_SUCCESS;
}

static uint64_t *findCount(Pool &pool, CUmemPool_attribute attribute) {
  switch (attribute) {
  case CU_MEMPOOL_ATTR_RELEASE_THRESHOLD:
    return &pool.releaseThreshold;
  case CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT:
  case CU_MEMPOOL_ATTR_USED_MEM_CURRENT:
    return &pool.usedBytes;
  case CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH:
    return &pool.mostReservedBytes;
  case CU_MEMPOOL_ATTR_USED_MEM_HIGH:
    return &pool.mostUsedBytes;
  default:
    return nullptr;
  }
}

CUresult cuMemPoolGetAttribute(CUmemoryPool handle,
                               CUmemPool_attribute attribute, void *value) {
  Call call;
  Pool *pool = call.driver.find<Pool>(handle);
  PTX_REQUIRE(pool);
  if (uint64_t *count = findCount(*pool, attribute))
    return give(static_cast<uint64_t *>(value), *count);
  if (pool->reusePolicies.count(attribute))
    return give(static_cast<int *>(value), pool->reusePolicies[attribute]);
  return refuseUnsupported("the attribute " + Twine(attribute) + " of a pool");
}

CUresult cuMemPoolSetAttribute(CUmemoryPool handle,
                               CUmemPool_attribute attribute, void *value) {
  Call call;
  Pool *pool = call.driver.find<Pool>(handle);
  PTX_REQUIRE(pool && value);
  if (pool->reusePolicies.count(attribute))
    return give(&pool->reusePolicies[attribute], *static_cast<int *>(value));
  uint64_t *count = findCount(*pool, attribute);
  PTX_REQUIRE(count && count != &pool->usedBytes);
  uint64_t wanted = *static_cast<uint64_t *>(value);
  if (count == &pool->releaseThreshold)
    return give(count, wanted);
  // A high-water mark can only be reset.
  PTX_REQUIRE(wanted == 0);
  return give(count, pool->usedBytes);
}

CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *accesses,
                            size_t count) {
  PTX_REQUIRE(Call().driver.find<Pool>(pool) && (accesses || count == 0));
  for (const CUmemAccessDesc &access : ArrayRef(accesses, count)) {
    Kind kind = Kind::Device;
    PTX_TRY(findKind(&access.location, CU_MEM_ALLOCATION_TYPE_PINNED, kind));
    if (access.flags != CU_MEM_ACCESS_FLAGS_PROT_READWRITE)
      return refuseUnsupported("limiting the access to a pool");
  }
  return CUDA_SUCCESS;
}

CUresult cuMemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool handle,
                            CUmemLocation *location) {
  Call call;
  Pool *pool = call.driver.find<Pool>(handle);
  PTX_REQUIRE(pool);
  Kind accessor = Kind::Device;
  PTX_TRY(findKind(location, CU_MEM_ALLOCATION_TYPE_PINNED, accessor));
  return give(flags, pool->type == Kind::Device && accessor != Kind::Device
                         ? CU_MEM_ACCESS_FLAGS_PROT_NONE
                         : CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
}

CUresult cuMemGetDefaultMemPool(CUmemoryPool *pool, CUmemLocation *location,
                                CUmemAllocationType type) {
  Call call;
  Kind kind = Kind::Device;
  PTX_TRY(findKind(location, type, kind));
  return give(pool, getHandle(*getChoice(kind).standard));
}

CUresult cuMemGetMemPool(CUmemoryPool *pool, CUmemLocation *location,
                         CUmemAllocationType type) {
  Call call;
  Kind kind = Kind::Device;
  PTX_TRY(findKind(location, type, kind));
  return give(pool, getHandle(*getChoice(kind).current));
}

CUresult cuMemSetMemPool(CUmemLocation *location, CUmemAllocationType type,
                         CUmemoryPool handle) {
  Call call;
  Kind kind = Kind::Device;
  PTX_TRY(findKind(location, type, kind));
  Pool *pool = call.driver.find<Pool>(handle);
  PTX_REQUIRE(pool && pool->type == kind);
  return give(&getChoice(kind).current, pool);
}

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device) {
  PTX_TRY(Call().needDevice(device));
  CUmemLocation location = toLocation(device);
  return cuMemGetDefaultMemPool(pool, &location, CU_MEM_ALLOCATION_TYPE_PINNED);
}

CUresult cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice device) {
  PTX_REQUIRE(device == 0);
  CUmemLocation location = toLocation(device);
  return cuMemGetMemPool(pool, &location, CU_MEM_ALLOCATION_TYPE_PINNED);
}

CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool) {
  PTX_REQUIRE(device == 0);
  CUmemLocation location = toLocation(device);
  return cuMemSetMemPool(&location, CU_MEM_ALLOCATION_TYPE_PINNED, pool);
}
