//===- InstructionOperand.h - An operand as PTX writes it -------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_INSTRUCTIONOPERAND_H
#define PTX_DIALECT_PTX_IR_INSTRUCTIONOPERAND_H

#include "ptx/Dialect/PTX/IR/PTXInterfaces.h"

namespace mlir::ptx {

/// A view of one operand of an instruction: a value, a literal, or a group such
/// as `{a, b}`. It is valid until its op changes.
///
/// It is null if the op has no such operand. A null one answers each question
/// with false, null or nothing, so a pattern need not test for it first.
class InstructionOperand {
public:
  InstructionOperand() = default;
  /// The term at `index` of the op's syntax, which the table describes as
  /// `row`.
  InstructionOperand(InstructionOpInterface op, unsigned index,
                     const ISA::Operand *row)
      : op(op), index(index), row(row) {}

  explicit operator bool() const { return row != nullptr; }
  InstructionOpInterface getOwner() const { return op; }

  /// The SSA operand, result or register that stands here alone. It is null for
  /// a literal or group, and for `-a`, `!p`, `a+4` and `a.b0`, since these do
  /// not mean what the value means.
  Value getValue() const;
  /// The op that gives that value, if it is an `OpT`.
  template <typename OpT>
  OpT getDefiningOp() const {
    Value value = getValue();
    return value ? value.getDefiningOp<OpT>() : OpT();
  }

  /// The `a` of `a`, `-a`, `!a`, `a+4` and `a.b0`, and what stands around it.
  Value getBase() const;
  bool isNegated() const { return getTerm().prefix != ISA::Term::Prefix::None; }
  int64_t getOffset() const {
    return getTerm().hasOffset ? getTerm().value : 0;
  }
  ISA::Modifier getSelector() const { return getTerm().selector; }

  bool isLiteral() const { return getTerm().isLiteral(); }
  /// Whether it is `_`.
  bool isSink() const { return getTerm().kind == ISA::Term::Kind::Sink; }
  /// The number that the instruction reads here, whether it is a literal or a
  /// constant op of any dialect. An integer is cut to the operand's type, and
  /// is negative only if that is a signed or bit-size type. A floating-point
  /// number is known for `.f32` and `.f64`.
  std::optional<int64_t> getInteger() const;
  std::optional<double> getFloat() const;

  /// Whether it is in braces, brackets or parentheses, or is a pair.
  bool isGroup() const { return getTerm().isGroup(); }
  /// What a group holds. Any other operand is its own only element.
  SmallVector<InstructionOperand, 4> getElements() const;

  /// The name in the instruction's form. Elements in braces share theirs.
  StringRef getName() const { return row ? StringRef(row->spec->name) : ""; }
  /// The usual type of the operand or of its elements; None for an address.
  ISA::DataType getDataType() const;
  /// The space in which the instruction takes this address.
  std::optional<ISA::StateSpace> getStateSpace() const;
  /// All that the table says of it.
  const ISA::Operand *getRow() const { return row; }

  /// Its first term in the op's syntax, and where that stands.
  ISA::Term getTerm() const;
  unsigned getTermIndex() const { return index; }

private:
  InstructionOpInterface op;
  unsigned index = 0;
  const ISA::Operand *row = nullptr;
};

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_IR_INSTRUCTIONOPERAND_H
