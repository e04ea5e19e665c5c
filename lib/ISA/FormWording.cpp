//===- FormWording.cpp - The slots and operands of a form in words --------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FormWording.h"

#include "Wording.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ptx::ISA;

using Shape = OperandSpec::Shape;

SmallVector<std::string> ptx::ISA::abbreviate(ArrayRef<Modifier> modifiers) {
  constexpr size_t mostShown = 20, firstShown = 6;
  auto spell = [](Modifier modifier) {
    return ("." + getName(modifier)).str();
  };
  if (modifiers.size() <= mostShown)
    return SmallVector<std::string>(llvm::map_range(modifiers, spell));
  SmallVector<std::string> names(
      llvm::map_range(modifiers.take_front(firstShown), spell));
  names.push_back("...");
  names.push_back(spell(modifiers.back()) + " (" +
                  std::to_string(modifiers.size()) + " in all)");
  return names;
}

//===----------------------------------------------------------------------===//
// Slots
//===----------------------------------------------------------------------===//

SmallVector<Modifier> FormWording::getMembers(unsigned slot) const {
  SmallVector<Modifier> members(partial.getChoices(slot));
  llvm::erase(members, Modifier::None);
  return members;
}

std::string FormWording::getPlaceholder(unsigned slot) const {
  StringRef name = partial.getForm().slots[slot].name;
  if (name.empty() || getMembers(slot).size() < 2)
    return "";
  return ("<" + (name == "t" ? "type" : name) + ">").str();
}

std::string FormWording::describeSlot(unsigned slot) const {
  std::string placeholder = getPlaceholder(slot);
  return placeholder.empty() ? llvm::join(abbreviate(getMembers(slot)), "|")
                             : placeholder;
}

