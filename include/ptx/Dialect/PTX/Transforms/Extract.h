//===- Extract.h - Keeping one kernel of a module -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_TRANSFORMS_EXTRACT_H
#define PTX_DIALECT_PTX_TRANSFORMS_EXTRACT_H

#include "ptx/Dialect/PTX/IR/PTXOps.h"

namespace mlir::ptx {

/// `--ptx-extract`: erases the functions and variables that the kernel or
/// function `name` does not need. If there is no such definition, it emits an
/// error and changes nothing.
LogicalResult extractFunction(ModuleOp module, StringRef name);

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_TRANSFORMS_EXTRACT_H
