//===- Vectors.h - Taking vectors apart -------------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_TRANSFORMS_VECTORS_H
#define PTX_DIALECT_PTX_TRANSFORMS_VECTORS_H

#include "mlir/IR/Region.h"

namespace mlir::ptx {

/// Gives each fragment in the body of a function its registers in braces, and
/// splits the block arguments, constants and undefined values that it comes
/// from or goes to. `ptx.pack` and `ptx.unpack` are left only where some other
/// op needs or gives a whole vector.
void spellOutVectors(Region &body);

/// Replaces each `ptx.pack` and `ptx.unpack` of a vector that one register
/// holds by `mov` instructions.
void expandPacking(Region &body);

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_TRANSFORMS_VECTORS_H
