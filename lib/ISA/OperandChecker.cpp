//===- OperandChecker.cpp - Checking operands against one form ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OperandChecker.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::ptx::isa;

using Kind = Term::Kind;
using Shape = OperandSpec::Shape;

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

bool ptx::isa::fitsType(const ValueInfo &value, DataType wanted,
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
  if (value.kind == ValueInfo::Kind::Value && getName(wanted).starts_with("raw"))
    return true;
  // ptxas lets a pair of halves pass as an integer.
  bool isIntegerLike =
      isInteger(found) ||
      (found == DataType::F16x2 && value.kind == ValueInfo::Kind::Register);
  return isIntegerLike && (isInteger(wanted) || wantedKind == TypeKind::Handle);
}

bool ptx::isa::fitsType(Kind literal, DataType wanted) {
  if (literal == Kind::Integer)
    return isIntegerOrBits(wanted) || wanted == DataType::Pred;
  return wanted == DataType::F32 || wanted == DataType::F64 ||
         wanted == (literal == Kind::Single ? DataType::B32 : DataType::B64);
}

//===----------------------------------------------------------------------===//
// Wording
//===----------------------------------------------------------------------===//

static std::string describeTypes(const Operand &operand) {
  SmallVector<std::string> names;
  for (DataType type : operand.types) {
    // Formats live in bit-size registers, so that is what the user must write.
    if (getKind(type) == TypeKind::Format)
      type = findDataType(TypeKind::Bits, std::max(getBitWidth(type), 8u));
    std::string name = ("." + getName(type)).str();
    if (!llvm::is_contained(names, name))
      names.push_back(name);
  }
  return joinAlternatives(names);
}

static std::string describeRanges(ArrayRef<LiteralRange> ranges) {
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

static std::string describeVector(const Operand &operand) {
  SmallVector<std::string> lengths(llvm::map_range(
      operand.lengths, [](unsigned n) { return std::to_string(n); }));
  return joinAlternatives(lengths) + " " + describeTypes(operand) +
         (operand.lengths.back() == 1 ? " element" : " elements") +
         " in braces";
}

static std::string describeValue(const ValueInfo &info) {
  if (info.isAddress)
    return "an address";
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
    return std::to_string(term.value) + " in braces";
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
  return fail(given.size() > most ? given[most] : group,
              group ? 2 * *group + 2 : 1,
              "'" + match.getSpelling() + "' takes " + count +
                  (most == 1 ? " operand" : " operands") +
                  (group ? " here" : "") +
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
  if (checkOperand(operands.front(), given.front(), inBrackets) &&
      checkSubset(operands.drop_front(), given.drop_front()))
    return true;
  return operands.size() > given.size() && operands.front().spec->optional &&
         checkSubset(operands.drop_front(), given);
}

bool OperandChecker::checkOperand(const Operand &operand, unsigned at,
                                  bool isInBrackets) {
  const Term &term = terms[at];
  std::fill_n(bound.begin() + at, term.getSpan(), &operand);
  const ValueInfo *info = list.getInfo(term);
  switch (operand.spec->shape) {
  case Shape::Scalar:
    return checkScalar(operand, at);
  case Shape::Vector:
    return checkVector(operand, at);
  case Shape::Address:
    return checkAddress(operand, at, isInBrackets);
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
                 ? checkOperand(operand.parts.front(), at, false)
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
      return "a " + describeTypes(operand) + " register" +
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
         expected(operand, at, [&] { return describeTypes(operand); });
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
      return reject(fail(operand, at, "is written, but special registers are "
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
      return "a " + describeTypes(operand) + " register";
    }));
  }

  if (term.kind == Kind::Result && spec.registerAccess != Access::Write)
    return reject(fail(operand, at, "is read, so it cannot be a result"));
  if (term.kind == Kind::Input && spec.registerAccess == Access::Write &&
      value.kind == ValueInfo::Kind::Value)
    return reject(expected(operand, at, "a register or a result"));
  if (operand.isWritten() &&
      (term.hasOffset || term.prefix != Term::Prefix::None))
    return reject(fail(operand, at, "is written, so it must be a plain "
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
    return describeTypes(operand) + (mayBeWider ? " or wider" : "");
  });
}

//===----------------------------------------------------------------------===//
// Vectors
//===----------------------------------------------------------------------===//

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
  unsigned lanes = info && info->isRegisterOrValue() ? info->lanes : 1;
  if (term.kind == Kind::SpecialRegister)
    lanes = term.getSpecialRegister().lanes;
  if (term.selector != Modifier::None)
    lanes = 1;
  if (lanes == 1 && operand.spec->has(Allows::NoBraces) &&
      llvm::is_contained(operand.lengths, 1))
    return checkScalar(operand, at);
  if (lanes == 1 || !llvm::is_contained(operand.lengths, lanes))
    return wrongShape();
  std::optional<ValueInfo> value = checkRegister(operand, at, false);
  return value && checkType(operand, at, *value);
}

