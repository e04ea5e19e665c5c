//===- Transpiler.h - From PTX to Python ------------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TARGET_PYTHON_TRANSPILER_H
#define PTX_TARGET_PYTHON_TRANSPILER_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::ptx::python {

/// Emits an error at the first construct that the builder has nothing for.
LogicalResult checkTranspilable(Operation *root);

/// Writes a Python program that builds a verified module anew with `mlir_ptx`.
/// On failure, this emits diagnostics, and what it has written is of no use.
LogicalResult transpile(mlir::ModuleOp module, raw_ostream &os);

} // namespace mlir::ptx::python

#endif // PTX_TARGET_PYTHON_TRANSPILER_H
