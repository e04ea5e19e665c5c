//===- ToSSA.cpp - From registers to values -------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Dialect/PTX/Transforms/Transforms.h"

using namespace mlir;

LogicalResult ptx::convertToSSA(ptx::ModuleOp module) {
  return module.emitError("not implemented");
}
LogicalResult ptx::convertToRegisters(ptx::ModuleOp module) {
  return module.emitError("not implemented");
}
bool ptx::hasValueForm(ptx::ModuleOp) { return false; }
