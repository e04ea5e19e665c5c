//===- IntegerProducts.cpp - Products of integers and bits ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Kernels.h"

namespace mlir::ptx::semantics::tensor {

/// Sign- or zero-extends a word or a strip of them.
template <typename T>
LLVM_ATTRIBUTE_ALWAYS_INLINE static T extend(T bits, IntegerFormat format) {
  uint32_t sign = uint32_t(format.isSigned) << (format.width - 1);
  return ((bits & llvm::maskTrailingOnes<uint32_t>(format.width)) ^ sign) -
         sign;
}

LLVM_ATTRIBUTE_ALWAYS_INLINE static Bits addSaturating(Bits a, Bits b) {
  Bits sum = a + b, limit = (a >> 31) + uint32_t(INT32_MAX);
  return Ints((a ^ sum) & (b ^ sum)) < 0 ? limit : sum;
}

LLVM_ATTRIBUTE_ALWAYS_INLINE static void
multiplyNumbers(const MatrixProduct &product, const MatrixTiles &tiles,
                ArrayRef<uint16_t> columns) {
  size_t n = product.n, depth = product.getStoredDepth();
  IntegerFormat aFormat = *IntegerFormat::of(product.aType);
  IntegerFormat bFormat = *IntegerFormat::of(product.bType);
  SmallVector<uint32_t, 2048> a(tiles.a), b;
  for (uint32_t &element : a)
    element = extend(element, aFormat);
  b.resize_for_overwrite(size_t(product.k) * stripWidth);

  for (size_t first = 0; first < n; first += stripWidth) {
    for (size_t i = 0; i < product.k; ++i)
      storeStrip(
          &b[i * stripWidth], stripWidth,
          extend(loadStrip(&tiles.b[i * n + first], n - first), bFormat));
    for (size_t row = 0; row < product.m; ++row) {
      Bits sum = {};
      for (size_t i = 0, at = row * depth; i < depth; ++i, ++at)
        sum += a[at] *
               loadStrip(&b[(columns.empty() ? i : columns[at]) * stripWidth],
                         stripWidth);
      uint32_t *d = &tiles.d[row * n + first];
      Bits addend = loadStrip(d, n - first);
      storeStrip(d, n - first,
                 product.saturates ? addSaturating(addend, sum) : addend + sum);
    }
  }
}

LLVM_ATTRIBUTE_ALWAYS_INLINE static void
multiplyBits(const MatrixProduct &product, const MatrixTiles &tiles) {
  size_t n = product.n;
  for (size_t row = 0; row < product.m; ++row) {
    for (size_t i = 0; i < product.k; ++i) {
      uint32_t a = tiles.a[row * product.k + i];
      for (size_t column = 0; column < n; ++column) {
        uint32_t b = tiles.b[i * n + column];
        tiles.d[row * n + column] +=
            llvm::popcount(product.usesXor ? a ^ b : a & b);
      }
    }
  }
}

void multiplyIntegers(const MatrixProduct &product, const MatrixTiles &tiles,
                      ArrayRef<uint16_t> columns, SimdLevel level) {
  if (product.aType == ISA::DataType::B1)
    vectorize<multiplyBits>(level)(product, tiles);
  else
    vectorize<multiplyNumbers>(level)(product, tiles, columns);
}

} // namespace mlir::ptx::semantics::tensor
