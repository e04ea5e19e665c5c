//===- ConditionWording.cpp - The conditions of a form in words -----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FormWording.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ptx::ISA;

static StringRef findOperandName(ArrayRef<const OperandSpec *> operands,
                                 int64_t id) {
  for (const OperandSpec *operand : operands) {
    StringRef name = operand->id == id ? StringRef(operand->name)
                                       : findOperandName(operand->parts, id);
    if (!name.empty())
      return name;
  }
  return "";
}

static bool givesModifier(const Expr &expr) {
  return llvm::is_contained({Expr::SlotValue, Expr::Doubled, Expr::BitSize,
                             Expr::TypeOf, Expr::SpaceOf, Expr::Selector},
                            expr.op);
}

std::string FormWording::describeValue(const Expr &expr,
                                       bool isModifier) const {
  auto part = [&](unsigned index, bool partIsModifier) {
    return describeValue(*expr.operands[index], partIsModifier);
  };
  auto infix = [&](StringRef sign) {
    return "(" + part(0, false) + sign.str() + part(1, false) + ")";
  };
  auto ofOperand = [&](StringRef what) {
    return ("the " + what + " of " +
            findOperandName(partial.getForm().operands, expr.value))
        .str();
  };
  switch (expr.op) {
  case Expr::Constant:
    return isModifier ? ("." + getName(static_cast<Modifier>(expr.value))).str()
                      : std::to_string(expr.value);
  case Expr::SlotValue:
    return describeSlot(expr.value);
  case Expr::Add:
    return infix(" + ");
  case Expr::Subtract:
    return infix(" - ");
  case Expr::Multiply:
    return infix(" * ");
  case Expr::Divide:
    return infix(" / ");
  case Expr::Remainder:
    return infix(" mod ");
  case Expr::Select:
    return "(" + part(1, isModifier) + " if " +
           describeCondition(*expr.operands[0]) + ", else " +
           part(2, isModifier) + ")";
  case Expr::BitWidth:
    return "the width of " + part(0, true);
  case Expr::Doubled:
    return "the type twice as wide as " + part(0, true);
  case Expr::BitSize:
    return "the bit size " + part(0, false);
  case Expr::Number:
    return "the " + std::to_string(expr.value + 1) +
           llvm::getOrdinalSuffix(expr.value + 1).str() + " number in " +
           part(0, true);
  case Expr::Value:
    return ofOperand("value");
  case Expr::Length:
    return ofOperand("length");
  case Expr::TypeOf:
    return ofOperand("type");
  case Expr::SpaceOf:
    return ofOperand("state space");
  case Expr::Selector:
    return ofOperand("selector");
  case Expr::AddressSize:
    return "the address size";
  default:
    return "whether " + describeCondition(expr);
  }
}

std::string FormWording::describeQuery(const Expr &query, bool holds) const {
  std::string is = holds ? " is " : " is not ";
  auto operandIs = [&](StringRef what) {
    return (findOperandName(partial.getForm().operands, query.value) + is +
            what)
        .str();
  };
  switch (query.op) {
  case Expr::Has:
    return operandIs("given");
  case Expr::IsRegister:
    return operandIs("a register");
  case Expr::IsLiteral:
    return operandIs("a literal");
  case Expr::IsVariable:
    return operandIs("a name");
  case Expr::IsSpecialRegister:
    return operandIs("a special register");
  case Expr::IsSink:
    return operandIs("'_'");
  case Expr::Negated:
    return operandIs("negated");
  case Expr::Braced:
    return operandIs("in braces");
  case Expr::InKernel:
    return "the code" + is + "in a kernel";
  case Expr::Independent:
    return "the texturing mode" + is + "independent";
  default:
    return describeValue(query, false) + is +
           (givesModifier(query) ? "given" : "other than 0");
  }
}

std::string FormWording::describeCondition(const Expr &condition,
                                           bool holds) const {
  ArrayRef<const Expr *> parts = condition.operands;
  auto compare = [&](StringRef ifHolds, StringRef ifNot) {
    bool isModifier = givesModifier(*parts[0]) || givesModifier(*parts[1]);
    return describeValue(*parts[0], isModifier) +
           (holds ? ifHolds : ifNot).str() +
           describeValue(*parts[1], isModifier);
  };
  switch (condition.op) {
  case Expr::Not:
    return describeCondition(*parts[0], !holds);
  case Expr::And:
  case Expr::Or: {
    // A side that is already decided says nothing.
    for (unsigned side : {0, 1})
      if (partial.decide(*parts[side]))
        return describeCondition(*parts[1 - side], holds);
    bool needsBoth = (condition.op == Expr::And) == holds;
    auto side = [&](unsigned index) {
      std::string text = describeCondition(*parts[index], holds);
      bool isAmbiguous =
          StringRef(text).contains(needsBoth ? ", or " : " and ");
      return isAmbiguous ? "(" + text + ")" : text;
    };
    return side(0) + (needsBoth ? " and " : ", or ") + side(1);
  }
  case Expr::Written: {
    SmallVector<std::string> names;
    SmallVector<Modifier> named;
    for (unsigned slot : partial.getOpenSlots(condition)) {
      SmallVector<Modifier> members = getMembers(slot);
      size_t count = members.size();
      llvm::erase_if(members, [&](Modifier member) {
        return !llvm::is_contained(condition.set, member) ||
               llvm::is_contained(named, member);
      });
      llvm::append_range(named, members);
      if (members.size() == count)
        names.push_back(describeSlot(slot));
      else
        llvm::append_range(names, abbreviate(members));
    }
    if (names.empty())
      names = abbreviate(condition.set);
    return (holds ? "" : "no ") + joinAlternatives(names) + " is given";
  }
  case Expr::In:
    return describeValue(*parts[0], true) + (holds ? " is " : " is not ") +
           joinAlternatives(abbreviate(condition.set));
  case Expr::Equal:
    return compare(" is ", " is not ");
  case Expr::NotEqual:
    return compare(" is not ", " is ");
  case Expr::Less:
    return compare(" is below ", " is at least ");
  case Expr::LessEqual:
    return compare(" is at most ", " is above ");
  case Expr::Greater:
    return compare(" is above ", " is at most ");
  case Expr::GreaterEqual:
    return compare(" is at least ", " is below ");
  default:
    return describeQuery(condition, holds);
  }
}
