//===- Wgmma.cpp - Taint in the products of a warpgroup -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Unwritten/Tracker.h"
#include "Instructions/Matrix/Layouts.h"
#include "Instructions/Wgmma/SharedMatrix.h"

namespace mlir::ptx::interpreter::unwritten {

constexpr unsigned warpsPerGroup = 4, rowsPerWarp = 16, maxColumns = 256;

/// An operand that is left out is 0.
static Word getOperand(const Warp &warp, const Instruction &instruction,
                       StringRef name) {
  std::optional<unsigned> index =
      findOperand(*getVariant(warp.program, instruction), name);
  return index ? warp.get(instruction.operands[*index], 0) : 0;
}

/// Gives each of some rows of a factor the taint of any of its `depth`
/// elements, which have `size` bytes.
void Tracker::readFactor(Warp &warp, Word descriptor, bool isTransposed,
                         unsigned size, unsigned depth, unsigned firstRow,
                         MutableArrayRef<Taint> rows) {
  const ShadowMemory &shadow = blocks[warp.block].shared;
  SharedMatrix matrix{{}, isTransposed};
  if (shadow.isAllWritten() ||
      matrix.descriptor.decode(ISA::DescriptorFamily::Wgmma, descriptor))
    return;
  unsigned perChunk = chunkBytes / size;
  for (unsigned row = 0; row < rows.size();
       row += isTransposed ? perChunk : 1) {
    for (unsigned k = 0; k < depth; k += isTransposed ? 1 : perChunk) {
      Word address = isTransposed
                         ? matrix.locate(k, (firstRow + row) / perChunk)
                         : matrix.locate(firstRow + row, k / perChunk);
      Word start = address - segmentStart;
      if (start >= warp.block.shared.size() ||
          shadow.isWritten(start, chunkBytes))
        continue;
      for (unsigned i = 0; i < perChunk; ++i) {
        Taint taint = shadow.read(start + Word(i) * size, size);
        unsigned target = row + (isTransposed ? i : 0);
        if (!taint || target >= rows.size())
          continue;
        if (!taint.label.origin)
          taint.label.origin = makeRead(warp, 0, StateSpace::Shared, address);
        rows[target] = {~Word(0), taint.label};
      }
    }
  }
}

/// A row of A reaches its own row of D, and a column of B its own column.
void Tracker::startWgmma(Warp &warp, const Instruction &instruction) {
  const ISA::Variant &variant = *getVariant(program, instruction);
  ShadowRegisters &registers = getRegisters(warp);
  ArrayRef<Register> sums = instruction.operands[0].registers;
  auto get = [&](StringRef name) {
    return getOperand(warp, instruction, name);
  };
  if (!get("scaleD"))
    registers.markWritten(sums, allLanes);

  SmallVector<Taint, 0> rows(rowsPerWarp);
  SmallVector<Taint, 0> columns(*ISA::getNumber(variant.get("shape"), 1));
  // Zeros in one factor cancel any integers in the other, but not a NaN.
  DataType type = ISA::getDataType(variant.get("atype"));
  if (semantics::FloatFormat::of(type)) {
    unsigned size = ISA::getBitWidth(type) / 8;
    unsigned depth = *ISA::getNumber(variant.get("shape"), 2);
    bool isSparse = findOperand(variant, "spMeta").has_value();
    if (findOperand(variant, "aDesc"))
      readFactor(warp, get("aDesc"), get("immTransA"), size, depth >> isSparse,
                 warp.index % warpsPerGroup * rowsPerWarp, rows);
    if (!isSparse)
      readFactor(warp, get("bDesc"), get("immTransB"), size, depth, 0, columns);
    for (auto [index, reg] : llvm::enumerate(instruction.operands[1].registers))
      forEachLane(registers.getLanes(reg), [&, index = index,
                                            reg = reg](unsigned lane) {
        rows[matrix::locateInFactor(rowsPerWarp, maxColumns, 1, lane, index)
                 .row] = {~Word(0),
                          readRegister(warp, instruction, reg, lane).label};
      });
  }
  if (registers.getLanes(sums) == 0 &&
      llvm::none_of(llvm::concat<Taint>(rows, columns),
                    [](const Taint &taint) { return bool(taint); }))
    return;

  unsigned width = ISA::getBitWidth(ISA::getDataType(variant.get("dtype")));
  for (auto [index, reg] : llvm::enumerate(sums)) {
    for (unsigned lane = 0; lane < ISA::warpSize; ++lane) {
      Taint sum = readRegister(warp, instruction, reg, lane);
      for (unsigned i = 0; i < 32 / width; ++i) {
        auto [row, column] = matrix::locateInFactor(
            rowsPerWarp, maxColumns, 2, lane, index * 32 / width + i);
        if (const Taint &factor = rows[row] ? rows[row] : columns[column])
          sum = {sum.bits | lowBits(factor.bits, width) << i * width,
                 factor.label};
      }
      sum.label.isComputed = true;
      registers.set(reg, lane, sum);
    }
  }
}

} // namespace mlir::ptx::interpreter::unwritten
