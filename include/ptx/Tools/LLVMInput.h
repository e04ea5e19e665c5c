//===- LLVMInput.h - LLVM IR as the input of a tool -------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TOOLS_LLVMINPUT_H
#define PTX_TOOLS_LLVMINPUT_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir {
class PassManager;
} // namespace mlir

namespace mlir::ptx {

/// Imports LLVM IR for NVPTX, as text or bitcode. Unlike MLIR's own importer,
/// this keeps what the calls of inline assembly say about convergence and
/// memory. The module states the target that its functions agree on. Null after
/// an error.
OwningOpRef<mlir::ModuleOp> importLLVMIR(llvm::MemoryBufferRef buffer,
                                         MLIRContext *context);

/// Whether each of the passes checks or repairs inline assembly.
bool onlyChecksOrRepairsAsm(PassManager &passes);

/// Runs such passes on LLVM IR, and prints it to `os` unless that is null. Only
/// the assembly goes through MLIR, so nothing else is lost or optimized.
LogicalResult runOnLLVMIR(PassManager &passes, llvm::MemoryBufferRef buffer,
                          raw_ostream *os);

} // namespace mlir::ptx

#endif // PTX_TOOLS_LLVMINPUT_H
