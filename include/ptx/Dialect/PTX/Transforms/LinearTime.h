//===- LinearTime.h - Upstream passes on large input ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_TRANSFORMS_LINEARTIME_H
#define PTX_DIALECT_PTX_TRANSFORMS_LINEARTIME_H

#include "mlir/Pass/Pass.h"

namespace mlir::ptx {

/// `--ptx-cse`: MLIR's `--cse`, in linear time where a block repeats one load.
std::unique_ptr<Pass> createLinearCSE();

/// `--ptx-inline-chains`: inlines deep chains of functions that are each called
/// once. Run it before MLIR's inliner, which takes cubic time on such chains.
std::unique_ptr<Pass> createInlineChains();

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_TRANSFORMS_LINEARTIME_H
