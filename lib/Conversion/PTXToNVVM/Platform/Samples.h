//===- Samples.h - The PTX that a foreign op stands for ---------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_PTXTONVVM_PLATFORM_SAMPLES_H
#define PTX_LIB_CONVERSION_PTXTONVVM_PLATFORM_SAMPLES_H

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::ptx::lowering {

/// A module of PTX that holds the assembly, with registers for its operands.
/// Its version and target are unknown ones, which rule nothing out.
std::string writeAssemblySample(LLVM::InlineAsmOp op);

/// The same for any op that can be translated to LLVM IR: the PTX that LLVM
/// writes for it alone. Empty if LLVM writes none. If the op stands for an
/// intrinsic, `intrinsic` gets its name.
std::string generateSample(Operation *op, std::string &intrinsic);

/// The same for the few ops of the LLVM dialect that LLVM cannot write for
/// every version and target. Empty for all others.
std::string writeFeatureSample(Operation *op);

} // namespace mlir::ptx::lowering

#endif // PTX_LIB_CONVERSION_PTXTONVVM_PLATFORM_SAMPLES_H
