//===- Fragments.h - The registers of wgmma -------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_INSTRUCTIONS_WGMMA_FRAGMENTS_H
#define PTX_LIB_INTERPRETER_INSTRUCTIONS_WGMMA_FRAGMENTS_H

#include "ptx/ISA/Term.h"

namespace mlir::ptx::interpreter {

/// Each warp of a warpgroup has this many rows of A and D.
constexpr unsigned wgmmaRowsPerWarp = 16;

struct RowAndColumn {
  unsigned row, column;
};

/// The place in the warp's rows of D of a lane's `index`th element.
constexpr RowAndColumn locateWgmmaSum(unsigned lane, unsigned index) {
  return {lane / 4 + index / 2 % 2 * 8,
          index / 4 * 8 + lane % 4 * 2 + index % 2};
}

/// The place in the warp's rows of A, as they are stored, of a lane's register.
/// Columns count words of 32 bits.
constexpr RowAndColumn locateWgmmaFactor(unsigned lane, unsigned reg) {
  return {lane / 4 + reg % 2 * 8, reg / 2 * 4 + lane % 4};
}

struct LaneAndBit {
  unsigned lane, bit;
};

/// The `index`th group of four bits in the sparsity metadata of a row. `width`
/// is that of an element of A.
constexpr LaneAndBit locateWgmmaMetadata(unsigned width, unsigned selector,
                                         unsigned row, unsigned index) {
  if (width == 8)
    return {row % 8 * 4 + index / 8 * 2 + row / 8, index % 8 * 4};
  return {row % 8 * 4 + selector * 2 + index / 4, row / 8 * 16 + index % 4 * 4};
}

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_INSTRUCTIONS_WGMMA_FRAGMENTS_H
