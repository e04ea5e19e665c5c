//===- CheckAddresses.cpp - Checking address operands ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OperandChecker.h"

#include "Wording.h"
#include "llvm/ADT/STLExtras.h"

using namespace mlir;
using namespace mlir::ptx::ISA;

using Kind = Term::Kind;

bool OperandChecker::checkArrayElement(const Operand &operand, unsigned at) {
  const ValueInfo *array = list.getInfo(terms[at + 1]);
  if (!array || array->isAddress || !array->isArray)
    return expected(operand, at + 1, "an array to be indexed");
  const ValueInfo *index = list.getInfo(terms[at + 2]);
  return terms[at + 2].kind == Kind::Integer ||
         (terms[at + 2].kind == Kind::Input && index->isRegisterOrValue() &&
          index->lanes == 1 && isIntegerOrBits(index->type)) ||
         expected(operand, at + 2, "indexed by an integer");
}

bool OperandChecker::checkAddress(const Operand &operand, unsigned at) {
  const Term &term = terms[at];
  if (term.kind == Kind::Element)
    return checkArrayElement(operand, at) &&
           checkAddressBase(operand, at, *list.getInfo(terms[at + 1]));

  if (term.kind == Kind::Integer && operand.spec->has(Allows::IntegerLiteral))
    return true;

  const ValueInfo *info = list.getInfo(term);
  if (term.kind != Kind::Input || term.prefix != Term::Prefix::None ||
      (info->isAddress ? term.hasOffset : !inBrackets))
    return expected(operand, at, "an address in brackets");
  ValueInfo base = *info;
  if (!base.isAddress && base.kind != ValueInfo::Kind::Variable)
    base.space = operand.space;
  return checkSelector(operand, at, term.selector) &&
         checkAddressBase(operand, at, base);
}

bool OperandChecker::checkAddressBase(const Operand &operand, unsigned at,
                                      ValueInfo base) {
  StateSpace wanted = operand.space;
  bool isVariable = base.kind == ValueInfo::Kind::Variable;
  // The assembler works out a variable's generic address by itself.
  bool fits = base.space == wanted ||
              (wanted == StateSpace::SharedCluster &&
               base.space == StateSpace::Shared) ||
              (wanted == StateSpace::Generic && isVariable &&
               base.space != StateSpace::Param);
  if (!fits)
    return fail(operand, at,
                "must be a " + getName(wanted) + " address; found a " +
                    getName(base.space) +
                    (isVariable ? " variable" : " address"));
  if (isVariable)
    return wanted != StateSpace::Generic || base.space != StateSpace::Const ||
           operand.spec->has(Allows::NarrowAddress) ||
           fail(operand, at,
                "cannot be the generic address of a .const variable; convert "
                "it with 'cvta' first");
  if (base.kind == ValueInfo::Kind::None)
    return wanted == StateSpace::Local ||
           fail(operand, at,
                "needs a register or variable; only a local address can be "
                "just a number");

  base.isAddress = false;
  if (operand.spec->has(Allows::MixedTypes) && base.isRegisterOrValue() &&
      base.lanes == 1 && base.type != DataType::Pred)
    return true;
  unsigned width = getBitWidth(base.type);
  if (!base.isRegisterOrValue() || base.lanes > 1 ||
      !isIntegerOrBits(base.type) || width > 64)
    return explains && fail(operand, at,
                            "needs an integer address of at most 64 bits; "
                            "found " +
                                describeValue(base));
  return checkAddressWidth(operand, at, width);
}

/// ptxas extends or truncates the registers that this lets pass.
bool OperandChecker::checkAddressWidth(const Operand &operand, unsigned at,
                                       unsigned width) {
  auto needs = [&](StringRef bits) {
    return fail(operand, at,
                "is a " + getName(operand.space) + " address, which has " +
                    bits + "; found " + Twine(width));
  };
  if (operand.space == StateSpace::Tensor)
    return width == 32 || needs("32 bits");
  bool isWindow = operand.space != StateSpace::Generic &&
                  operand.space != StateSpace::Global;
  return isWindow || width != 32 || platform.addressSize != 64 ||
         operand.spec->has(Allows::NarrowAddress) ||
         needs("64 bits in this module");
}
