//===- Passes.h - Passes of the PTX dialect -------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_TRANSFORMS_PASSES_H
#define PTX_DIALECT_PTX_TRANSFORMS_PASSES_H

#include "mlir/Pass/Pass.h"

namespace mlir::ptx {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "ptx/Dialect/PTX/Transforms/Passes.h.inc"

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_TRANSFORMS_PASSES_H
