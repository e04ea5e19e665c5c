//===- Copies.cpp - tcgen05.cp and tcgen05.shift --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Tcgen05/Tcgen05.h"
#include "Instructions/Wgmma/SharedMatrix.h"

namespace mlir::ptx::interpreter {

namespace {
/// A `tcgen05.cp` between its issue and its end.
struct PendingTcgen05Copy {
  void operator()(Warp &warp, LaneMask threads) const;

  unsigned groupSize;
  CopyShape shape;
  unsigned rowBytes;
  /// The bits in shared memory that become one byte.
  unsigned width;
  SharedMatrix source = {};
  Cell destination = {};
};
} // namespace

/// Each block of a pair copies from its own shared memory.
void PendingTcgen05Copy::operator()(Warp &warp, LaneMask threads) const {
  std::vector<uint32_t> elements(size_t(countRows(shape)) * rowBytes);
  for (unsigned rank : getGroupRanks(warp, groupSize)) {
    if (!source.read(
            warp, threads, rank, {width, 8},
            {0, countRows(shape), rowBytes, elements.data(), rowBytes, 1}))
      return;
    TensorMemoryView memory{warp, getFirstLane(threads), rank};
    for (unsigned lane = 0; lane < tensorLanes; ++lane) {
      std::optional<size_t> row = findCopiedRow(shape, lane);
      if (!row)
        continue;
      uint8_t *bytes = memory.access(Access::Write, destination + Cell{lane, 0},
                                     rowBytes / cellBytes);
      if (!bytes)
        return;
      for (unsigned i = 0; i < rowBytes; ++i)
        bytes[i] = elements[*row * rowBytes + i] << getShiftInByte(width);
    }
  }
}

Behavior decodeTcgen05Copy(ModifierReader &modifiers) {
  ISA::Modifier size = modifiers.takeSlot("shape");
  modifiers.take("b8x16");
  PendingTcgen05Copy model{
      takeGroupSize(modifiers),
      modifiers.takeOneOf<CopyShape>(
          {{"warpx2::02_13", CopyShape::Rows64Alternating},
           {"warpx2::01_23", CopyShape::Rows64Adjacent},
           {"warpx4", CopyShape::Rows32},
           {"4x256b", CopyShape::Rows4}},
          CopyShape::Rows128),
      *ISA::getNumber(size, 1) / 8,
      modifiers.takeOneOf<unsigned>({{"b4x16_p64", 4}, {"b6x16_p32", 6}}, 8)};
  return makeForEachLane(
      [=](Warp &warp, const Instruction &instruction, unsigned thread) {
        std::optional<SharedMatrix> source = SharedMatrix::decode(
            warp, thread, ISA::DescriptorFamily::Tcgen05,
            warp.get(instruction.operands[1], thread), "the source", false);
        if (!source || !checkGroup(warp, thread, model.groupSize))
          return;
        PendingTcgen05Copy copy = model;
        copy.source = *source;
        copy.destination =
            Cell::fromAddress(warp.getAddress(instruction.operands[0], thread));
        issueToTensorCore(warp, thread, copy);
      });
}

void TensorMemoryView::shiftRows(unsigned firstColumn, unsigned count) const {
  SmallVector<uint8_t, 32> row(size_t(count) * cellBytes);
  for (unsigned lane = 0; lane < tensorLanes; ++lane) {
    if (lane % lanesPerQuarter == 0)
      continue;
    const uint8_t *from = access(Access::Read, {lane, firstColumn}, count);
    if (!from)
      return;
    std::copy_n(from, row.size(), row.begin());
    if (uint8_t *to = access(Access::Write, {lane - 1, firstColumn}, count))
      llvm::copy(row, to);
  }
}

Behavior decodeTcgen05Shift(ModifierReader &modifiers) {
  modifiers.take("down");
  return makeForEachLane([groupSize = takeGroupSize(modifiers)](
                             Warp &warp, const Instruction &shift,
                             unsigned thread) {
    Cell base = Cell::fromAddress(warp.getAddress(shift.operands[0], thread));
    if (base.lane % lanesPerQuarter != 0 || base.lane >= tensorLanes)
      return warp.fail(
          thread,
          "the lane of the address must be 0, 32, 64 or 96; found " +
              Twine(base.lane),
          Fault::Kind::MisalignedAddress);
    if (checkGroup(warp, thread, groupSize))
      issueToTensorCore(warp, thread, [=](Warp &warp, LaneMask) {
        for (unsigned rank : getGroupRanks(warp, groupSize))
          TensorMemoryView{warp, thread, rank}.shiftRows(base.column, 8);
      });
  });
}

} // namespace mlir::ptx::interpreter
