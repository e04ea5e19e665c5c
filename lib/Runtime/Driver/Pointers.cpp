//===- Pointers.cpp - What is known of an address -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Memory.h"

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

namespace {
/// The attributes of an address. The defaults are those of an unknown address.
struct PointerInfo {
  explicit PointerInfo(CUdeviceptr address);
  bool isKnown() const { return memoryType != 0; }
  /// Stores an attribute in the type that the manual gives it.
  CUresult get(CUpointer_attribute attribute, void *data) const;

  unsigned memoryType = 0;
  CUdeviceptr onDevice = 0, onHost = 0;
  AllocationInfo range;
  bool isManaged = false, syncsMemops = false;
  CUcontext context = nullptr;
  CUmemoryPool pool = nullptr;
  unsigned long long bufferId = 0;
};
} // namespace

PointerInfo::PointerInfo(CUdeviceptr address) {
  std::optional<AllocationInfo> found =
      Driver::get().device.findAllocation(address);
  if (!found)
    return;
  const Allocation *allocation = Allocation::find(address);
  bool isHost = allocation && allocation->isHost();
  range = *found;
  memoryType = isHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
  isManaged = !isHost && range.origin == AllocationInfo::Origin::Unified;
  onDevice = address;
  onHost = isHost || isManaged ? address : 0;
  if (!allocation) {
    // A module's variable has no record. Its address is unique, as an id must
    // be.
    context = getCurrentContext();
    bufferId = range.address;
    return;
  }
  context = allocation->owner ? getHandle(*allocation->owner) : nullptr;
  pool = allocation->pool;
  bufferId = allocation->id;
  syncsMemops = allocation->syncsMemops;
}

template <typename T>
static CUresult store(void *data, T value) {
  return give(static_cast<T *>(data), value);
}

CUresult PointerInfo::get(CUpointer_attribute attribute, void *data) const {
  switch (attribute) {
  case CU_POINTER_ATTRIBUTE_CONTEXT:
    return store(data, context);
  case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
    return store(data, memoryType);
  case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
    return store(data, onDevice);
  case CU_POINTER_ATTRIBUTE_HOST_POINTER:
    return store(data, onHost);
  case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
    return store<unsigned>(data, syncsMemops);
  case CU_POINTER_ATTRIBUTE_BUFFER_ID:
  case CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID:
    return store(data, bufferId);
  case CU_POINTER_ATTRIBUTE_IS_MANAGED:
    return store<unsigned>(data, isManaged);
  case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
    return store<int>(data, isKnown() ? 0 : CU_DEVICE_INVALID);
  case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
  case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR:
    return store(data, range.address);
  case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
  case CU_POINTER_ATTRIBUTE_MAPPING_SIZE:
    return store(data, range.size);
  case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
    return store<unsigned>(
        data, isKnown() ? CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE : 0);
  case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
    return store(data, pool);
  case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
    return store(data, CU_MEM_HANDLE_TYPE_NONE);
  case CU_POINTER_ATTRIBUTE_MAPPED:
    return store<unsigned>(data, isKnown());
  case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
  case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
  case CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE:
    return store<unsigned>(data, false);
  default:
    return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuPointerGetAttribute(void *data, CUpointer_attribute attribute,
                               CUdeviceptr address) {
  Call call;
  PTX_TRY(call.needDriver());
  PointerInfo info(address);
  PTX_REQUIRE(info.isKnown());
  PTX_REQUIRE(attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || info.onHost);
  return info.get(attribute, data);
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes,
                                void **data, CUdeviceptr address) {
  Call call;
  PTX_TRY(call.needDriver());
  PTX_REQUIRE(count != 0 && attributes && data);
  PointerInfo info(address);
  for (unsigned i = 0; i < count; ++i)
    PTX_TRY(info.get(attributes[i], data[i]));
  return CUDA_SUCCESS;
}

CUresult cuPointerSetAttribute(const void *value, CUpointer_attribute attribute,
                               CUdeviceptr address) {
  Call call;
  PTX_TRY(call.needDriver());
  Allocation *allocation = Allocation::find(address);
  PTX_REQUIRE(value && allocation &&
              attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS);
  allocation->syncsMemops = *static_cast<const bool *>(value);
  return CUDA_SUCCESS;
}

//===----------------------------------------------------------------------===//
// Hints for managed memory, which never moves here
//===----------------------------------------------------------------------===//

static CUresult checkManagedRange(CUdeviceptr address, size_t size) {
  PointerInfo info(address);
  PTX_REQUIRE(info.isManaged &&
              size <= info.range.address + info.range.size - address);
  return CUDA_SUCCESS;
}

static CUresult checkLocation(CUmemLocation location) {
  PTX_REQUIRE(location.type >= CU_MEM_LOCATION_TYPE_DEVICE &&
              location.type <= CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT);
  return Call().needDevice(
      location.type == CU_MEM_LOCATION_TYPE_DEVICE ? location.id : 0);
}

CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t size,
                            CUmemLocation location, unsigned flags,
                            CUstream stream) {
  Call call;
  PTX_TRY(call.needStream(stream));
  PTX_REQUIRE(size != 0 && flags == 0);
  PTX_TRY(checkManagedRange(address, size));
  return checkLocation(location);
}

CUresult cuMemPrefetchBatchAsync(CUdeviceptr *addresses, size_t *sizes,
                                 size_t count, CUmemLocation *locations,
                                 size_t *starts, size_t numLocations,
                                 unsigned long long flags, CUstream stream) {
  PTX_REQUIRE(addresses && sizes && locations && starts && flags == 0);
  PTX_REQUIRE(stream && stream != CU_STREAM_LEGACY);
  PTX_REQUIRE(numLocations != 0 && starts[0] == 0);
  // A location serves the ranges from its start up to the next location's.
  for (size_t k = 0; k < numLocations; ++k) {
    size_t end = k + 1 < numLocations ? starts[k + 1] : count;
    PTX_REQUIRE(starts[k] < end && end <= count);
    for (size_t i = starts[k]; i < end; ++i)
      PTX_TRY(
          cuMemPrefetchAsync(addresses[i], sizes[i], locations[k], 0, stream));
  }
  return CUDA_SUCCESS;
}

CUresult cuMemAdvise(CUdeviceptr address, size_t size, CUmem_advise advice,
                     CUmemLocation location) {
  Call call;
  PTX_TRY(call.needContext());
  PTX_REQUIRE(size != 0 && advice >= CU_MEM_ADVISE_SET_READ_MOSTLY &&
              advice <= CU_MEM_ADVISE_UNSET_ACCESSED_BY);
  PTX_TRY(checkManagedRange(address, size));
  bool usesLocation = advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION ||
                      advice >= CU_MEM_ADVISE_SET_ACCESSED_BY;
  return usesLocation ? checkLocation(location) : CUDA_SUCCESS;
}

CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr address,
                                size_t size, unsigned flags) {
  Call call;
  PTX_TRY(call.needStream(stream));
  PTX_REQUIRE(llvm::has_single_bit(flags) && flags <= CU_MEM_ATTACH_SINGLE);
  return checkManagedRange(address, size);
}
