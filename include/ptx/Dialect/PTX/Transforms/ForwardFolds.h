//===- ForwardFolds.h - Making constant propagation sound -------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_TRANSFORMS_FORWARDFOLDS_H
#define PTX_DIALECT_PTX_TRANSFORMS_FORWARDFOLDS_H

#include "mlir/Pass/Pass.h"

namespace mlir::ptx {

/// Replaces each result that folds to a value other than an operand of its op,
/// as `(a + b) - b` does to `a`. Run it before MLIR's constant propagation,
/// which takes such a result to be constant if that value starts as one.
LogicalResult forwardFolds(Operation *root);

/// `--ptx-forward-folds`: the same as a pass.
std::unique_ptr<Pass> createForwardFolds();

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_TRANSFORMS_FORWARDFOLDS_H
