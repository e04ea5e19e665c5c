//===- Assembly.h - Checking inline assembly for LLVM -----------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_NVPTX_ASSEMBLY_H
#define PTX_LIB_TARGET_NVPTX_ASSEMBLY_H

#include "mlir/IR/Operation.h"

namespace mlir::ptx {

/// Checks what LLVM takes for granted of inline assembly, and otherwise crashes
/// or exits on. Only its back end reads the text, so `checksText` is optional.
LogicalResult checkAssembly(Operation *module, bool checksText);

} // namespace mlir::ptx

#endif // PTX_LIB_TARGET_NVPTX_ASSEMBLY_H
