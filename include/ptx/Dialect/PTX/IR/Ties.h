//===- Ties.h - Values that share a register --------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_TIES_H
#define PTX_DIALECT_PTX_IR_TIES_H

#include "ptx/Dialect/PTX/IR/PTXInterfaces.h"

namespace mlir::ptx {

/// A result that starts out as an operand, in the same register.
struct Tie {
  OpResult result;
  OpOperand *operand;
};

/// The ties of a valid op: its old values, the operands that it updates, and
/// those that pass through it.
SmallVector<Tie, 2> getTies(InstructionOpInterface op);

/// Whether some form with the op's modifiers has one of these effects. The op
/// may be null.
bool mayHaveEffect(InstructionOpInterface op, ISA::Effects effects);

/// The carry flag that an op in value form reads, and the one that it gives.
/// Null if there is none.
OpOperand *getCarryIn(InstructionOpInterface op);
OpResult getCarryOut(InstructionOpInterface op);

/// Whether no result of its family is in flight after this wait.
bool completesAllResults(InstructionOpInterface wait);

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_IR_TIES_H
