//===- BlockArguments.h - Where the values of a slot merge ------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_DIALECT_PTX_TRANSFORMS_TOSSA_BLOCKARGUMENTS_H
#define PTX_LIB_DIALECT_PTX_TRANSFORMS_TOSSA_BLOCKARGUMENTS_H

#include "Dominators.h"
#include "Slots.h"

namespace mlir::ptx::to_ssa {

/// The blocks that write a slot, and those that read what it had at their
/// start.
struct SlotBlocks {
  SmallVector<Block *, 1> writers, readers;
};

/// For each block, the slots for which it needs an argument: those that have
/// different values on its incoming edges, and are read later.
DenseMap<Block *, SmallVector<Slot, 2>>
placeArguments(const DominatorTree &tree, ArrayRef<SlotBlocks> slots);

} // namespace mlir::ptx::to_ssa

#endif // PTX_LIB_DIALECT_PTX_TRANSFORMS_TOSSA_BLOCKARGUMENTS_H
