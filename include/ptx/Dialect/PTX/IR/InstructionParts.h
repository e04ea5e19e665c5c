//===- InstructionParts.h - An instruction, taken apart ---------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_INSTRUCTIONPARTS_H
#define PTX_DIALECT_PTX_IR_INSTRUCTIONPARTS_H

#include "mlir/IR/Builders.h"
#include "ptx/Dialect/PTX/IR/PTXInterfaces.h"

namespace mlir::ptx {

/// What passes use to build an instruction, or a changed copy of one. Nothing
/// is checked until the op is verified.
struct InstructionParts {
  /// `spelling`, such as "mov.b32", must start with a mnemonic of the table.
  InstructionParts(MLIRContext *context, StringRef spelling);
  explicit InstructionParts(InstructionOpInterface op);

  /// Each of these appends one term.
  InstructionParts &add(Value input);
  InstructionParts &add(ISA::Term term);
  InstructionParts &addInteger(int64_t value);
  InstructionParts &addResult(Type type);
  /// Makes one group of the last `count` terms.
  InstructionParts &group(ISA::Term::Kind kind, unsigned count);

  /// Turns constant inputs into literals wherever the instruction takes one,
  /// and says whether there were any.
  bool absorbConstants(const ISA::Platform &platform);

  InstructionOpInterface create(OpBuilder &builder, Location loc) const;

  OperationName name;
  ISA::Opcode opcode;
  ModifiersAttr modifiers;
  /// `create` numbers the inputs and results among them.
  SmallVector<ISA::Term, 6> terms;
  SmallVector<Value> inputs;
  SmallVector<Value, 1> implicit;
  Guard guard = Guard::None;
  Value predicate;
  SmallVector<Value, 2> oldValues;
  /// The types of the destinations, updated inputs and implicit results.
  SmallVector<Type, 2> resultTypes;
  SmallVector<std::pair<Block *, SmallVector<Value, 0>>, 0> successors;
  /// The callee of a call or the table of a branch, and discardable attributes.
  NamedAttrList attributes;
};

/// A `mov` that gives the bits of `value` the type `type`.
Value createMove(OpBuilder &builder, Location loc, Value value, Type type);

/// The same, but the value itself if it has that type already.
Value createBitcast(OpBuilder &builder, Location loc, Value value, Type type);

/// The instruction that copies a register or value of this many bits.
StringRef getCopySpelling(unsigned bitWidth);

/// The source, if the op only copies one register or value to another of its
/// width, guard aside.
Value getCopySource(InstructionOpInterface op);

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_IR_INSTRUCTIONPARTS_H
