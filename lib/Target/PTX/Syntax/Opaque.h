//===- Opaque.h - Which instructions may go unchecked -----------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_PTX_SYNTAX_OPAQUE_H
#define PTX_LIB_TARGET_PTX_SYNTAX_OPAQUE_H

#include "ptx/ISA/Match.h"

namespace mlir::ptx {

/// Whether a known mnemonic with these modifiers is a `ptx.unknown`. A future
/// ISA adds modifiers to old mnemonics too, but control flow cannot be opaque.
inline bool isOpaque(const ISA::Match &match) {
  return match.getFault() &&
         !llvm::is_contained({ISA::Opcode::Bra, ISA::Opcode::BrxIdx,
                              ISA::Opcode::Call, ISA::Opcode::Ret},
                             match.getInstruction().opcode);
}

} // namespace mlir::ptx

#endif // PTX_LIB_TARGET_PTX_SYNTAX_OPAQUE_H
