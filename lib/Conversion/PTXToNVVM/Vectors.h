//===- Vectors.h - The registers of a vector in LLVM ------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A vector is one of LLVM's, or nested arrays of those if it has several
// dimensions. Its parts are those of ptx/ISA/Fragments.h.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_PTXTONVVM_VECTORS_H
#define PTX_LIB_CONVERSION_PTXTONVVM_VECTORS_H

#include "mlir/IR/Builders.h"

namespace mlir {
class LLVMTypeConverter;
class RewritePatternSet;
} // namespace mlir

namespace mlir::ptx {

/// The type of each of `count` parts: the element, or else an integer.
Type getLLVMPartType(Type vector, unsigned count);

SmallVector<Value> splitLLVMVector(OpBuilder &builder, Location loc,
                                   Value vector, unsigned count);
/// The parts may have any type of the right width.
Value joinLLVMVector(OpBuilder &builder, Location loc, Type vector,
                     ValueRange parts);

/// The patterns for `ptx.pack` and `ptx.unpack`.
void populatePackingPatterns(const LLVMTypeConverter &converter,
                             RewritePatternSet &patterns);

} // namespace mlir::ptx

#endif // PTX_LIB_CONVERSION_PTXTONVVM_VECTORS_H
