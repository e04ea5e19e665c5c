//===- Access.h - How instructions reach memory ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_MEMORY_ACCESS_H
#define PTX_LIB_INTERPRETER_MEMORY_ACCESS_H

#include "Memory/AddressMap.h"
#include "Memory/RegisterFile.h"

namespace mlir::ptx::interpreter {

struct Allocation;
struct ThreadBlock;
class Warp;

using ISA::Access;
using ISA::MemoryOrder;
using ISA::MemoryScope;

/// The path by which an access goes. Two paths are ordered only by a fence.
enum class Proxy : uint8_t { Generic, Async, TensorMap, Texture, Surface };

/// All that is known of an access but its addresses.
struct MemoryAccess {
  bool isStrong() const { return order != MemoryOrder::Weak; }

  Access kind = Access::Read;
  /// Shared reaches only the warp's own block. An address in Tensor is an
  /// offset into ThreadBlock::tensorMemory, with the block's rank as in shared
  /// memory.
  StateSpace space = StateSpace::Generic;
  Word size = 0;
  /// A power of two.
  Word alignment = 1;
  Proxy proxy = Proxy::Generic;
  MemoryOrder order = MemoryOrder::Weak;
  MemoryScope scope = MemoryScope::Sys;
  /// It is part of an operation on an mbarrier, which observers also see whole.
  bool isOnMbarrier = false;
};

using HostAddresses = std::array<uint8_t *, ISA::warpSize>;

/// Checks an access for each of the lanes, shows it to the observers, and gives
/// the host's bytes, which the caller then reads or writes. They are valid
/// until the next access. Returns false after a fault.
bool accessMemory(Warp &warp, const MemoryAccess &access,
                  const Words &addresses, LaneMask lanes, HostAddresses &bytes);
/// The same for one lane. Null after a fault.
uint8_t *accessMemory(Warp &warp, const MemoryAccess &access, Word address,
                      unsigned lane);

/// What observers see of the lanes of an access that reach one piece of memory.
struct AccessEvent {
  /// The address within `space`, without the rank of a block.
  Word getAddress(unsigned lane) const {
    return (givenAddresses[lane] & addressMask) - addressBias;
  }

  const MemoryAccess &access;
  /// Never Generic or SharedCluster. A function's parameters are Local.
  StateSpace space;
  /// Null unless the space is Shared or Tensor.
  ThreadBlock *owner;
  /// Null unless the space is Global.
  const Allocation *allocation;
  LaneMask lanes;
  const HostAddresses &bytes;
  const Words &givenAddresses;
  Word addressMask, addressBias;
};

/// Little-endian, whatever the host is. `size` is at most 8.
Word readBytes(const uint8_t *bytes, unsigned size);
void writeBytes(uint8_t *bytes, unsigned size, Word word);

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_MEMORY_ACCESS_H
