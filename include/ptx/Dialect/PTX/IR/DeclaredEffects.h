//===- DeclaredEffects.h - Effects beyond the table's -----------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The author of inline assembly may declare more effects than its instructions
// have. These unit attributes keep such a declaration in force on an op.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_DECLAREDEFFECTS_H
#define PTX_DIALECT_PTX_IR_DECLAREDEFFECTS_H

#include "mlir/IR/Operation.h"

namespace mlir::ptx {

/// The instruction is never folded, merged, speculated or dropped.
constexpr StringLiteral volatileAttrName = "ptx.volatile";
/// The same, and no memory access moves across the instruction.
constexpr StringLiteral clobberAttrName = "ptx.clobber";

inline bool clobbersMemory(Operation *op) {
  return op->getDiscardableAttr(clobberAttrName) != nullptr;
}

inline bool hasDeclaredEffects(Operation *op) {
  return op->getDiscardableAttr(volatileAttrName) || clobbersMemory(op);
}

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_IR_DECLAREDEFFECTS_H
