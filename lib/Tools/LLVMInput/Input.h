//===- Input.h - LLVM IR and its inline assembly ----------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TOOLS_LLVMINPUT_INPUT_H
#define PTX_LIB_TOOLS_LLVMINPUT_INPUT_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir::ptx::llvm_input {

/// A verified module of LLVM IR.
struct Input {
  /// A call of inline assembly, at its place in the source or else in the IR.
  struct Statement {
    llvm::CallInst *call;
    Location loc;
  };

  /// Empty after an error.
  static std::optional<Input> read(llvm::MemoryBufferRef buffer,
                                   llvm::LLVMContext &llvmContext,
                                   MLIRContext *context);

  std::unique_ptr<llvm::Module> module;
  std::vector<Statement> statements;
};

/// What an `llvm.inline_asm` must say to mean what a call does.
struct CallEffects {
  explicit CallEffects(const llvm::CallInst &call);
  void applyTo(LLVM::InlineAsmOp op) const;

  bool hasSideEffects, isConvergent;
  /// The value of `ptx.memory`, or empty.
  StringRef memory;
};

} // namespace mlir::ptx::llvm_input

#endif // PTX_LIB_TOOLS_LLVMINPUT_INPUT_H
