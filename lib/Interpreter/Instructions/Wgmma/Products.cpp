//===- Products.cpp - Products of wgmma and tcgen05 -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Wgmma/Products.h"

#include "Schedule/Cluster.h"
#include "Wording.h"

namespace mlir::ptx::interpreter {

ProductData::ProductData(const semantics::MatrixProduct &product)
    : product(product), a(size_t(product.m) * product.getStoredDepth()),
      b(size_t(product.k) * product.n), d(size_t(product.m) * product.n),
      sparseCodes(size_t(product.m) * getCodesPerRow()),
      aScales(size_t(product.m) * product.numScales),
      bScales(size_t(product.n) * product.numScales) {}

bool ProductData::multiply(Warp &warp, unsigned lane,
                           semantics::MatrixFamily family) {
  for (auto [index, code] : llvm::enumerate(sparseCodes)) {
    if (product.isValidSparseCode(code, /*mustBeOrdered=*/false))
      continue;
    // A tile that reaches beyond its matrix is filled with zeros, in A and in
    // the metadata alike. The place of a zero does not matter.
    size_t stored = product.getSparseChunk() / 2;
    if (llvm::any_of(ArrayRef(a).slice(index * stored, stored),
                     [](auto bits) { return bits != 0; })) {
      warp.fail(lane, "the sparsity metadata holds the invalid code " +
                          formatHex(code));
      return false;
    }
    code = 0b0100;
  }
  semantics::TensorCore(warp.grid.device.options.chip.number, family)
      .multiply(product, {a, b, d, sparseCodes, aScales, bScales});
  return true;
}

} // namespace mlir::ptx::interpreter
