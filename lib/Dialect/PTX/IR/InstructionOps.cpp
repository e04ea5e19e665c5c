//===- InstructionOps.cpp - One op class for each mnemonic ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/InstructionOps.h"

using namespace mlir;
using namespace mlir::ptx;

#define GET_OP_CLASSES
#include "ptx/Dialect/PTX/IR/InstructionOps.cpp.inc"

void PTXDialect::registerInstructionOps() {
  addOperations<
#define GET_OP_LIST
#include "ptx/Dialect/PTX/IR/InstructionOps.cpp.inc"
      >();
}
