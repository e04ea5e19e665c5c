//===- OperandChecker.cpp - Checking operands against one form ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OperandChecker.h"

#include "Wording.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::ptx::ISA;

using Kind = Term::Kind;
using Shape = OperandSpec::Shape;

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

bool ptx::ISA::fitsType(const ValueInfo &value, DataType wanted,
                        bool mayBeWider) {
  DataType found = value.type;
  if (found == wanted)
    return true;
  TypeKind foundKind = getKind(found), wantedKind = getKind(wanted);
  if (foundKind == TypeKind::Predicate || wantedKind == TypeKind::Predicate ||
      foundKind == TypeKind::None)
    return false;
  unsigned foundWidth = getBitWidth(found), wantedWidth = getBitWidth(wanted);
  if (foundWidth < wantedWidth || (foundWidth > wantedWidth && !mayBeWider))
    return false;
  if (foundKind == TypeKind::Bits || wantedKind == TypeKind::Bits)
    return true;
  // An SSA value will get the bit-size register that these formats need.
  if (value.kind == ValueInfo::Kind::Value &&
      (getName(wanted).starts_with("raw") ||
       (found == DataType::F32 && wanted == DataType::Tf32)))
    return true;
  // ptxas lets a pair of halves pass as an integer.
  bool isIntegerLike =
      isInteger(found) ||
      (found == DataType::F16x2 && value.kind == ValueInfo::Kind::Register);
  return isIntegerLike && (isInteger(wanted) || wantedKind == TypeKind::Handle);
}

bool ptx::ISA::fitsType(Kind literal, DataType wanted) {
  if (literal == Kind::Integer)
    return isIntegerOrBits(wanted) || wanted == DataType::Pred;
  return wanted == DataType::F32 || wanted == DataType::F64 ||
         wanted == (literal == Kind::Single ? DataType::B32 : DataType::B64);
}

//===----------------------------------------------------------------------===//
// Lists of operands
//===----------------------------------------------------------------------===//

bool OperandChecker::run(const Variant &variant) {
  bound.assign(terms.size(), nullptr);
  return checkList(variant.getOperands(), getOperandTerms(terms), std::nullopt);
}

bool OperandChecker::checkList(ArrayRef<Operand> operands,
                               ArrayRef<unsigned> given,
                               std::optional<unsigned> group) {
  size_t most = operands.size();
  size_t least = llvm::count_if(
      operands, [](const Operand &operand) { return !operand.spec->optional; });
  if (given.size() >= least && given.size() <= most)
    return checkSubset(operands, given);
  if (!explains)
    return false;

  std::string count = std::to_string(least);
  if (most != least)
    count += (most == least + 1 ? " or " : " to ") + std::to_string(most);
  std::string names = llvm::join(
      llvm::map_range(operands, [](const Operand &o) { return o.spec->name; }),
      ", ");
  return fail(
      given.size() > most ? given[most] : group, group ? 2 * *group + 2 : 1,
      "'" + match.getSpelling() + "' takes " + count +
          (most == 1 ? " operand" : " operands") + (group ? " here" : "") +
          (names.empty() ? "" : " (" + names + ")") + "; found " +
          Twine(given.size()));
}

/// Tries each way of leaving optional operands out, the last ones first.
bool OperandChecker::checkSubset(ArrayRef<Operand> operands,
                                 ArrayRef<unsigned> given) {
  if (given.empty())
    return llvm::all_of(operands, [](const Operand &operand) {
      return operand.spec->optional;
    });
  if (checkOperand(operands.front(), given.front()) &&
      checkSubset(operands.drop_front(), given.drop_front()))
    return true;
  return operands.size() > given.size() && operands.front().spec->optional &&
         checkSubset(operands.drop_front(), given);
}

