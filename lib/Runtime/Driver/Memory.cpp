//===- Memory.cpp - Allocating and registering memory ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Memory.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Process.h"

#include <sys/mman.h>

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

using Kind = Allocation::Kind;

static std::map<CUdeviceptr, Allocation *> &getAllocations() {
  static std::map<CUdeviceptr, Allocation *> allocations;
  return allocations;
}

Allocation::Allocation(Kind type, CUdeviceptr address, size_t size)
    : type(type), address(address), size(size) {
  getAllocations()[address] = this;
}

Allocation::~Allocation() {
  getAllocations().erase(address);
  llvm::cantFail(Driver::get().device.free(address));
  returnToPool(pool, size);
}

Allocation *Allocation::find(CUdeviceptr address) {
  auto above = getAllocations().upper_bound(address);
  if (above == getAllocations().begin())
    return nullptr;
  Allocation *below = std::prev(above)->second;
  return address - below->address < below->size ? below : nullptr;
}

CUresult ptx::runtime::allocate(Context *owner, Kind kind, size_t size,
                                Allocation *&allocation) {
  assert(kind != Kind::Registered && "that memory is the program's");
  PTX_REQUIRE(size != 0);
  Driver &driver = Driver::get();
  llvm::Expected<DeviceAddress> address =
      kind == Kind::Device ? driver.device.allocate(size)
                           : driver.device.allocateUnified(size);
  PTX_TRY(check(address.takeError()));
  allocation = &driver.create<Allocation>(owner, kind, *address, size);
  return CUDA_SUCCESS;
}

bool ptx::runtime::isHostMemory(CUdeviceptr address, size_t size) {
  CUdeviceptr page =
      llvm::alignDown(address, llvm::sys::Process::getPageSizeEstimate());
  // With MS_ASYNC, Linux only checks that the pages are mapped.
  return address + size >= address &&
         msync(toPointer(page), address - page + size, MS_ASYNC) == 0;
}

/// Frees the allocation that starts at the address, if it is of such a kind.
static bool release(CUdeviceptr address, std::initializer_list<Kind> kinds) {
  Allocation *allocation = Allocation::find(address);
  if (!allocation || allocation->address != address ||
      !llvm::is_contained(kinds, allocation->type))
    return false;
  Driver::get().destroy(*allocation);
  return true;
}

//===----------------------------------------------------------------------===//
// The device's memory
//===----------------------------------------------------------------------===//

static CUresult allocateInContext(CUdeviceptr *address, Kind kind,
                                  size_t size) {
  Call call;
  PTX_TRY(call.needContext());
  PTX_REQUIRE(address);
  Allocation *allocation = nullptr;
  PTX_TRY(allocate(call.context, kind, size, allocation));
  return give(address, allocation->address);
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t size) {
  return allocateInContext(address, Kind::Device, size);
}

CUresult cuMemAllocManaged(CUdeviceptr *address, size_t size, unsigned flags) {
  PTX_REQUIRE(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST);
  return allocateInContext(address, Kind::Managed, size);
}

CUresult cuMemAllocPitch(CUdeviceptr *address, size_t *pitch, size_t width,
                         size_t height, unsigned elementSize) {
  PTX_REQUIRE(elementSize == 4 || elementSize == 8 || elementSize == 16);
  PTX_REQUIRE(pitch && width <= INT32_MAX);
  *pitch = llvm::alignTo(width, 512);
  return cuMemAlloc(address, llvm::SaturatingMultiply(*pitch, height));
}

CUresult cuMemFree(CUdeviceptr address) {
  Call call;
  PTX_TRY(call.needDriver());
  // With unified addressing, a thread needs no context to free memory.
  Allocation *allocation = Allocation::find(address);
  if (!allocation)
    PTX_TRY(call.needContext());
  else if (allocation->owner)
    PTX_TRY(allocation->owner->stickyError);
  // Pinned memory has a call of its own, unless it is from a pool.
  if (allocation && allocation->pool && allocation->isHost())
    PTX_REQUIRE(release(address, {Kind::Pinned}));
  else
    PTX_REQUIRE(address == 0 ||
                release(address, {Kind::Device, Kind::Managed}));
  return CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t *free, size_t *total) {
  Call call;
  PTX_TRY(call.needContext());
  giveIfWanted(free, call.driver.device.getFreeBytes());
  giveIfWanted(total, call.driver.device.getOptions().memoryBytes);
  return CUDA_SUCCESS;
}