std::string FormWording::getSyntax(unsigned slot) const {
  size_t count = getMembers(slot).size();
  if (count == 0)
    return "";
  bool isNamed = !getPlaceholder(slot).empty();
  std::string text = (isNamed ? "." : "") + describeSlot(slot);
  if (partial.getChoices(slot).size() > count)
    return "{" + text + "}";
  return isNamed || count == 1 ? text : "(" + text + ")";
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

bool FormWording::mayHave(const OperandSpec &operand) const {
  return !operand.condition || partial.decide(*operand.condition) != false;
}

std::string FormWording::getSyntax(const OperandSpec &operand,
                                   bool inBrackets) const {
  switch (operand.shape) {
  case Shape::Brackets:
    return "[" + getSyntax(operand.parts, /*inBrackets=*/true) + "]";
  case Shape::Pair: {
    const OperandSpec &second = *operand.parts.back();
    std::string rest = mayHave(second) ? ("|" + second.name).str() : "";
    bool isCertain = !second.optional && !second.condition;
    return operand.parts.front()->name.str() +
           (isCertain || rest.empty() ? rest : "{" + rest + "}");
  }
  case Shape::Address:
    return inBrackets ? operand.name.str() : ("[" + operand.name + "]").str();
  case Shape::List:
    return ("(" + operand.name + ")").str();
  default:
    return operand.name.str();
  }
}

std::string FormWording::getSyntax(ArrayRef<const OperandSpec *> operands,
                                   bool inBrackets) const {
  std::string text;
  bool isFirst = true;
  for (const OperandSpec *operand : operands) {
    if (!mayHave(*operand))
      continue;
    std::string item = getSyntax(*operand, inBrackets);
    bool isCertain =
        !operand->optional &&
        (!operand->condition || partial.decide(*operand->condition));
    if (isCertain)
      text += isFirst ? item : ", " + item;
    else
      text += isFirst ? "{" + item + ",} " : "{, " + item + "}";
    isFirst &= !isCertain;
  }
  return text;
}

std::string
FormWording::describeDependence(ArrayRef<const Expr *> exprs) const {
  llvm::SetVector<unsigned> slots;
  for (const Expr *expr : exprs)
    if (partial.getValues(*expr).size() > 1)
      slots.insert_range(partial.getOpenSlots(*expr));
  auto names =
      llvm::map_range(slots, [&](unsigned slot) { return describeSlot(slot); });
  return slots.empty() ? "" : " (by " + llvm::join(names, ", ") + ")";
}

SmallVector<DataType> FormWording::getTypes(const OperandSpec &operand) const {
  SmallVector<DataType> types;
  for (const Expr *type : operand.types)
    for (int64_t value : partial.getValues(*type))
      if (value != 0)
        types.push_back(getDataType(static_cast<Modifier>(value)));
  return types;
}

std::string FormWording::describeTypes(const OperandSpec &operand) const {
  SmallVector<DataType> types = getTypes(operand);
  std::string names = ptx::ISA::describeTypes(types);
  const Expr &first = *operand.types.front();
  if (!StringRef(names).contains(' '))
    return names;
  if (operand.types.size() == 1 && first.op == Expr::SlotValue)
    return describeSlot(first.value);
  return names + describeDependence(operand.types);
}

std::string FormWording::describeLengths(const OperandSpec &operand) const {
  constexpr size_t mostShown = 8;
  SmallVector<int64_t> lengths;
  for (const Expr *length : operand.lengths)
    llvm::append_range(lengths, partial.getValues(*length));
  llvm::erase_if(lengths, [](int64_t length) { return length < 1; });
  llvm::sort(lengths);
  lengths.erase(llvm::unique(lengths), lengths.end());
  SmallVector<std::string> items(llvm::map_range(lengths, llvm::itostr));
  return (items.size() > mostShown ? items.front() + " to " + items.back()
                                   : joinAlternatives(items)) +
         describeDependence(operand.lengths);
}

std::string FormWording::describeScalar(const OperandSpec &operand) const {
  if (operand.has(Allows::OnlySink))
    return "'_'";
  SmallVector<DataType> types = getTypes(operand);
  SmallVector<std::string> kinds;
  if (!operand.has(Allows::OnlyLiteral))
    kinds.push_back(operand.has(Allows::WiderRegister) ? "or wider register"
                                                       : "register");
  bool takesLiteral =
      operand.has(Allows::IntegerLiteral | Allows::FloatLiteral) ||
      llvm::any_of(types, [](DataType type) {
        return fitsType(Term::Kind::Integer, type) ||
               fitsType(Term::Kind::Double, type);
      });
  if (takesLiteral && !writes(operand.registerAccess) &&
      !operand.has(Allows::OnlyRegister))
    kinds.push_back(operand.ranges.empty()
                        ? "literal"
                        : "literal (" + describeRanges(operand.ranges) + ")");
  if (operand.has(Allows::SpecialRegister))
    kinds.push_back("special register");
  if (operand.has(Allows::Symbol))
    kinds.push_back("name");
  if (llvm::any_of(types,
                   [](DataType t) { return getKind(t) == TypeKind::Handle; }))
    kinds = {"variable", "64-bit register"};
  if (operand.has(Allows::Sink))
    kinds.push_back("'_'");
  return describeTypes(operand) + " " + joinAlternatives(kinds) +
         (operand.has(Allows::Minus) ? "; may be negated" : "");
}

std::string FormWording::describeAddress(const OperandSpec &operand) const {
  SmallVector<std::string> spaces;
  for (int64_t value : partial.getValues(*operand.types.front())) {
    StateSpace space = getStateSpace(static_cast<Modifier>(value))
                           .value_or(StateSpace::Generic);
    std::string name = space == StateSpace::Tensor ? "tensor memory"
                       : space == StateSpace::SharedCluster
                           ? "shared::cluster"
                           : getName(space).str();
    if (!llvm::is_contained(spaces, name))
      spaces.push_back(name);
  }
  static constexpr StringLiteral accesses[] = {"", ", read", ", written",
                                               ", read and written"};
  return joinAlternatives(spaces) + " address" +
         accesses[static_cast<unsigned>(operand.memoryAccess)].str() +
         (operand.has(Allows::IntegerLiteral)
              ? "; ptxas also takes an integer without brackets"
              : "");
}

std::string FormWording::describe(const OperandSpec &operand) const {
  std::string text;
  if (writes(operand.registerAccess))
    text = reads(operand.registerAccess) ? "source and result: " : "result: ";
  switch (operand.shape) {
  case Shape::Vector: {
    std::string lengths = describeLengths(operand);
    if (lengths == "1" && operand.has(Allows::NoBraces))
      text += describeScalar(operand);
    else
      text +=
          lengths + " in braces, each a " + describeScalar(operand) +
          (operand.has(Allows::NoBraces) && StringRef(lengths).starts_with("1")
               ? "; one alone needs no braces"
               : "");
    break;
  }
  case Shape::Address:
    text += describeAddress(operand);
    break;
  case Shape::Label:
    text += "label";
    break;
  case Shape::Callee:
    text += "function";
    break;
  case Shape::Callees:
    text += "call prototype, or list of the functions that may be called";
    break;
  case Shape::List:
    text += "list that matches the function's declaration";
    break;
  default:
    text += describeScalar(operand);
  }
  if (!operand.selectors.empty())
    text += (operand.has(Allows::NoSelector) ? "; may end in " : "; ends in ") +
            llvm::join(abbreviate(operand.selectors), " ");
  if (operand.condition && !partial.decide(*operand.condition))
    text += "; only if " + describeCondition(*operand.condition);
  return text;
}
