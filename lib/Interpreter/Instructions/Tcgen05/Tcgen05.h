//===- Tcgen05.h - What the tcgen05 instructions share --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_INSTRUCTIONS_TCGEN05_TCGEN05_H
#define PTX_LIB_INTERPRETER_INSTRUCTIONS_TCGEN05_TCGEN05_H

#include "Instructions/Instructions.h"
#include "Instructions/Tcgen05/Layouts.h"
#include "llvm/ADT/Sequence.h"

namespace mlir::ptx::interpreter {

Behavior decodeTcgen05Allocation(Opcode opcode, ModifierReader &modifiers);
Behavior decodeTcgen05Transfer(Opcode opcode, ModifierReader &modifiers);
Behavior decodeTcgen05Copy(ModifierReader &modifiers);
Behavior decodeTcgen05Shift(ModifierReader &modifiers);
Behavior decodeTcgen05Product(Opcode opcode, ModifierReader &modifiers);

TransferShape takeTransferShape(ModifierReader &modifiers);

/// The number in `.cta_group`.
inline unsigned takeGroupSize(ModifierReader &modifiers) {
  modifiers.take("cta_group::1");
  return modifiers.take("cta_group::2") ? 2 : 1;
}

/// Faults if an instruction for two blocks runs in a block that has no peer.
bool checkGroup(Warp &warp, unsigned thread, unsigned groupSize);
/// The ranks of the block, or of the pair, on which an instruction works.
inline auto getGroupRanks(const Warp &warp, unsigned groupSize) {
  unsigned first = llvm::alignDown(warp.block.rank, groupSize);
  return llvm::seq(first, first + groupSize);
}

/// Faults unless the cells, which lie in one lane, exist and are allocated.
bool checkCells(Warp &warp, unsigned thread, unsigned rank, Cell first,
                unsigned count);
/// The address of a cell for `accessMemory`.
inline Word getTensorOffset(unsigned rank, Cell cell) {
  return (Word(rank) << rankShift) +
         (Word(cell.lane) * tensorColumns + cell.column) * cellBytes;
}

/// One block's tensor memory, as an operation of one thread reaches it.
struct TensorMemoryView {
  /// The bytes of some cells of one lane. Null after a fault.
  uint8_t *access(Access kind, Cell first, unsigned count) const;
  /// Moves the rows of some columns by one lane towards the start of their
  /// quarter. The last lane of each quarter stays as it is.
  void shiftRows(unsigned firstColumn, unsigned count) const;

  Warp &warp;
  unsigned thread, rank;
};

/// Queues work for the tensor cores, which `tcgen05.commit` tracks.
void issueToTensorCore(Warp &warp, unsigned thread, AsyncOperation::Step work);

/// Where an element of 4 or 6 bits lies in its byte of tensor memory.
inline unsigned getShiftInByte(unsigned width) { return width == 4 ? 2 : 0; }

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_INSTRUCTIONS_TCGEN05_TCGEN05_H
