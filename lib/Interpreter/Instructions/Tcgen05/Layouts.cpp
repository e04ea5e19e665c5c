//===- Layouts.cpp - Where matrices lie in tensor memory ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Tcgen05/Layouts.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

namespace mlir::ptx::interpreter {

Cell locateRegister(TransferShape shape, unsigned thread, unsigned reg) {
  unsigned quad = thread / 4, member = thread % 4;
  switch (shape) {
  case TransferShape::Lanes32x32b:
    return {thread, reg};
  case TransferShape::Lanes16x32bx2:
    return {thread % 16, reg};
  case TransferShape::Lanes16x64b:
    return {quad + member % 2 * 8, reg * 2 + member / 2};
  case TransferShape::Lanes16x128b:
    return {quad + reg % 2 * 8, reg / 2 * 4 + member};
  case TransferShape::Lanes16x256b:
    return {quad + reg / 2 % 2 * 8, reg / 4 * 8 + member * 2 + reg % 2};
  }
  llvm_unreachable("unknown shape");
}

unsigned countRows(CopyShape shape) {
  static constexpr unsigned counts[] = {128, 64, 64, 32, 4};
  return counts[unsigned(shape)];
}

std::optional<unsigned> findCopiedRow(CopyShape shape, unsigned lane) {
  unsigned quarter = lane / lanesPerQuarter, within = lane % lanesPerQuarter;
  if (shape == CopyShape::Rows4)
    return within == 0 ? std::optional(quarter) : std::nullopt;
  if (shape == CopyShape::Rows64Adjacent)
    return quarter / 2 * lanesPerQuarter + within;
  return lane % countRows(shape);
}

Quarter::Quarter(const ISA::MmaDescriptor &mma, unsigned index)
    : firstLane(index * lanesPerQuarter) {
  // Fewer than 128 rows either leave lanes unused, or are cut into pieces of
  // fewer columns that lie below each other.
  unsigned rows = mma.m / mma.ctaGroup;
  bool isCut = mma.weightStationary || (mma.ctaGroup == 2 && !mma.sparse);
  numRows = isCut ? lanesPerQuarter : rows / numQuarters;
  firstRow = index * numRows % rows;
  numColumns = unsigned(mma.n) * rows / (numQuarters * numRows);
  firstColumn = index * numRows / rows * numColumns;
}

CellField locateMetadata(unsigned width, unsigned lane, unsigned index) {
  if (width <= 8)
    return {{lane, index / 8}, index % 8 * 4};
  // Two rows that are 8 apart share their two cells, half by half.
  return {{lane / 16 * 16 + index / 4 * 8 + lane % 8, 0},
          lane / 8 % 2 * 16 + index % 4 * 4};
}

CellField locateScale(unsigned row, unsigned numRows, unsigned byte) {
  unsigned columnsPerWord = llvm::alignTo(numRows, 128) / lanesPerQuarter;
  return {{row % lanesPerQuarter,
           row / lanesPerQuarter + byte / 4 * columnsPerWord},
          byte % 4 * 8};
}

bool ColumnMask::isZero(unsigned column, unsigned span) const {
  if (!(bits >> 39 & 1))
    return false;
  unsigned mask = column / span;
  bool startsWithZeros = bits >> (32 + mask) & 1;
  // The manual's examples have these two fields this way round; its table has
  // them the other way.
  unsigned zeros = (bits >> 40 & 255) + 1, used = (bits >> 48 & 255) + 1;
  unsigned firstRun = startsWithZeros ? zeros : used;
  unsigned skipped = std::min<unsigned>(bits >> 8 * mask & 255, firstRun - 1);
  bool isInFirstRun = (column % span + skipped) % (zeros + used) < firstRun;
  return isInFirstRun == startsWithZeros;
}

} // namespace mlir::ptx::interpreter
