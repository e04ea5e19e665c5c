//===- TensorCore.cpp - How each chip multiplies matrices -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Kernels.h"

namespace mlir::ptx::semantics {

using ISA::DataType;

unsigned MatrixProduct::getSparseChunk() const {
  if (aType == DataType::Tf32)
    return 2;
  return isPackedFloat4 || aType == DataType::S4 || aType == DataType::U4 ? 8
                                                                          : 4;
}

bool MatrixProduct::isValidSparseCode(unsigned code, bool mustBeOrdered) const {
  // A `.tf32` element is selected as two halves, which must stay together.
  if (aType == DataType::Tf32)
    return code == 0b0100 || code == 0b1110;
  unsigned first = code & 3, second = code >> 2;
  return mustBeOrdered ? first < second : first != second;
}

/// The column of the dense A in which each stored element lies.
static void locateStoredElements(const MatrixProduct &product,
                                 ArrayRef<uint8_t> codes,
                                 SmallVectorImpl<uint16_t> &columns) {
  unsigned chunk = product.getSparseChunk();
  assert(codes.size() * chunk == size_t(product.m) * product.k &&
         "each chunk of A needs a code");
  columns.resize_for_overwrite(codes.size() * chunk / 2);
  uint16_t *column = columns.data();
  unsigned start = 0;
  for (uint8_t code : codes) {
    unsigned first = code & 3, second = code >> 2 & 3;
    if (chunk == 2) {
      *column++ = start + first / 2;
    } else {
      for (unsigned index : {first, second})
        for (unsigned i = 0; i < chunk / 4; ++i)
          *column++ = start + index * (chunk / 4) + i;
    }
    start = start + chunk == product.k ? 0 : start + chunk;
  }
}

namespace {
/// The size of a factor. The 6- and 4-bit types count as 8 bits where each
/// element has a byte.
enum class FactorSize : uint8_t { Bits32, Bits16, Bits8, Bits4 };

struct ModelRow {
  FactorSize factors;
  /// The row serves the chips from this one up to that of the next row.
  unsigned firstChip;
  /// The row serves only this family, if there is one.
  std::optional<MatrixFamily> family;
  tensor::Accumulation rule;
};
} // namespace

/// The last row that fits applies.
static constexpr ModelRow model[] = {
    // The rule is {groupSize, alignedBits, sumBits, leastExponent, termSize}.
    {FactorSize::Bits32, 0, {}, {4, 24, 23, -132}},
    {FactorSize::Bits32, 90, {}, {8, 25, 23, -133}},
    {FactorSize::Bits32, 90, MatrixFamily::Wmma, {4, 25, 23, -133}},
    {FactorSize::Bits16, 0, {}, {4, 23, 23, -131}},
    {FactorSize::Bits16, 75, {}, {8, 24, 23, -132}},
    {FactorSize::Bits16, 90, {}, {16, 25, 23, -133}},
    {FactorSize::Bits8, 0, {}, {16, 13, 13, -132}},
    {FactorSize::Bits8, 90, {}, {32, 25, 23, -133}},
    {FactorSize::Bits8, 0, MatrixFamily::Wgmma, {32, 13, 13, -133}},
    {FactorSize::Bits4, 0, {}, {64, 35, 23, -139, 16}}};

static FactorSize getFactorSize(const MatrixProduct &product) {
  if (product.aType == DataType::Tf32)
    return FactorSize::Bits32;
  if (product.aType == DataType::F16 || product.aType == DataType::Bf16)
    return FactorSize::Bits16;
  return product.isPackedFloat4 ? FactorSize::Bits4 : FactorSize::Bits8;
}

static const tensor::Accumulation &findRule(unsigned chip, MatrixFamily family,
                                            FactorSize factors) {
  for (const ModelRow &row : llvm::reverse(model))
    if (row.factors == factors && row.firstChip <= chip &&
        row.family.value_or(family) == family)
      return row.rule;
  llvm_unreachable("each size has a row that serves every chip");
}

void TensorCore::multiply(const MatrixProduct &product,
                          const MatrixTiles &tiles) const {
  [[maybe_unused]] size_t m = product.m, n = product.n;
  assert(tiles.a.size() == m * product.getStoredDepth() &&
         tiles.b.size() == n * product.k && tiles.d.size() == m * n &&
         tiles.aScales.size() == m * product.numScales &&
         tiles.bScales.size() == n * product.numScales &&
         "the tiles must have the product's sizes");
  FactorSize factors = getFactorSize(product);
  bool isInteger = product.dType == DataType::S32;
  // These chips have 8-bit floats only in the later families.
  if (family == MatrixFamily::Mma && chip >= 90 && chip < 120 && !isInteger &&
      factors == FactorSize::Bits8 && !product.numScales)
    return tensor::multiplyAsHalves(*this, product, tiles);

  SmallVector<uint16_t, 1024> columns;
  if (product.isSparse)
    locateStoredElements(product, tiles.sparseCodes, columns);
  if (isInteger)
    tensor::multiplyIntegers(product, tiles, columns, level);
  else
    tensor::multiplyFloats(product, tiles, columns,
                           findRule(chip, family, factors), level);
}

void multiplyDoubles(const MatrixProduct &product, ArrayRef<Word> a,
                     ArrayRef<Word> b, MutableArrayRef<Word> d,
                     RoundingMode mode) {
  using llvm::bit_cast;
  for (size_t row = 0; row < product.m; ++row) {
    for (size_t column = 0; column < product.n; ++column) {
      auto sum = bit_cast<double>(d[row * product.n + column]);
      for (size_t i = 0; i < product.k; ++i)
        sum = fusedMultiplyAdd(bit_cast<double>(a[row * product.k + i]),
                               bit_cast<double>(b[i * product.n + column]), sum,
                               mode);
      d[row * product.n + column] = bit_cast<Word>(sum);
    }
  }
}

} // namespace mlir::ptx::semantics
