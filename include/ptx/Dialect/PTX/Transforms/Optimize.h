//===- Optimize.h - The --ptx-optimize pipeline -----------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_TRANSFORMS_OPTIMIZE_H
#define PTX_DIALECT_PTX_TRANSFORMS_OPTIMIZE_H

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace mlir::ptx {

/// Adds the passes of `--ptx-optimize`, which take either form and leave value
/// form.
void buildOptimizePipeline(OpPassManager &manager);

/// `registerPTXPasses` calls this.
void registerOptimizePipeline();

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_TRANSFORMS_OPTIMIZE_H
