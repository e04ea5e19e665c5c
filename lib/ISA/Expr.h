//===- Expr.h - Expressions of the ISA table ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_ISA_EXPR_H
#define PTX_LIB_ISA_EXPR_H

#include "ptx/ISA/Instruction.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace mlir::ptx::ISA {

/// Values are integers; a modifier is its number, and so false if it is None.
struct Expr {
  enum Op : uint8_t {
    Constant,
    /// The modifier in slot `value`.
    SlotValue,
    /// Whether the chain has a member of `set`.
    Written,
    /// Whether the operand is a member of `set`.
    In,
    Not,
    And,
    Or,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Select,
    BitWidth,
    Doubled,
    BitSize,
    /// The `value`th number in a modifier.
    Number,
    // The rest ask about the operand whose id is `value`, or about the module.
    Has,
    IsRegister,
    IsLiteral,
    IsVariable,
    IsSpecialRegister,
    IsSink,
    Negated,
    Braced,
    Value,
    Length,
    TypeOf,
    SpaceOf,
    Selector,
    InKernel,
    Independent,
    AddressSize
  };

  Op op;
  int64_t value;
  ArrayRef<Modifier> set;
  ArrayRef<const Expr *> operands;

  bool isQuery() const { return op >= Has; }
  bool isOperandQuery() const { return op >= Has && op <= Selector; }
};

/// `query` answers the ops from Has on; it may be null if `expr` has none.
int64_t evaluate(const Expr &expr, ArrayRef<Modifier> slots,
                 function_ref<int64_t(const Expr &)> query = nullptr);

/// Adds the written modifiers that `expr` looks at.
void collectMentioned(const Expr &expr, ArrayRef<Modifier> slots,
                      SmallVectorImpl<Modifier> &mentioned);

/// The id of the first operand that `expr` looks at.
std::optional<unsigned> findMentionedOperand(const Expr &expr);

} // namespace mlir::ptx::ISA

#endif // PTX_LIB_ISA_EXPR_H
