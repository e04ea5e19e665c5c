//===- GlobalMemory.h - The allocations of a launch -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_GLOBALMEMORY_H
#define PTX_LIB_INTERPRETER_GLOBALMEMORY_H

#include "AddressMap.h"

#include <cstdlib>
#include <memory>
#include <vector>

namespace mlir::ptx::interpreter {

/// Allocations with gaps between them. An address is never used twice, so a
/// pointer to freed memory faults.
class GlobalMemory {
public:
  enum class Origin : uint8_t { Variable, Argument, Heap };

  struct Allocation {
    bool holds(Word at, Word size) const {
      return at - address <= bytes.size() &&
             size <= bytes.size() - (at - address);
    }

    Word address;
    MutableArrayRef<uint8_t> bytes;
    Origin origin;
    std::shared_ptr<void> owner;
  };

  explicit GlobalMemory(unsigned addressSize)
      : next(getGlobalStart(addressSize)), limit(llvm::maxUIntN(addressSize)) {}

  /// Where the next allocation goes, if the last one ends at `end`.
  static Word getAddressAfter(Word end) {
    return llvm::alignTo(end + globalGap, globalAlignment);
  }

  /// Each gives null if memory or addresses run out. The result is valid until
  /// the next change.
  const Allocation *map(MutableArrayRef<uint8_t> bytes);
  /// Zeroed memory, at `address` if that is higher than all so far.
  const Allocation *allocate(Word size, Origin origin, Word address = 0);
  void release(const Allocation &allocation);

  /// The allocation that starts at the address or closest below it, or null.
  const Allocation *findNearest(Word address) const;
  /// Null unless one allocation holds the whole range.
  uint8_t *find(Word address, Word size) {
    if (!recent || !recent->holds(address, size)) {
      recent = findNearest(address);
      if (!recent || !recent->holds(address, size))
        return nullptr;
    }
    return recent->bytes.data() + (address - recent->address);
  }

private:
  const Allocation *add(Allocation allocation);

  /// In the order of their addresses.
  std::vector<Allocation> allocations;
  const Allocation *recent = nullptr;
  Word next, limit;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_GLOBALMEMORY_H
