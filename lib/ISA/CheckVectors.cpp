//===- CheckVectors.cpp - Checking operands in braces ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OperandChecker.h"

#include "Wording.h"
#include "ptx/ISA/Fragments.h"
#include "llvm/ADT/STLExtras.h"

using namespace mlir;
using namespace mlir::ptx::ISA;

using Kind = Term::Kind;
using Element = OperandChecker::Element;

static DataType getLiteralType(Kind literal) {
  if (literal == Kind::Integer)
    return DataType::S64;
  return literal == Kind::Single ? DataType::F32 : DataType::F64;
}

static DataType getBitsType(DataType type) {
  return type == DataType::Pred
             ? type
             : findDataType(TypeKind::Bits, getBitWidth(type));
}

bool OperandChecker::checkVector(const Operand &operand, unsigned at) {
  const Term &term = terms[at];
  auto wrongShape = [&] {
    return expected(operand, at, [&] { return describeVector(operand); });
  };
  if (term.kind == Kind::Vector)
    return llvm::is_contained(operand.lengths, term.value)
               ? checkElements(operand, at)
               : wrongShape();

  const ValueInfo *info = list.getInfo(term);
  if (info && countFragmentRegisters(*info, operand) > 0)
    return checkFragment(operand, at);
  unsigned lanes = info && info->isRegisterOrValue() ? info->lanes : 1;
  if (term.kind == Kind::SpecialRegister)
    lanes = term.getSpecialRegister().lanes;
  if (term.selector != Modifier::None)
    lanes = 1;
  if (lanes == 1 && operand.spec->has(Allows::NoBraces) &&
      llvm::is_contained(operand.lengths, 1))
    return term.kind == Kind::Sink
               ? fail(operand, at, "cannot be discarded with '_'")
               : checkScalar(operand, at);
  if (lanes == 1 || !llvm::is_contained(operand.lengths, lanes))
    return wrongShape();
  std::optional<ValueInfo> value = checkRegister(operand, at, false);
  return value && checkType(operand, at, *value);
}

bool OperandChecker::checkFragment(const Operand &operand, unsigned at) {
  const Term &term = terms[at];
  if (term.prefix != Term::Prefix::None || term.hasOffset ||
      term.selector != Modifier::None)
    return fail(operand, at,
                "is a vector that stands for braces, so it cannot have a sign, "
                "an offset or a selector");
  if (operand.spec->has(Allows::OnlyLiteral))
    return expected(operand, at, "literals in braces");
  return checkDirection(operand, at, /*isValue=*/true);
}

bool OperandChecker::checkElements(const Operand &operand, unsigned at) {
  const OperandSpec &spec = *operand.spec;
  SmallVector<Element, 8> elements;
  bool hasValue = false, hasRegister = false;
  for (unsigned index = at + 1; index < at + terms[at].getSpan(); ++index) {
    const Term &term = terms[index];
    if (term.kind == Kind::Sink) {
      if (!checkSink(operand, index))
        return false;
      continue;
    }
    if (term.isLiteral()) {
      elements.push_back({index, getLiteralType(term.kind), true});
      continue;
    }
    std::optional<ValueInfo> value =
        checkRegister(operand, index, /*inVector=*/true);
    if (!value)
      return false;
    if (value->lanes > 1)
      return expected(operand, index, "a vector of scalars");
    if (value->kind == ValueInfo::Kind::Register) {
      elements.push_back({index, value->type, false});
      hasRegister = true;
      continue;
    }
    // Each SSA value will get a register that suits the vector.
    if (!checkType(operand, index, *value))
      return false;
    elements.push_back({index, getBitsType(value->type), false});
    hasValue = true;
  }
  if (elements.empty())
    return fail(operand, at, "needs a register");

  // Beside a register, a literal is just its bits.
  bool takesAnyLiteral = hasRegister && !operand.isWritten() &&
                         !spec.has(Allows::OnlyRegister) && spec.ranges.empty();
  for (const Element &element : elements)
    if (element.isLiteral && !takesAnyLiteral &&
        !checkLiteral(operand, element.at))
      return false;
  if (!hasRegister && !hasValue && spec.has(Allows::ExactType) &&
      elements.front().type == getLiteralType(Kind::Integer) &&
      llvm::none_of(operand.types, isInteger))
    return fail(operand, at,
                "cannot be all integer literals; 'mov' one into "
                "a register first");
  return checkMixture(operand, elements) &&
         (!hasRegister || checkCommonType(operand, elements));
}

/// Whether ptxas lets two elements stand side by side.
static bool canAdjoin(const Element &left, const Element &right, bool mayMix) {
  if (left.type == right.type || getKind(left.type) == TypeKind::Bits ||
      getKind(right.type) == TypeKind::Bits)
    return true;
  if (left.type == DataType::Pred || right.type == DataType::Pred)
    return false;
  if (mayMix || (isInteger(left.type) && isInteger(right.type)))
    return true;
  auto isScalarFloat = [](DataType type) {
    return getKind(type) == TypeKind::Float && type != DataType::F16x2;
  };
  return isScalarFloat(left.type) && isScalarFloat(right.type);
}

bool OperandChecker::checkMixture(const Operand &operand,
                                  ArrayRef<Element> elements) {
  auto mixes = [&](const Element &one, const Element &other) {
    return explains && fail(operand, other.at,
                            "mixes " + describeTerm(one.at) + " and " +
                                describeTerm(other.at));
  };
  auto getWidth = [&](const Element &element) {
    return element.type == DataType::Pred &&
                   !operand.spec->has(Allows::NoPredicate)
               ? 32
               : getBitWidth(element.type);
  };
  const Element *previous = nullptr, *firstRegister = nullptr;
  for (const Element &element : elements) {
    if (previous &&
        !canAdjoin(*previous, element, operand.spec->has(Allows::MixedTypes)))
      return mixes(*previous, element);
    previous = &element;
    if (element.isLiteral)
      continue;
    if (!firstRegister)
      firstRegister = &element;
    if (getWidth(element) != getWidth(*firstRegister))
      return mixes(*firstRegister, element);
  }
  return true;
}

/// A vector has the type of its elements, or is just bits if they differ.
bool OperandChecker::checkCommonType(const Operand &operand,
                                     ArrayRef<Element> elements) {
  const Element *typical = nullptr;
  for (const Element &element : elements)
    if (!element.isLiteral && (!typical || typical->type == DataType::Pred))
      typical = &element;
  bool isUniform = llvm::all_of(elements, [&](const Element &element) {
    return element.type == typical->type;
  });

  ValueInfo common;
  common.kind = ValueInfo::Kind::Register;
  common.type = isUniform ? typical->type : getBitsType(typical->type);
  DataType sameWidth = findDataType(TypeKind::Float, getBitWidth(common.type));
  if (isInteger(common.type) && !operand.spec->has(Allows::ExactType) &&
      llvm::is_contained(operand.types, sameWidth))
    return true;
  return checkType(operand, typical->at, common);
}