/// ptxas gives the vector one type, made from those of its elements.
bool OperandChecker::checkElements(const Operand &operand, unsigned at) {
  SmallVector<std::pair<unsigned, ValueInfo>> registers;
  SmallVector<unsigned> literals;
  for (unsigned index = at + 1; index < at + terms[at].getSpan(); ++index) {
    if (terms[index].kind == Kind::Sink) {
      if (!checkSink(operand, index))
        return false;
    } else if (terms[index].isLiteral()) {
      literals.push_back(index);
    } else if (std::optional<ValueInfo> value =
                   checkRegister(operand, index, /*inVector=*/true)) {
      if (value->lanes > 1)
        return expected(operand, index, "a vector of scalars");
      registers.emplace_back(index, *value);
    } else {
      return false;
    }
  }

  const auto *bits = llvm::find_if(registers, [](const auto &element) {
    return getKind(element.second.type) == TypeKind::Bits;
  });
  // Beside a bit-size register, a literal of any kind is just its bits.
  bool takesAnyLiteral = bits != registers.end() && !operand.isWritten() &&
                         !operand.spec->has(Allows::OnlyRegister);
  for (unsigned index : literals)
    if (!(takesAnyLiteral && operand.spec->ranges.empty()) &&
        !checkLiteral(operand, index))
      return false;
  if (registers.empty())
    return !literals.empty() || fail(operand, at, "needs a register");

  auto [first, common] = bits != registers.end() ? *bits : registers.front();
  bool mayMix =
      bits != registers.end() || operand.spec->has(Allows::MixedTypes);
  for (auto [index, value] : registers) {
    // Each SSA value will get a register that suits the vector.
    bool isValue = value.kind == ValueInfo::Kind::Value;
    if (isValue && !checkType(operand, index, value))
      return false;
    if (!isValue && value.type == DataType::Pred && common.type == DataType::B32)
      continue;
    if (getBitWidth(value.type) != getBitWidth(common.type) ||
        (!mayMix && !isValue && getKind(value.type) != getKind(common.type) &&
         !(isInteger(value.type) && isInteger(common.type))))
      return fail(operand, index,
                  "mixes ." + getName(common.type) + " and ." +
                      getName(value.type) + " elements");
  }
  if (mayMix || isInteger(common.type))
    common.type = findDataType(TypeKind::Bits, getBitWidth(common.type));
  return checkType(operand, first, common);
}

//===----------------------------------------------------------------------===//
// Addresses
//===----------------------------------------------------------------------===//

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

bool OperandChecker::checkAddress(const Operand &operand, unsigned at,
                                  bool isInBrackets) {
  const Term &term = terms[at];
  if (term.kind == Kind::Element)
    return checkArrayElement(operand, at) &&
           checkAddressBase(operand, at, *list.getInfo(terms[at + 1]));

  const ValueInfo *info = list.getInfo(term);
  if (term.kind != Kind::Input || term.prefix != Term::Prefix::None ||
      (info->isAddress ? term.hasOffset : !isInBrackets))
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
    return true;
  if (base.kind == ValueInfo::Kind::None)
    return wanted == StateSpace::Local ||
           fail(operand, at,
                "needs a register or variable; only a local address can be "
                "just a number");

  base.isAddress = false;
  unsigned width = getBitWidth(base.type);
  if (!base.isRegisterOrValue() || base.lanes > 1 ||
      !isIntegerOrBits(base.type) || width > 64)
    return explains && fail(operand, at,
                            "needs an integer address of at most 64 bits; "
                            "found " +
                                describeValue(base));
  bool isWindow = wanted != StateSpace::Generic && wanted != StateSpace::Global;
  return isWindow || width != 32 || operand.spec->has(Allows::NarrowAddress) || platform.addressSize != 64 ||
         fail(operand, at,
              "is a " + getName(wanted) +
                  " address, which has 64 bits in this module; found 32");
}