bool OperandChecker::checkOperand(const Operand &operand, unsigned at) {
  const Term &term = terms[at];
  std::fill_n(bound.begin() + at, term.getSpan(), &operand);
  const ValueInfo *info = list.getInfo(term);
  switch (operand.spec->shape) {
  case Shape::Scalar:
    return checkScalar(operand, at);
  case Shape::Vector:
    return checkVector(operand, at);
  case Shape::Address:
    return checkAddress(operand, at);
  case Shape::Brackets: {
    llvm::SaveAndRestore nested(inBrackets, true);
    if (term.kind == Kind::Brackets)
      return checkList(operand.parts, getChildren(terms, at), at);
    // Brackets around one operand are an address, as in `txq d, [a]`.
    if (info && info->isAddress)
      return checkList(operand.parts, at, at);
    return expected(operand, at, "in brackets");
  }
  case Shape::Pair:
    if (term.kind != Kind::Pair)
      return operand.parts.back().spec->optional
                 ? checkOperand(operand.parts.front(), at)
                 : expected(operand, at, "a pair such as 'd|p'");
    if (llvm::all_of(terms.slice(at + 1, term.value),
                     [](const Term &part) { return part.kind == Kind::Sink; }))
      return fail(operand, at, "cannot be '_' on both sides");
    return checkList(operand.parts, getChildren(terms, at), at);
  case Shape::Label:
    return term.kind == Kind::Label || expected(operand, at, "a label");
  case Shape::Callee:
    return term.kind == Kind::Callee || expected(operand, at, "a function");
  case Shape::Callees:
    return (info && !info->isAddress &&
            (info->kind == ValueInfo::Kind::Callees ||
             (info->kind == ValueInfo::Kind::Variable && info->isArray))) ||
           expected(operand, at, "a call prototype or a list of targets");
  case Shape::List:
    return term.kind == Kind::List ||
           expected(operand, at, "a list in parentheses");
  }
  llvm_unreachable("unknown shape of operand");
}

//===----------------------------------------------------------------------===//
// Scalars
//===----------------------------------------------------------------------===//

bool OperandChecker::checkScalar(const Operand &operand, unsigned at) {
  const Term &term = terms[at];
  if (term.kind == Kind::Sink || operand.spec->has(Allows::OnlySink))
    return checkSink(operand, at);
  if (term.isLiteral())
    return checkLiteral(operand, at);
  if (term.kind == Kind::Element && operand.spec->has(Allows::Symbol))
    return checkArrayElement(operand, at) &&
           checkSymbol(operand, at, *list.getInfo(terms[at + 1]));

  const ValueInfo *info = list.getInfo(term);
  if (info && info->isAddress && inBrackets) {
    ValueInfo base = *info;
    base.isAddress = false;
    return checkType(operand, at, base);
  }
  if (info && !info->isAddress &&
      (info->kind == ValueInfo::Kind::Variable ||
       info->kind == ValueInfo::Kind::Function))
    return checkSymbol(operand, at, *info);

  std::optional<ValueInfo> value = checkRegister(operand, at, false);
  if (!value)
    return false;
  if (value->lanes > 1)
    return expected(operand, at, "a scalar");
  return checkType(operand, at, *value);
}

bool OperandChecker::checkSink(const Operand &operand, unsigned at) {
  if (terms[at].kind != Kind::Sink)
    return expected(operand, at, "'_'");
  return operand.spec->has(Allows::Sink | Allows::OnlySink) ||
         fail(operand, at, "cannot be discarded with '_'");
}

bool OperandChecker::checkLiteral(const Operand &operand, unsigned at) {
  const Term &term = terms[at];
  const OperandSpec &spec = *operand.spec;
  if (operand.isWritten() || spec.has(Allows::OnlyRegister))
    return expected(operand, at, "a register");

  auto someTypeTakes = [&](Kind literal) {
    return spec.has(literal == Kind::Integer ? Allows::IntegerLiteral
                                             : Allows::FloatLiteral) ||
           llvm::any_of(operand.types,
                        [&](DataType type) { return fitsType(literal, type); });
  };
  if (!someTypeTakes(term.kind)) {
    if (someTypeTakes(Kind::Integer))
      return expected(operand, at, "an integer");
    return expected(operand, at, [&] {
      return "a " + describeTypes(operand.types) + " register" +
             (someTypeTakes(Kind::Double)
                  ? " or a floating-point literal such as 1.0"
                  : "");
    });
  }
  auto holds = [&](const LiteralRange &range) {
    return term.value >= range.first && term.value <= range.last &&
           (term.value - range.first) % range.step == 0;
  };
  if (term.kind == Kind::Integer && !spec.ranges.empty() &&
      llvm::none_of(spec.ranges, holds))
    return expected(operand, at, [&] { return describeRanges(spec.ranges); });
  return checkSelector(operand, at, Modifier::None);
}

