//===- PendingMma.cpp - Performing a tcgen05.mma --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each quarter of the lanes has a tensor core, which reaches only those lanes.
// So the product is computed quarter by quarter.
//
//===----------------------------------------------------------------------===//

#include "Instructions/Tcgen05/PendingMma.h"

#include "llvm/Support/Endian.h"

namespace mlir::ptx::interpreter {

namespace endian = llvm::support::endian;

ChunkFormat PendingMma::getFormat(DataType type) const {
  if (type == DataType::E2m1)
    return {4, isPackedFloat4() ? 4U : 8U};
  if (type == DataType::E2m3 || type == DataType::E3m2)
    return {6, 8};
  return {ISA::getBitWidth(type), ISA::getBitWidth(type)};
}

unsigned PendingMma::countCellsOfA() const {
  return (*fields.k >> fields.sparse) * getFormat(fields.aType).room / 32;
}

semantics::MatrixProduct PendingMma::describe(const Quarter &quarter) const {
  semantics::MatrixProduct product{quarter.numRows,     quarter.numColumns,
                                   unsigned(*fields.k), fields.aType,
                                   fields.bType,        fields.dType};
  product.negates = fields.negateA != fields.negateB;
  product.addendExponent = addendExponent;
  product.saturates = fields.saturate;
  product.isSparse = fields.sparse;
  product.isPackedFloat4 = isPackedFloat4();
  product.numScales = numScales;
  product.scaleType = fields.scaleType;
  return product;
}

/// Each block of a pair holds half of the columns.
bool PendingMma::readB(Warp &warp, LaneMask threads,
                       std::vector<uint32_t> &elements) const {
  unsigned n = fields.n, k = *fields.k, perBlock = n / fields.ctaGroup;
  elements.resize(size_t(k) * n);
  for (auto [index, rank] :
       llvm::enumerate(getGroupRanks(warp, fields.ctaGroup)))
    if (!b.read(warp, threads, rank, getFormat(fields.bType),
                {zeroColumns.getShift(), perBlock, k,
                 &elements[index * perBlock], 1, n}))
      return false;
  unsigned span = Quarter(fields, 0).numColumns;
  for (unsigned column = 0; column < n; ++column)
    if (zeroColumns.isZero(column, span))
      for (size_t row = 0; row < k; ++row)
        elements[row * n + column] = 0;
  return true;
}

bool PendingMma::readA(const TensorMemoryView &memory, const Quarter &quarter,
                       ProductData &data) const {
  ChunkFormat format = getFormat(fields.aType);
  unsigned depth = data.product.getStoredDepth();
  if (sharedA)
    return sharedA->read(
        memory.warp, getLaneBit(memory.thread), memory.rank, format,
        {quarter.firstRow, quarter.numRows, depth, data.a.data(), depth, 1});

  for (unsigned row = 0; row < quarter.numRows; ++row) {
    const uint8_t *bytes = memory.access(
        Access::Read, a + Cell{quarter.firstLane + row, 0}, countCellsOfA());
    if (!bytes)
      return false;
    unpackElements(bytes, format.room, 0, depth, &data.a[size_t(row) * depth]);
  }
  if (format.width < format.room)
    for (uint32_t &element : data.a)
      element = lowBits(element >> getShiftInByte(format.width), format.width);
  return true;
}

namespace {
/// Reads small fields, with one access for those that follow each other in a
/// cell.
class FieldReader {
public:
  FieldReader(const TensorMemoryView &memory, Cell base)
      : memory(memory), base(base) {}

  /// Gives 0 after a fault.
  uint8_t read(CellField field, unsigned width) {
    if (!(last == field.cell)) {
      const uint8_t *bytes = memory.access(Access::Read, base + field.cell, 1);
      word = bytes ? endian::read32le(bytes) : 0;
      last = field.cell;
    }
    return lowBits(word >> field.bit, width);
  }

private:
  const TensorMemoryView &memory;
  Cell base;
  std::optional<Cell> last;
  uint32_t word = 0;
};
} // namespace

bool PendingMma::readMetadata(const TensorMemoryView &memory,
                              const Quarter &quarter, ProductData &data) const {
  FieldReader reader(
      memory,
      metadata + Cell{quarter.firstLane, unsigned(fields.sparsitySelector)});
  unsigned perRow = data.getCodesPerRow(),
           width = getFormat(fields.aType).width;
  for (auto [index, code] : llvm::enumerate(data.sparseCodes))
    code =
        reader.read(locateMetadata(width, index / perRow, index % perRow), 4);
  return !memory.warp.hasFaulted();
}

/// Each quarter has its own copy of the scales.
bool PendingMma::readScales(const TensorMemoryView &memory,
                            const Quarter &quarter, ProductData &data) const {
  FieldReader ofA(memory, aScales + Cell{quarter.firstLane, 0});
  for (unsigned row = 0; row < quarter.numRows; ++row)
    for (unsigned i = 0; i < numScales; ++i)
      data.aScales[row * numScales + i] =
          ofA.read(locateScale(quarter.firstRow + row,
                               fields.m / fields.ctaGroup, fields.scaleIdA + i),
                   8);
  FieldReader ofB(memory, bScales + Cell{quarter.firstLane, 0});
  for (unsigned column = 0; column < quarter.numColumns; ++column)
    for (unsigned i = 0; i < numScales; ++i)
      data.bScales[i * quarter.numColumns + column] = ofB.read(
          locateScale(column, quarter.numColumns, fields.scaleIdB + i), 8);
  return !memory.warp.hasFaulted();
}

bool PendingMma::moveSums(const TensorMemoryView &memory,
                          const Quarter &quarter, Access kind,
                          ProductData &data) const {
  size_t block = memory.rank % fields.ctaGroup, count = quarter.numColumns;
  uint32_t disabled =
      disabledLanes[block * numQuarters + quarter.firstLane / lanesPerQuarter];
  for (unsigned row = 0; row < quarter.numRows; ++row) {
    if (disabled >> (d.lane + row) & 1)
      continue;
    uint8_t *bytes =
        memory.access(kind, d + Cell{quarter.firstLane + row, 0}, count);
    if (!bytes)
      return false;
    uint32_t *sums = &data.d[row * count];
    if (kind == Access::Read)
      unpackElements(bytes, 32, 0, count, sums);
    else
      for (size_t i = 0; i < count; ++i)
        endian::write32le(bytes + i * cellBytes, sums[i]);
  }
  return true;
}

void PendingMma::operator()(Warp &warp, LaneMask threads) const {
  std::vector<uint32_t> wholeB;
  if (!readB(warp, threads, wholeB))
    return;
  for (unsigned rank : getGroupRanks(warp, fields.ctaGroup)) {
    TensorMemoryView memory{warp, getFirstLane(threads), rank};
    for (unsigned index = 0; index < numQuarters; ++index) {
      Quarter quarter(fields, index);
      ProductData data(describe(quarter));
      for (size_t k = 0; k < data.product.k; ++k)
        std::copy_n(&wholeB[k * fields.n + quarter.firstColumn],
                    quarter.numColumns, &data.b[k * quarter.numColumns]);
      if (!readA(memory, quarter, data) ||
          !readMetadata(memory, quarter, data) ||
          !readScales(memory, quarter, data) ||
          (addsD && !moveSums(memory, quarter, Access::Read, data)) ||
          !data.multiply(warp, memory.thread,
                         semantics::MatrixFamily::Tcgen05) ||
          !moveSums(memory, quarter, Access::Write, data))
        return;
    }
    if (shiftsA)
      memory.shiftRows(a.column, countCellsOfA());
  }
}

} // namespace mlir::ptx::interpreter
