//===- Kernels.h - The loops of matrix products ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_SEMANTICS_TENSORCORE_KERNELS_H
#define PTX_LIB_SEMANTICS_TENSORCORE_KERNELS_H

#include "ptx/Semantics/TensorCore.h"

#include <cstring>

namespace mlir::ptx::semantics::tensor {

/// How a tensor core adds floating-point products. It aligns a group of terms
/// and the addend to their largest exponent, cuts each off, and adds exactly.
struct Accumulation {
  /// How many products are in a group.
  unsigned groupSize;
  /// How many bits each term keeps below the largest exponent.
  int alignedBits;
  /// How many fraction bits an `.f32` sum keeps.
  int sumBits;
  /// The terms are never aligned to a smaller exponent than this.
  int leastExponent;
  /// How many products are added exactly to make one term.
  unsigned termSize = 1;
};

/// `columns` is empty for a dense A. Otherwise it gives, for each stored
/// element, the row of B that it multiplies.
void multiplyFloats(const MatrixProduct &product, const MatrixTiles &tiles,
                    ArrayRef<uint16_t> columns, const Accumulation &rule,
                    SimdLevel level);
void multiplyIntegers(const MatrixProduct &product, const MatrixTiles &tiles,
                      ArrayRef<uint16_t> columns, SimdLevel level);

/// How ptxas does an `mma` of 8-bit floats for a chip that lacks it.
void multiplyAsHalves(const TensorCore &core, const MatrixProduct &product,
                      const MatrixTiles &tiles);

/// A strip is this many neighbouring columns of B or D, one in each lane of the
/// vectors below.
constexpr unsigned stripWidth = 16;

// The alignment is given because a vector's own depends on the SimdLevel.
using Floats [[gnu::vector_size(4 * stripWidth), gnu::aligned(4)]] = float;
using Ints [[gnu::vector_size(4 * stripWidth), gnu::aligned(4)]] = int32_t;
using Bits [[gnu::vector_size(4 * stripWidth), gnu::aligned(4)]] = uint32_t;
using Doubles [[gnu::vector_size(8 * stripWidth), gnu::aligned(8)]] = double;
using Longs [[gnu::vector_size(8 * stripWidth), gnu::aligned(8)]] = int64_t;

/// The first `count` words, and zeros in any other lanes.
LLVM_ATTRIBUTE_ALWAYS_INLINE Bits loadStrip(const uint32_t *words,
                                            size_t count) {
  Bits strip = {};
  if (count >= stripWidth) {
    std::memcpy(&strip, words, sizeof(strip));
    return strip;
  }
  for (unsigned lane = 0; lane < stripWidth; ++lane)
    strip[lane] = lane < count ? words[lane] : 0;
  return strip;
}

LLVM_ATTRIBUTE_ALWAYS_INLINE void storeStrip(uint32_t *words, size_t count,
                                             Bits strip) {
  if (count >= stripWidth) {
    std::memcpy(words, &strip, sizeof(strip));
    return;
  }
  for (unsigned lane = 0; lane < stripWidth; ++lane)
    if (lane < count)
      words[lane] = strip[lane];
}

} // namespace mlir::ptx::semantics::tensor

#endif // PTX_LIB_SEMANTICS_TENSORCORE_KERNELS_H
