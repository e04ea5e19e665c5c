//===- RecentValues.h - A small, lossy cache --------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_PTX_SYNTAX_RECENTVALUES_H
#define PTX_LIB_TARGET_PTX_SYNTAX_RECENTVALUES_H

#include <array>
#include <cstdint>

namespace mlir::ptx {

/// Keeps some of the things that were made lately, each in the one slot that
/// its hash picks. Most statements are much like one that came before.
template <typename T, unsigned IndexBits>
class RecentValues {
public:
  /// The slot may be empty, or hold something else than what was hashed.
  T &getSlot(uint64_t hash) {
    return slots[hash * 0x9E3779B97F4A7C15 >> (64 - IndexBits)];
  }

  /// The kept value if it is wanted, or else a new one. `T` must have a null.
  template <typename Predicate, typename Maker>
  T get(uint64_t hash, Predicate isWanted, Maker make) {
    T &slot = getSlot(hash);
    if (!slot || !isWanted(slot))
      slot = make();
    return slot;
  }

private:
  std::array<T, 1 << IndexBits> slots = {};
};

} // namespace mlir::ptx

#endif // PTX_LIB_TARGET_PTX_SYNTAX_RECENTVALUES_H
