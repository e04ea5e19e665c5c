//===- Opaque.h - Which instructions may go unchecked -----------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_PTX_SYNTAX_OPAQUE_H
#define PTX_LIB_TARGET_PTX_SYNTAX_OPAQUE_H

#include "ptx/Dialect/PTX/IR/PTXOps.h"

namespace mlir::ptx {

/// Whether a known mnemonic with these modifiers is a `ptx.unknown`. A future
/// ISA adds modifiers to old mnemonics too, but control flow cannot be opaque.
inline bool isOpaque(const ISA::Match &match, MLIRContext *context) {
  if (!match.getFault())
    return false;
  OperationName name(getOpName(match.getInstruction()), context);
  return !name.hasTrait<OpTrait::IsTerminator>() &&
         !name.hasInterface<CallOpInterface>();
}

} // namespace mlir::ptx

#endif // PTX_LIB_TARGET_PTX_SYNTAX_OPAQUE_H
