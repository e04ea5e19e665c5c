//===- Transforms.h - The work of the passes --------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each takes verified IR. On failure it emits diagnostics, and may have changed
// the IR.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_TRANSFORMS_TRANSFORMS_H
#define PTX_DIALECT_PTX_TRANSFORMS_TRANSFORMS_H

#include "mlir/IR/Value.h"

namespace mlir {
class OpBuilder;
} // namespace mlir

namespace mlir::ptx {
class AddressOp;
class ModuleOp;

/// `--ptx-expand`, for the ops inside `root`.
LogicalResult expandCompositeOps(Operation *root);

/// Whether instructions can stand for a composite op as it is. They cannot if
/// it needs the bits of an address that is passed on as a value, or in a
/// memref.
bool canExpandCompositeOp(Operation *op);

/// Creates the instructions for such an op in front of it, and gives the values
/// that can replace its results.
SmallVector<Value> expandCompositeOp(OpBuilder &builder, Operation *op);

/// Whether an instruction writes the operand in brackets, and so needs no value
/// for an address that `ptx.address` gives it.
bool isUsedInBrackets(OpOperand &use);

/// Creates the instructions that compute an address as an integer of `type`.
/// Its base must be a value, a variable or missing.
Value createAddressBits(OpBuilder &builder, AddressOp address, Type type);

/// Makes an integer of each address in `root` that is passed on as a value.
/// Afterwards, every address goes straight from `ptx.address` to instructions.
LogicalResult convertPassedAddresses(Operation *root);

/// `--ptx-to-ssa`.
LogicalResult convertToSSA(ModuleOp module);

/// `--ptx-to-registers`.
LogicalResult convertToRegisters(ModuleOp module);

/// Whether `convertToRegisters` would have anything to do.
bool hasValueForm(ModuleOp module);

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_TRANSFORMS_TRANSFORMS_H
