//===- Random.h - Choices that a seed repeats -------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TEST_TOOLS_PTX_DIFFERENTIAL_MIXED_RANDOM_H
#define PTX_TEST_TOOLS_PTX_DIFFERENTIAL_MIXED_RANDOM_H

#include "llvm/ADT/STLExtras.h"

#include <array>
#include <random>

namespace mlir::ptx::differential::mixed {

/// The standard's distributions differ between libraries, so this has its own.
class Random {
public:
  explicit Random(uint64_t seed) : engine(seed) {}

  uint32_t below(uint64_t limit) { return engine() % limit; }
  bool oneIn(uint64_t count) { return below(count) == 0; }
  template <typename Range>
  auto pick(const Range &choices) {
    return choices[below(llvm::range_size(choices))];
  }
  /// Often small, or at an edge where carries and comparisons turn.
  uint32_t word() {
    uint32_t any = engine();
    return pick(std::array{0U, 1U, ~0U, 1U << 31, any % 4, any % 40, any % 40,
                           any, any, any});
  }

private:
  std::mt19937_64 engine;
};

} // namespace mlir::ptx::differential::mixed

#endif // PTX_TEST_TOOLS_PTX_DIFFERENTIAL_MIXED_RANDOM_H
