//===- Emulation.cpp - Products that a chip lacks -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These follow the machine code that ptxas 13.4 writes for such products.
//
//===----------------------------------------------------------------------===//

#include "FloatStrips.h"

namespace mlir::ptx::semantics {

using ISA::DataType;
using namespace tensor;
using Elements = SmallVector<uint32_t, 1024>;

/// Decoding and encoding are exact here.
LLVM_ATTRIBUTE_ALWAYS_INLINE static void
convertToHalves(DataType type, MutableArrayRef<uint32_t> elements) {
  StripDecoder decoder(*FloatFormat::of(type));
  for (size_t i = 0, size = elements.size(); i < size; i += stripWidth)
    storeStrip(
        &elements[i], size - i,
        encodeHalves(decoder.decode(loadStrip(&elements[i], size - i)).values));
}

/// Adds `sums` to `d`, and rounds to nearest.
LLVM_ATTRIBUTE_ALWAYS_INLINE static void
addSums(DataType type, ArrayRef<uint32_t> sums, MutableArrayRef<uint32_t> d) {
  StripDecoder decoder(FloatFormat{5, 10});
  for (size_t i = 0, size = d.size(); i < size; i += stripWidth) {
    Bits a = loadStrip(&d[i], size - i), b = loadStrip(&sums[i], size - i);
    storeStrip(&d[i], size - i,
               type == DataType::F32
                   ? encodeSingles(Floats(a) + Floats(b))
                   : encodeHalves(roundSumsToHalves(
                         toDoubles(decoder.decode(a).values) +
                         toDoubles(decoder.decode(b).values))));
  }
}

void tensor::multiplyAsHalves(const TensorCore &core,
                              const MatrixProduct &product,
                              const MatrixTiles &tiles) {
  assert(product.k % 4 == 0 && product.addendExponent == 0 &&
         "only the forms of mma are emulated");
  MatrixProduct step = product;
  step.aType = step.bType = DataType::F16;
  Elements sums(tiles.d.size(), 0);
  auto addProducts = [&](Elements &a, Elements &b) {
    vectorize<convertToHalves>()(product.aType, a);
    vectorize<convertToHalves>()(product.bType, b);
    core.multiply(step, {a, b, sums, tiles.sparseCodes});
  };

  if (product.isSparse) {
    Elements a(tiles.a), b(tiles.b);
    addProducts(a, b);
  } else {
    // The lower two bytes of every register come first, then the upper two.
    step.k /= 2;
    for (size_t first : {0, 2}) {
      Elements a, b;
      for (size_t i = first; i < tiles.a.size(); i += 4)
        a.append({tiles.a[i], tiles.a[i + 1]});
      for (size_t i = first; i < product.k; i += 4)
        llvm::append_range(b,
                           tiles.b.slice(i * product.n, size_t(2) * product.n));
      addProducts(a, b);
    }
  }
  vectorize<addSums>()(product.dType, sums, tiles.d);
}

void multiplyQuadPair(unsigned chip, const MatrixProduct &product,
                      const MatrixTiles &tiles) {
  if (chip < 80)
    return TensorCore(chip, MatrixFamily::Mma).multiply(product, tiles);
  FloatFormat half = *FloatFormat::of(DataType::F16);
  FloatFormat result = *FloatFormat::of(product.dType);
  for (auto [index, d] : llvm::enumerate(tiles.d)) {
    size_t row = index / product.n, column = index % product.n;
    // The products are exact, so each step rounds once.
    float sum = 0;
    for (size_t i = 0; i < product.k; ++i)
      sum += float(half.decode(tiles.a[row * product.k + i]) *
                   half.decode(tiles.b[i * product.n + column]));
    d = result.encode(sum + float(result.decode(d)));
  }
}

} // namespace mlir::ptx::semantics
