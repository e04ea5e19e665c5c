//===- InstructionOps.h - One op class for each mnemonic ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Slow to compile. Code that treats instructions alike needs only
// InstructionOpInterface.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_INSTRUCTIONOPS_H
#define PTX_DIALECT_PTX_IR_INSTRUCTIONOPS_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "ptx/Dialect/PTX/IR/InstructionAccessors.h"

#define GET_OP_CLASSES
#include "ptx/Dialect/PTX/IR/InstructionOps.h.inc"

#endif // PTX_DIALECT_PTX_IR_INSTRUCTIONOPS_H
