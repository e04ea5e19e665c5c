//===- GlobalMemory.h - The allocations of a device -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_MEMORY_GLOBALMEMORY_H
#define PTX_LIB_INTERPRETER_MEMORY_GLOBALMEMORY_H

#include "Memory/AddressMap.h"
#include "ptx/Interpreter/Device.h"

#include <atomic>
#include <deque>
#include <map>
#include <shared_mutex>

namespace mlir::ptx::interpreter {

struct Allocation : AllocationInfo {
  bool holds(Word at, Word count) const {
    return at - address <= size && count <= size - (at - address);
  }

  uint8_t *bytes = nullptr;
  /// Null if the host owns the bytes.
  std::shared_ptr<void> owner;
  /// That of a variable; otherwise empty.
  std::string name;
};

/// Whoever holds one keeps the bytes, even if a kernel frees them meanwhile.
using AllocationRef = std::shared_ptr<const Allocation>;

/// Allocations with wide gaps between them. An address is never used twice, so
/// a pointer to freed memory faults. The threads of a launch may all call it.
class GlobalMemory {
public:
  using Origin = AllocationInfo::Origin;

  explicit GlobalMemory(unsigned addressSize);

  /// Takes addresses for `size` bytes, without memory behind them.
  std::optional<Word> reserve(Word size, Word alignment = 1,
                              Origin origin = Origin::Mapped);

  // Each gives null if memory or addresses run out.
  /// Zeroed memory. That of unified origin is at the host's address.
  AllocationRef allocate(Word size, Origin origin, Word alignment = 1,
                         StringRef name = {});
  /// Also null if the range meets an allocation.
  AllocationRef map(Word address, MutableArrayRef<uint8_t> bytes);
  /// Takes over the layout of `other`, with zeroed memory.
  LogicalResult copyLayout(const GlobalMemory &other);

  void release(const Allocation &allocation);

  /// The allocation that holds the address, or that is empty and starts there.
  AllocationRef find(Word address) const;
  /// Says why a range is in no allocation, as in "it was freed".
  std::string explainMiss(Word address) const;
  /// Changes with each release.
  uint64_t getGeneration() const { return generation; }

private:
  AllocationRef add(Allocation allocation);

  mutable std::shared_mutex mutex;
  std::map<Word, AllocationRef> allocations;
  /// The latest ones, oldest first.
  std::deque<AllocationInfo> freed;
  std::atomic<uint64_t> generation = 0;
  unsigned addressSize;
  Word next;
};

/// The allocations that a cluster has used lately, for finding without a lock.
class AllocationCache {
public:
  /// Null unless an allocation holds the address.
  const Allocation *find(const GlobalMemory &memory, Word address) {
    AllocationRef &entry = entries[(address >> 32) % entries.size()];
    if (LLVM_UNLIKELY(!entry || address - entry->address >= entry->size))
      entry = memory.find(address);
    return entry.get();
  }

  /// Forgets what may have been released since the last call.
  void refresh(const GlobalMemory &memory) {
    if (uint64_t now = memory.getGeneration();
        std::exchange(generation, now) != now)
      entries = {};
  }

private:
  std::array<AllocationRef, 32> entries;
  uint64_t generation = 0;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_MEMORY_GLOBALMEMORY_H
