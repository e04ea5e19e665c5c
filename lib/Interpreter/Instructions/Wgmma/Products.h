//===- Products.h - Products of wgmma and tcgen05 -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_INSTRUCTIONS_WGMMA_PRODUCTS_H
#define PTX_LIB_INTERPRETER_INSTRUCTIONS_WGMMA_PRODUCTS_H

#include "Memory/RegisterFile.h"
#include "ptx/Semantics/TensorCore.h"

namespace mlir::ptx::interpreter {

class Warp;

/// The matrices of a product, laid out as in semantics::MatrixTiles.
struct ProductData {
  explicit ProductData(const semantics::MatrixProduct &product);

  /// Adds the product to `d`. Faults, and returns false, if the metadata of a
  /// sparse A is invalid.
  bool multiply(Warp &warp, unsigned lane, semantics::MatrixFamily family);

  unsigned getCodesPerRow() const {
    return product.isSparse ? product.k / product.getSparseChunk() : 0;
  }

  semantics::MatrixProduct product;
  std::vector<uint32_t> a, b, d;
  std::vector<uint8_t> sparseCodes, aScales, bScales;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_INSTRUCTIONS_WGMMA_PRODUCTS_H
