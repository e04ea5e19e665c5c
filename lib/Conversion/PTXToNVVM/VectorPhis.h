//===- VectorPhis.h - Splitting the vectors that loops carry ----*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_PTXTONVVM_VECTORPHIS_H
#define PTX_LIB_CONVERSION_PTXTONVVM_VECTORPHIS_H

namespace llvm {
class Function;
} // namespace llvm

namespace mlir::ptx {

/// Replaces each `phi` of a vector, or of an array of vectors, by one for each
/// register of at least 32 bits.
void splitVectorPhis(llvm::Function &function);

} // namespace mlir::ptx

#endif // PTX_LIB_CONVERSION_PTXTONVVM_VECTORPHIS_H
