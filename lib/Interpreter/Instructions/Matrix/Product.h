//===- Product.h - A decoded matrix product -------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_INSTRUCTIONS_MATRIX_PRODUCT_H
#define PTX_LIB_INTERPRETER_INSTRUCTIONS_MATRIX_PRODUCT_H

#include "Instructions/Matrix/Fragment.h"
#include "Instructions/Matrix/Matrix.h"
#include "ptx/Semantics/TensorCore.h"

namespace mlir::ptx::interpreter::matrix {

/// An `mma`, `mma.sp` or `wmma.mma`.
struct Product {
  void run(Warp &warp, const Instruction &instruction) const;

  /// What the tensor core is given. If `isTransposed`, that is the transpose of
  /// the instruction's product, with A and B exchanged, and the tiles of all
  /// fragments are column-major.
  semantics::MatrixProduct core;
  bool isTransposed;
  semantics::MatrixFamily family;
  /// Each pair of quads has a product of its own. The tiles hold all four.
  bool hasQuadPairs;

  Fragment d, a, b, c;
  DataType dType, cType;
  semantics::RoundingMode rounding;
  /// For `.satfinite` on floats, which older versions of `wmma` have.
  bool saturatesFloats;
  bool hasOrderedMetadata;
};

} // namespace mlir::ptx::interpreter::matrix

#endif // PTX_LIB_INTERPRETER_INSTRUCTIONS_MATRIX_PRODUCT_H