CUresult cuMemGetAddressRange(CUdeviceptr *start, size_t *size,
                              CUdeviceptr address) {
  Call call;
  PTX_TRY(call.needContext());
  std::optional<AllocationInfo> range =
      call.driver.device.findAllocation(address);
  if (!range)
    return CUDA_ERROR_NOT_FOUND;
  giveIfWanted(start, range->address);
  giveIfWanted(size, range->size);
  return CUDA_SUCCESS;
}

//===----------------------------------------------------------------------===//
// The host's memory
//===----------------------------------------------------------------------===//

CUresult cuMemHostAlloc(void **pointer, size_t size, unsigned flags) {
  Call call;
  PTX_TRY(call.needContext());
  constexpr unsigned allFlags = CU_MEMHOSTALLOC_PORTABLE |
                                CU_MEMHOSTALLOC_DEVICEMAP |
                                CU_MEMHOSTALLOC_WRITECOMBINED;
  PTX_REQUIRE(pointer && (flags & ~allFlags) == 0);
  if (size == 0)
    return give(pointer, nullptr);
  Allocation *allocation = nullptr;
  PTX_TRY(allocate(call.context, Kind::Pinned, size, allocation));
  allocation->hostFlags = flags;
  return give(pointer, toPointer(allocation->address));
}

CUresult cuMemAllocHost(void **pointer, size_t size) {
  return cuMemHostAlloc(pointer, size, 0);
}

CUresult cuMemFreeHost(void *pointer) {
  Call call;
  PTX_TRY(call.needContext());
  PTX_REQUIRE(!pointer || release(toAddress(pointer), {Kind::Pinned}));
  return CUDA_SUCCESS;
}

CUresult cuMemHostRegister(void *pointer, size_t size, unsigned flags) {
  Call call;
  PTX_TRY(call.needContext());
  CUdeviceptr address = toAddress(pointer);
  PTX_REQUIRE(size != 0 && isHostMemory(address, size));
  if (flags & (CU_MEMHOSTREGISTER_IOMEMORY | CU_MEMHOSTREGISTER_READ_ONLY))
    return refuseUnsupported("registering read-only or I/O memory");
  PTX_REQUIRE((flags & ~(CU_MEMHOSTREGISTER_PORTABLE |
                         CU_MEMHOSTREGISTER_DEVICEMAP)) == 0);
  if (llvm::errorToBool(
          call.driver.device.mapUnified({toPointer(address), size})))
    return CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
  call.driver.create<Allocation>(call.context, Kind::Registered, address, size)
      .hostFlags = flags;
  return CUDA_SUCCESS;
}

CUresult cuMemHostUnregister(void *pointer) {
  Call call;
  PTX_TRY(call.needContext());
  PTX_REQUIRE(pointer);
  return release(toAddress(pointer), {Kind::Registered})
             ? CUDA_SUCCESS
             : CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED;
}

CUresult cuMemHostGetFlags(unsigned *flags, void *pointer) {
  Call call;
  PTX_TRY(call.needContext());
  Allocation *allocation = Allocation::find(toAddress(pointer));
  PTX_REQUIRE(allocation && allocation->isHost());
  // With unified addressing, all pinned memory is mapped.
  return give(flags, allocation->hostFlags | CU_MEMHOSTALLOC_DEVICEMAP);
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *address, void *pointer,
                                   unsigned flags) {
  PTX_REQUIRE(flags == 0);
  PTX_TRY(cuMemHostGetFlags(&flags, pointer));
  return give(address, toAddress(pointer));
}