bool OperandChecker::checkSymbol(const Operand &operand, unsigned at,
                                 const ValueInfo &info) {
  const Term &term = terms[at];
  if (term.prefix != Term::Prefix::None || term.selector != Modifier::None)
    return expected(operand, at, "a register");
  if (getKind(info.type) == TypeKind::Handle &&
      llvm::is_contained(operand.types, info.type))
    return true;

  // ptxas takes `name+offset` as a constant wherever a literal may stand.
  bool isConstant = term.hasOffset && !operand.isWritten() &&
                    !operand.spec->has(Allows::OnlyRegister) &&
                    !operand.spec->has(Allows::OnlyLiteral);
  if (!operand.spec->has(Allows::Symbol) && !isConstant)
    return checkRegister(operand, at, false).has_value();
  if (info.kind == ValueInfo::Kind::Function && term.hasOffset)
    return fail(operand, at, "cannot add an offset to a function");
  return llvm::any_of(operand.types, isIntegerOrBits) ||
         expected(operand, at, [&] { return describeTypes(operand.types); });
}

std::optional<ValueInfo> OperandChecker::checkRegister(const Operand &operand,
                                                       unsigned at,
                                                       bool inVector) {
  const Term &term = terms[at];
  const OperandSpec &spec = *operand.spec;
  auto reject = [](bool) { return std::nullopt; };
  if (spec.has(Allows::OnlyLiteral))
    return reject(expected(operand, at, "a literal"));

  ValueInfo value;
  if (term.kind == Kind::SpecialRegister) {
    if (operand.isWritten())
      return reject(fail(operand, at,
                         "is written, but special registers are "
                         "read-only"));
    if (!spec.has(Allows::SpecialRegister) && !inVector && !term.hasOffset)
      return reject(fail(operand, at,
                         "cannot be a special register; 'mov' it into an "
                         "ordinary one first"));
    value.kind = ValueInfo::Kind::Register;
    value.type = term.getSpecialRegister().type;
    value.lanes = term.getSpecialRegister().lanes;
  } else if (const ValueInfo *info = list.getInfo(term);
             info && info->isRegisterOrValue()) {
    value = *info;
  } else {
    return reject(expected(operand, at, [&] {
      return "a " + describeTypes(operand.types) + " register";
    }));
  }

  if (!checkDirection(operand, at, value.kind == ValueInfo::Kind::Value))
    return std::nullopt;
  if (operand.isWritten() &&
      (term.hasOffset || term.prefix != Term::Prefix::None))
    return reject(fail(operand, at,
                       "is written, so it must be a plain "
                       "register"));
  if (term.prefix == Term::Prefix::Not && value.type != DataType::Pred)
    return reject(fail(operand, at, "has a '!', but is no predicate"));
  if (term.prefix == Term::Prefix::Minus && !spec.has(Allows::Minus))
    return reject(fail(operand, at, "cannot be negated"));

  Modifier selector = term.selector;
  if (value.lanes > 1 && selector != Modifier::None) {
    if (getVectorLane(selector).value_or(value.lanes) >= value.lanes)
      return reject(fail(operand, at,
                         "is a vector of " + Twine(unsigned(value.lanes)) +
                             " that has no '." + getName(selector) + "'"));
    value.lanes = 1;
    selector = Modifier::None;
  }
  if (!checkSelector(operand, at, selector))
    return std::nullopt;
  return value;
}

bool OperandChecker::checkDirection(const Operand &operand, unsigned at,
                                    bool isValue) {
  bool isDestination = operand.spec->registerAccess == Access::Write;
  if (terms[at].kind == Kind::Result && !isDestination)
    return fail(operand, at, "is read, so it cannot be a result");
  if (terms[at].kind == Kind::Input && isDestination && isValue)
    return expected(operand, at, "a register or a result");
  return true;
}

bool OperandChecker::checkSelector(const Operand &operand, unsigned at,
                                   Modifier selector) {
  ArrayRef<Modifier> selectors = operand.spec->selectors;
  if (selector != Modifier::None)
    return llvm::is_contained(selectors, selector) ||
           fail(operand, at,
                "does not take the selector '." + getName(selector) + "'");
  return selectors.empty() || operand.spec->has(Allows::NoSelector) ||
         fail(operand, at,
              "needs a selector such as '." + getName(selectors.front()) + "'");
}

bool OperandChecker::checkType(const Operand &operand, unsigned at,
                               const ValueInfo &info) {
  bool mayBeWider = operand.spec->has(Allows::WiderRegister);
  for (DataType type : operand.types) {
    bool isNarrowRead = false;
    if (terms[at].kind == Kind::SpecialRegister) {
      unsigned least = terms[at].getSpecialRegister().narrowestRead;
      isNarrowRead = least && getBitWidth(type) >= least;
      if (getKind(type) == TypeKind::Float)
        continue;
    }
    if (fitsType(info, type, mayBeWider || isNarrowRead))
      return true;
  }
  return expected(operand, at, [&] {
    return describeTypes(operand.types) + (mayBeWider ? " or wider" : "");
  });
}
