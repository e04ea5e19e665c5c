//===- Memory.h - Allocations and copies ----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_RUNTIME_DRIVER_MEMORY_H
#define PTX_LIB_RUNTIME_DRIVER_MEMORY_H

#include "Driver/Driver.h"

namespace mlir::ptx::runtime {

/// What the driver knows of memory that the program has allocated or
/// registered. The memory is freed with it.
struct Allocation : Object {
  enum class Kind : uint8_t { Device, Managed, Pinned, Registered };

  Allocation(Kind type, CUdeviceptr address, size_t size);
  ~Allocation() override;
  /// The allocation that holds the address, or null. A module's variables have
  /// none.
  static Allocation *find(CUdeviceptr address);

  bool isHost() const {
    return type == Kind::Pinned || type == Kind::Registered;
  }

  Kind type;
  CUdeviceptr address;
  size_t size;
  /// The flags of `cuMemHostAlloc` or `cuMemHostRegister`.
  unsigned hostFlags = 0;
  bool syncsMemops = false;
  CUmemoryPool pool = nullptr;
};

/// Allocates memory of any kind but Registered, which lasts no longer than
/// `owner`.
CUresult allocate(Context *owner, Allocation::Kind kind, size_t size,
                  Allocation *&allocation);

/// Takes the bytes of a freed allocation off its pool's count.
void returnToPool(CUmemoryPool pool, size_t size);

/// Whether the range is mapped in this process. Copies check this, so that a
/// stale address of the device gives an error and not a crash.
bool isHostMemory(CUdeviceptr address, size_t size);

/// Rows of bytes at one end of a copy.
struct Rows {
  /// The first byte that is copied.
  CUdeviceptr address = 0;
  /// The distances from one row, and from one layer, to the next.
  size_t pitch = 0, layerPitch = 0;
  /// If false, the memory may be the host's or the device's.
  bool mustBeOnDevice = false;
};

/// Copies `depth` layers of `height` rows of `width` bytes, or nothing if they
/// do not fit. The caller holds the driver's lock.
CUresult copyRows(const Rows &to, const Rows &from, size_t width,
                  size_t height = 1, size_t depth = 1);

} // namespace mlir::ptx::runtime

#endif // PTX_LIB_RUNTIME_DRIVER_MEMORY_H
