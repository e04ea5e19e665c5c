//===- Product.cpp - Runs a matrix product --------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Matrix/Product.h"

#include "DeviceState.h"

#include <bitset>
#include <cmath>

namespace mlir::ptx::interpreter::matrix {

using semantics::FloatFormat;
using semantics::MatrixProduct;
using semantics::MatrixTiles;

/// Sparse and scaled products have 16 rows and 8 columns.
constexpr unsigned numRows = 16, numColumns = 8;
using SparseCodes = SmallVector<uint8_t, 256>;
using Scales = SmallVector<uint8_t, 64>;

/// The operands are the metadata and its selector.
static bool readSparseCodes(Warp &warp, const Product &product,
                            ArrayRef<Operand> operands, SparseCodes &codes) {
  const MatrixProduct &core = product.core;
  unsigned numChunks = core.k / core.getSparseChunk();
  unsigned selector = warp.get(operands[1], 0);
  if (unsigned limit = 4 / countMetadataLanes(numChunks); selector >= limit) {
    warp.fail(0, "the sparsity selector of this shape must be less than " +
                     Twine(limit) + "; found " + Twine(selector));
    return false;
  }
  NarrowWords metadata = warp.registers.readNarrow(operands[0].registers[0]);
  bool hasWideElements = ISA::getBitWidth(core.aType) >= 16;
  for (unsigned row = 0; row < numRows; ++row) {
    for (unsigned chunk = 0; chunk < numChunks; ++chunk) {
      auto [lane, bit] =
          locateSparseCode(hasWideElements, numChunks, selector, row, chunk);
      unsigned code = metadata[lane] >> bit & 15;
      if (!core.isValidSparseCode(code, product.hasOrderedMetadata)) {
        StringRef rule =
            core.aType == DataType::Tf32 ? "'.tf32' needs 0b0100 or 0b1110"
            : product.hasOrderedMetadata ? "its two indices must increase"
                                         : "its two indices must differ";
        warp.fail(lane, "invalid sparsity metadata 0b" +
                            std::bitset<4>(code).to_string() + " at bit " +
                            Twine(bit) + ", for row " + Twine(row) +
                            " of A: " + rule);
        return false;
      }
      codes.push_back(code);
    }
  }
  return true;
}

/// The operands are the data and the selector of A's or of B's scale factors.
static bool readScales(Warp &warp, const Product &product, bool isOfA,
                       ArrayRef<Operand> operands, Scales &scales) {
  ArrayRef<Register> selector = operands[1].registers;
  std::optional<Word> byteId = getUniform(warp, selector[0], 0xffff, "byte-id");
  std::optional<Word> threadId =
      getUniform(warp, selector[1], 0xffff, "thread-id");
  if (!byteId || !threadId)
    return false;
  unsigned count = product.core.numScales;
  if (*byteId > 3 || *byteId % count != 0 || *threadId > (isOfA ? 1 : 3)) {
    warp.fail(0,
              "invalid selector {" + Twine(*byteId) + ", " + Twine(*threadId) +
                  "} for the scale factors of " + (isOfA ? "A" : "B") +
                  ": the byte-id must be a multiple of " + Twine(count) +
                  " below 4, and the thread-id below " + (isOfA ? "2" : "4"));
    return false;
  }

  NarrowWords data = warp.registers.readNarrow(operands[0].registers[0]);
  unsigned numLines = isOfA ? numRows : numColumns;
  bool isLeftFactor = isOfA != product.isTransposed;
  scales.resize(size_t(numLines) * count);
  for (unsigned line = 0; line < numLines; ++line) {
    for (unsigned i = 0; i < count; ++i) {
      auto [lane, bit] = isOfA ? locateScaleOfA(*byteId, *threadId, line, i)
                               : locateScaleOfB(*byteId, *threadId, line, i);
      scales[isLeftFactor ? line * count + i : i * numLines + line] =
          data[lane] >> bit;
    }
  }
  return true;
}

static void convert(MutableArrayRef<uint32_t> sums, DataType from,
                    DataType to) {
  if (from == to)
    return;
  FloatFormat source = *FloatFormat::of(from), result = *FloatFormat::of(to);
  for (uint32_t &sum : sums)
    sum = result.encode(source.decode(sum));
}

/// Infinities become the largest finite values, and NaN becomes zero.
static void saturate(MutableArrayRef<uint32_t> sums, DataType type) {
  FloatFormat format = *FloatFormat::of(type);
  for (uint32_t &sum : sums) {
    double value = format.decode(sum);
    if (std::isnan(value))
      sum = 0;
    else if (std::isinf(value))
      sum = format.getLargest() | (sum & format.getSignBit());
  }
}

static void multiplyQuadPairs(const Product &product, unsigned chip,
                              const MatrixTiles &tiles) {
  size_t factorSize = tiles.a.size() / 4, sumSize = tiles.d.size() / 4;
  for (size_t pair = 0; pair < 4; ++pair)
    semantics::multiplyQuadPair(chip, product.core,
                                {tiles.a.slice(pair * factorSize, factorSize),
                                 tiles.b.slice(pair * factorSize, factorSize),
                                 tiles.d.slice(pair * sumSize, sumSize)});
}

namespace {
/// The operands `a`, `b` and `c`, in the order that the tensor core takes.
template <typename Element>
struct Sources {
  Sources(const Product &product, const Warp &warp, ArrayRef<Operand> operands)
      : left(a.data(), product.a.getNumElements()),
        right(b.data(), product.b.getNumElements()),
        sums(c.data(), product.c.getNumElements()) {
    product.a.read(warp.registers, operands[1].registers, a.data());
    product.b.read(warp.registers, operands[2].registers, b.data());
    product.c.read(warp.registers, operands[3].registers, c.data());
    if (product.isTransposed)
      std::swap(left, right);
  }

  Tile<Element> a, b, c;
  ArrayRef<Element> left, right;
  MutableArrayRef<Element> sums;
};
} // namespace

void Product::run(Warp &warp, const Instruction &instruction) const {
  ArrayRef<Operand> operands = instruction.operands;
  if (dType == DataType::F64) {
    Sources<Word> sources(*this, warp, operands);
    semantics::multiplyDoubles(core, sources.left, sources.right, sources.sums,
                               rounding);
    return d.write(warp.registers, operands[0].registers, sources.sums.data());
  }

  SparseCodes codes;
  if (core.isSparse && !readSparseCodes(warp, *this, operands.slice(4), codes))
    return;
  Scales aScales, bScales;
  if (core.numScales &&
      !(readScales(warp, *this, true, operands.take_back(4), aScales) &&
        readScales(warp, *this, false, operands.take_back(2), bScales)))
    return;
  Sources<uint32_t> sources(*this, warp, operands);
  MatrixTiles tiles{sources.left, sources.right, sources.sums,
                    codes,        aScales,       bScales};
  if (isTransposed)
    std::swap(tiles.aScales, tiles.bScales);

  unsigned chip = warp.grid.device.options.chip.number;
  convert(tiles.d, cType, core.dType);
  if (hasQuadPairs)
    multiplyQuadPairs(*this, chip, tiles);
  else
    semantics::TensorCore(chip, family).multiply(core, tiles);
  convert(tiles.d, core.dType, dType);
  if (saturatesFloats)
    saturate(tiles.d, dType);
  d.write(warp.registers, operands[0].registers, tiles.d.data());
}

} // namespace mlir::ptx::interpreter::matrix
