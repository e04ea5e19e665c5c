//===- ValueLayout.h - How the registers of an operand lie in memory ------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_INSTRUCTIONS_VALUELAYOUT_H
#define PTX_LIB_INTERPRETER_INSTRUCTIONS_VALUELAYOUT_H

#include "Instructions/Instructions.h"

namespace mlir::ptx::interpreter {

struct ValueLayout {
  /// Takes the type and the vector length, and gives `base` their size.
  ValueLayout(ModifierReader &modifiers, MemoryAccess base)
      : type(modifiers.takeType("t")),
        wordSize(std::min(ISA::getBitWidth(type) / 8, 8U)),
        access(takeAccess(modifiers, base)) {
    access.size = access.alignment =
        Word(ISA::getBitWidth(type) / 8) * modifiers.takeCount("vec");
  }

  MemoryAccess getAccess(const Operand &address) const {
    MemoryAccess own = access;
    own.space = address.space;
    return own;
  }

  DataType type;
  /// The bytes of each register.
  unsigned wordSize;
  MemoryAccess access;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_INSTRUCTIONS_VALUELAYOUT_H
