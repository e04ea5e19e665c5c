//===- Refusals.h - What cannot be lowered ----------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_PTXTONVVM_REFUSALS_H
#define PTX_LIB_CONVERSION_PTXTONVVM_REFUSALS_H

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Operation.h"

namespace mlir::ptx {
class AsyncAnalysis;

/// Why the patterns cannot lower a verified `ptx` op; empty if they can.
std::string explainNoLowering(Operation *op);

/// Emits an error for each such op in `root`. It skips each `ptx.module`, and
/// the `ptx.loc` ops that are left of one.
LogicalResult checkLowerable(Operation *root);

/// Emits an error for each asynchronous result that bypasses its wait.
LogicalResult checkBypasses(const AsyncAnalysis &analysis);

/// Starts the error that `op` cannot be lowered; the cause follows.
InFlightDiagnostic refuse(Operation *op);

/// An `index` is 64 bits to an instruction, so this refuses an op that has one
/// if a conversion gives it another width.
LogicalResult checkIndexWidth(Operation *op, function_ref<uint64_t()> getWidth);

} // namespace mlir::ptx

#endif // PTX_LIB_CONVERSION_PTXTONVVM_REFUSALS_H
