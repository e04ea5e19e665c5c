//===- Convergence.h - Keeping collectives apart ----------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MLIR merges blocks whose ops are equivalent, whatever their effects. That
// would let the threads of two branches run a collective together.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_CONVERGENCE_H
#define PTX_DIALECT_PTX_IR_CONVERGENCE_H

#include "mlir/IR/Operation.h"

namespace mlir::ptx {

/// A property that equals only itself, so that its op is equivalent to no
/// other, not even to a clone.
struct Identity {
  bool operator==(const Identity &other) const { return this == &other; }
  bool operator!=(const Identity &other) const { return this != &other; }
};

/// Keeps an op that has no Identity property from being merged: gives it a
/// `ptx.identity` attribute that no other op has, and says whether that changed
/// the op. A clone shares the attribute until this is called for both ops. The
/// `ptx` dialect must be loaded.
bool ensureIdentity(Operation *op);

/// Whether MLIR's block merging could unite the op's block with another.
inline bool isInMergeableBlock(Operation *op) {
  return op->getBlock() && op->getParentRegion() &&
         !op->getBlock()->isEntryBlock();
}

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_IR_CONVERGENCE_H
