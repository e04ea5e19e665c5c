//===- Rewriting.h - What both directions of conversion share ---*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_DIALECT_PTX_TRANSFORMS_REWRITING_H
#define PTX_LIB_DIALECT_PTX_TRANSFORMS_REWRITING_H

#include "ptx/Dialect/PTX/IR/InstructionParts.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"

namespace mlir::ptx {

/// A register or value, or one lane of a vector register.
struct Place {
  Place(Value value) : value(value) {}
  Place(Value value, unsigned lane);

  ISA::Term getTerm() const;

  Value value;
  ISA::Modifier selector = ISA::Modifier::None;
};

/// The bit-size or predicate register of this many bits in each lane.
RegisterType getBitsRegisterType(MLIRContext *context, unsigned bitWidth,
                                 unsigned lanes = 1);

Value createRegister(OpBuilder &builder, Location loc, Type type);

/// Writes a register. This and `createRead` extend to, or truncate from, 32
/// bits if the widths differ.
void createCopy(OpBuilder &builder, Location loc, Place to, Place from);

/// Reads a register as a value.
Value createRead(OpBuilder &builder, Location loc, Place from, Type type);

/// Loads a register from, or stores a register or value to, a whole variable.
void createLoad(OpBuilder &builder, Location loc, Value to, Value variable);
Value createLoad(OpBuilder &builder, Location loc, Type type, Value variable);
void createStore(OpBuilder &builder, Location loc, Value variable, Value from);

/// The constant that a literal is to an operand of this type of values.
Value createConstant(OpBuilder &builder, Location loc, const ISA::Term &literal,
                     Type type);

/// Beside a register, a literal in braces is just its bits. Beside values, it
/// must suit the operand's type, so this makes a constant of it.
void replaceLiteralElements(OpBuilder &builder, Location loc,
                            InstructionParts &parts);

/// A copy of the op's parts that has no terms, inputs or results yet.
InstructionParts withoutOperands(InstructionOpInterface op);

/// Appends the groups of `terms` to `parts`, and lets `rewriteLeaf` append any
/// number of terms for each other one.
void rewriteTerms(ArrayRef<ISA::Term> terms, InstructionParts &parts,
                  function_ref<void(unsigned)> rewriteLeaf);

/// Gives a function, forward declaration or prototype these parameters. Its
/// body is left as it is.
void setParameters(Operation *op, const Signature &signature);

} // namespace mlir::ptx

#endif // PTX_LIB_DIALECT_PTX_TRANSFORMS_REWRITING_H
