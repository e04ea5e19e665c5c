//===- Patterns.h - What the patterns can lower ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_PTXTONVVM_PATTERNS_H
#define PTX_LIB_CONVERSION_PTXTONVVM_PATTERNS_H

#include "mlir/IR/Operation.h"

namespace mlir::ptx {

/// Why the patterns cannot lower a verified `ptx` op; empty if they can.
std::string explainNoLowering(Operation *op);

} // namespace mlir::ptx

#endif // PTX_LIB_CONVERSION_PTXTONVVM_PATTERNS_H
