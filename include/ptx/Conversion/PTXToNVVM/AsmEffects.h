//===- AsmEffects.h - What assembly must declare ----------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The lowering declares these effects, and the checker of inline assembly asks
// for the same ones.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_CONVERSION_PTXTONVVM_ASMEFFECTS_H
#define PTX_CONVERSION_PTXTONVVM_ASMEFFECTS_H

#include "ptx/Dialect/PTX/IR/PTXInterfaces.h"

namespace llvm {
class CallBase;
} // namespace llvm

namespace mlir::ptx {

/// What LLVM may assume about a statement.
struct AsmEffects {
  /// The effects of one instruction in the given form.
  static AsmEffects of(InstructionOpInterface op, const ISA::Variant &variant);

  AsmEffects &operator|=(const AsmEffects &other);

  bool accessesMemory() const { return readsMemory || writesMemory; }
  bool isPinned() const { return isVolatile || isConvergent; }
  bool isPure() const { return !accessesMemory() && !isPinned(); }

  /// The value of `ptx.memory`; empty if the statement may do anything.
  StringRef describeMemory() const;

  bool readsMemory = false;
  bool writesMemory = false;
  bool isVolatile = false;
  bool isConvergent = false;
  /// It writes a result before it has read all inputs.
  bool writesEarly = false;
};

/// Gives an `llvm.inline_asm` the attributes that make it convergent.
void markConvergent(Operation *statement);

/// Gives a call of assembly the attributes that a `ptx.memory` stands for.
void setMemoryEffects(llvm::CallBase &call, StringRef memory);

} // namespace mlir::ptx

#endif // PTX_CONVERSION_PTXTONVVM_ASMEFFECTS_H
