//===- Steps.h - Passes as functions --------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_PTXTONVVM_STEPS_H
#define PTX_LIB_CONVERSION_PTXTONVVM_STEPS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::ptx::lowering {

// `--ptx-lower-to-nvvm` calls these directly. A pass manager would verify the
// whole module after each.

/// `--convert-ptx-to-nvvm`.
LogicalResult convertPTXOps(mlir::ModuleOp root);
/// `--ptx-propagate-convergence`.
void propagateConvergence(Operation *root);

} // namespace mlir::ptx::lowering

#endif // PTX_LIB_CONVERSION_PTXTONVVM_STEPS_H
