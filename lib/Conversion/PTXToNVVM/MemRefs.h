//===- MemRefs.h - Addresses in memrefs -------------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_PTXTONVVM_MEMREFS_H
#define PTX_LIB_CONVERSION_PTXTONVVM_MEMREFS_H

#include "mlir/IR/Operation.h"

namespace mlir {
class LLVMTypeConverter;
class RewritePatternSet;
} // namespace mlir

namespace mlir::ptx {

/// Gives each `ptx.address` of a memref in `root` a pointer as its base. Casts
/// stand for the memref and the indices until those are lowered.
LogicalResult lowerMemRefAddresses(Operation *root);

/// The pattern that does the same during a conversion.
void populateMemRefAddressPatterns(const LLVMTypeConverter &converter,
                                   RewritePatternSet &patterns);

} // namespace mlir::ptx

#endif // PTX_LIB_CONVERSION_PTXTONVVM_MEMREFS_H
