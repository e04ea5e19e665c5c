//===- Wording.cpp - Operands and their faults in words -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Wording.h"

#include "OperandChecker.h"
#include "llvm/ADT/STLExtras.h"

using namespace mlir;
using namespace mlir::ptx::ISA;

using Kind = Term::Kind;

std::string ptx::ISA::describeTypes(ArrayRef<DataType> types) {
  SmallVector<std::string> names;
  for (DataType type : types) {
    // Formats live in bit-size registers, so that is what the user must write.
    if (getKind(type) == TypeKind::Format)
      type = findDataType(TypeKind::Bits, std::max(getBitWidth(type), 8u));
    std::string name = ("." + getName(type)).str();
    if (!llvm::is_contained(names, name))
      names.push_back(name);
  }
  return joinAlternatives(names);
}

std::string ptx::ISA::describeRanges(ArrayRef<LiteralRange> ranges) {
  SmallVector<std::string> items;
  for (const LiteralRange &range : ranges) {
    std::string &item = items.emplace_back(std::to_string(range.first));
    if (range.last != range.first)
      item += " to " + std::to_string(range.last);
    if (range.step != 1)
      item += " in steps of " + std::to_string(range.step);
  }
  return joinAlternatives(items);
}

std::string ptx::ISA::describeVector(const Operand &operand) {
  SmallVector<unsigned, 2> sorted = operand.lengths;
  llvm::sort(sorted);
  sorted.erase(llvm::unique(sorted), sorted.end());
  SmallVector<std::string> lengths(
      llvm::map_range(sorted, [](unsigned n) { return std::to_string(n); }));
  return joinAlternatives(lengths) + " " + describeTypes(operand.types) +
         (sorted.back() == 1 ? " element" : " elements") + " in braces";
}

std::string ptx::ISA::describeValue(const ValueInfo &info) {
  if (info.isAddress)
    return "an address";
  if (info.numElements > 0 && info.kind == ValueInfo::Kind::None)
    return "a vector";
  std::string type = ("." + getName(info.type)).str();
  if (info.lanes > 1)
    type = ".v" + std::to_string(info.lanes) + " " + type;
  switch (info.kind) {
  case ValueInfo::Kind::Register:
    return "a " + type + " register";
  case ValueInfo::Kind::Value:
    return "a " + type + " value";
  case ValueInfo::Kind::Variable:
    return ("a ." + getName(info.space) + " variable").str();
  case ValueInfo::Kind::Function:
    return "a function";
  case ValueInfo::Kind::Callees:
    return "a call prototype or target list";
  case ValueInfo::Kind::None:
    break;
  }
  return "a value of a type that PTX does not have";
}

std::string OperandChecker::describeTerm(unsigned at) const {
  const Term &term = terms[at];
  switch (term.kind) {
  case Kind::Input:
  case Kind::Result:
    return describeValue(*list.getInfo(term)) +
           (term.hasOffset ? " plus an offset" : "");
  case Kind::Sink:
    return "'_'";
  case Kind::Integer:
    return "the integer " + std::to_string(term.value);
  case Kind::Single:
    return "a single-precision literal";
  case Kind::Double:
    return "a double-precision literal";
  case Kind::SpecialRegister:
    return ("the ." + getName(term.getSpecialRegister().type) +
            " special register '%" + term.getSpecialRegister().name + "'")
        .str();
  case Kind::Label:
    return "a label";
  case Kind::Callee:
    return "a function";
  case Kind::Vector:
    return std::to_string(term.value) +
           (term.value == 1 ? " element" : " elements") + " in braces";
  case Kind::Brackets:
    return "a list in brackets";
  case Kind::Pair:
    return "a pair";
  case Kind::List:
    return "a list in parentheses";
  case Kind::Element:
    return "an array element";
  }
  llvm_unreachable("unknown kind of term");
}

bool OperandChecker::fail(std::optional<unsigned> at, unsigned reached,
                          const Twine &message) {
  if (explains && (!fault || reached > progress)) {
    fault.emplace(message, at ? Fault::Place::Term : Fault::Place::Whole,
                  at.value_or(0));
    progress = reached;
  }
  return false;
}

bool OperandChecker::fail(const Operand &operand, unsigned at,
                          const Twine &problem) {
  return fail(at, 2 * at + 2,
              "operand '" + operand.spec->name + "' of '" +
                  match.getSpelling() + "' " + problem);
}

bool OperandChecker::expected(const Operand &operand, unsigned at,
                              function_ref<std::string()> wanted) {
  if (!explains)
    return false;
  return fail(operand, at,
              "must be " + wanted() + "; found " + describeTerm(at));
}
