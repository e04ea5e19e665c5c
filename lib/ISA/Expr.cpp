//===- Expr.cpp - Expressions of the ISA table ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Expr.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

using namespace mlir;
using namespace mlir::ptx::ISA;

int64_t ptx::ISA::evaluate(const Expr &expr, ArrayRef<Modifier> slots,
                           function_ref<int64_t(const Expr &)> query) {
  auto at = [&](unsigned index) {
    return evaluate(*expr.operands[index], slots, query);
  };
  auto modifier = [&] { return static_cast<Modifier>(at(0)); };
  auto inSet = [&](Modifier member) {
    return llvm::is_contained(expr.set, member);
  };
  // Literals come from users, so arithmetic wraps instead of overflowing.
  auto bitsAt = [&](unsigned index) {
    return static_cast<uint64_t>(at(index));
  };

  switch (expr.op) {
  case Expr::Constant:
    return expr.value;
  case Expr::SlotValue:
    return static_cast<int64_t>(slots[expr.value]);
  case Expr::Written:
    return llvm::any_of(slots, inSet);
  case Expr::In:
    return inSet(modifier());
  case Expr::Not:
    return !at(0);
  case Expr::And:
    return at(0) && at(1);
  case Expr::Or:
    return at(0) || at(1);
  case Expr::Equal:
    return at(0) == at(1);
  case Expr::NotEqual:
    return at(0) != at(1);
  case Expr::Less:
    return at(0) < at(1);
  case Expr::LessEqual:
    return at(0) <= at(1);
  case Expr::Greater:
    return at(0) > at(1);
  case Expr::GreaterEqual:
    return at(0) >= at(1);
  case Expr::Add:
    return static_cast<int64_t>(bitsAt(0) + bitsAt(1));
  case Expr::Subtract:
    return static_cast<int64_t>(bitsAt(0) - bitsAt(1));
  case Expr::Multiply:
    return static_cast<int64_t>(bitsAt(0) * bitsAt(1));
  case Expr::Divide:
  case Expr::Remainder: {
    int64_t divisor = at(1);
    if (divisor <= 0)
      return 0;
    return expr.op == Expr::Divide ? at(0) / divisor : at(0) % divisor;
  }
  case Expr::Select:
    return at(0) ? at(1) : at(2);
  case Expr::BitWidth:
    return getBitWidth(getDataType(modifier()));
  case Expr::Doubled: {
    DataType type = getDataType(modifier());
    return static_cast<int64_t>(
        findDataType(getKind(type), 2 * getBitWidth(type)));
  }
  case Expr::BitSize:
    return static_cast<int64_t>(findDataType(TypeKind::Bits, at(0)));
  case Expr::Number:
    return getNumber(modifier(), expr.value).value_or(1);
  default:
    return query(expr);
  }
}

void ptx::ISA::collectMentioned(const Expr &expr, ArrayRef<Modifier> slots,
                                SmallVectorImpl<Modifier> &mentioned) {
  for (auto [index, written] : llvm::enumerate(slots)) {
    bool isMentioned =
        expr.op == Expr::SlotValue
            ? expr.value == static_cast<int64_t>(index)
            : expr.op == Expr::Written && llvm::is_contained(expr.set, written);
    if (isMentioned && written != Modifier::None &&
        !llvm::is_contained(mentioned, written))
      mentioned.push_back(written);
  }
  for (const Expr *operand : expr.operands)
    collectMentioned(*operand, slots, mentioned);
}

std::optional<unsigned> ptx::ISA::findMentionedOperand(const Expr &expr) {
  if (expr.isOperandQuery())
    return expr.value;
  for (const Expr *operand : expr.operands)
    if (std::optional<unsigned> id = findMentionedOperand(*operand))
      return id;
  return std::nullopt;
}
