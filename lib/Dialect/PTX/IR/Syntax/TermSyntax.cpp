//===- TermSyntax.cpp - Operands in MLIR text -----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TermSyntax.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::Term;
using Kind = Term::Kind;

/// PTX nests no deeper than braces in brackets.
static constexpr unsigned maxDepth = 4;

void TermParser::wrap(size_t start, Kind kind) {
  terms.insert(terms.begin() + start,
               Term::get(kind, static_cast<int64_t>(terms.size() - start)));
}

Guard TermParser::parseGuardKeywords() {
  if (parser.parseOptionalKeyword("if"))
    return Guard::None;
  return parser.parseOptionalKeyword("not") ? Guard::IfTrue : Guard::IfFalse;
}

/// Any integer that fits 64 bits, signed or not.
static OptionalParseResult parseOptionalBits(AsmParser &parser, int64_t &bits) {
  SMLoc loc = parser.getCurrentLocation();
  APInt value;
  OptionalParseResult result = parser.parseOptionalInteger(value);
  if (!result.has_value() || failed(*result))
    return result;
  if (value.isNegative() ? !value.isSignedIntN(64) : !value.isIntN(64))
    return ParseResult(parser.emitError(loc, "a literal has at most 64 bits"));
  bits = value.sextOrTrunc(64).getSExtValue();
  return success();
}

OptionalParseResult TermParser::parseOptionalLeaf(Term &term) {
  if (OptionalParseResult result = parseReference(term.kind);
      result.has_value())
    return result;
  term.kind = Kind::Integer;
  if (OptionalParseResult result = parseOptionalBits(parser, term.value);
      result.has_value())
    return result;

  StringRef word;
  if (parser.parseOptionalKeyword(&word, {"_", "out", "sreg", "f32", "f64"}))
    return std::nullopt;
  if (word == "_" || word == "out") {
    term.kind = word == "_" ? Kind::Sink : Kind::Result;
    return success();
  }
  if (parser.parseLParen())
    return failure();
  SMLoc loc = parser.getCurrentLocation();
  if (word == "sreg") {
    std::string name;
    if (parser.parseString(&name))
      return failure();
    auto [base, component] = StringRef(name).split('.');
    const ISA::SpecialRegister *special = ISA::SpecialRegister::lookup(base);
    term.selector = ISA::lookupModifier(component);
    if (!special || (!component.empty() && !ISA::getVectorLane(term.selector)))
      return ParseResult(
          parser.emitError(loc, "unknown special register '" + name + "'"));
    term.kind = Kind::SpecialRegister;
    term.index = special->getIndex();
  } else {
    term.kind = word == "f32" ? Kind::Single : Kind::Double;
    APFloat value(0.0);
    if (parser.parseFloat(word == "f32" ? APFloat::IEEEsingle()
                                        : APFloat::IEEEdouble(),
                          value))
      return failure();
    bool losesInfo = false;
    if (word == "f32" && &value.getSemantics() != &APFloat::IEEEsingle())
      value.convert(APFloat::IEEEsingle(), APFloat::rmNearestTiesToEven,
                    &losesInfo);
    term.value = static_cast<int64_t>(value.bitcastToAPInt().getZExtValue());
  }
  return parser.parseRParen();
}

ParseResult TermParser::parseSuffix(Term &term) {
  if (succeeded(parser.parseOptionalLess())) {
    SMLoc loc = parser.getCurrentLocation();
    std::string name;
    if (parser.parseKeywordOrString(&name) || parser.parseGreater())
      return failure();
    term.selector = ISA::lookupModifier(name);
    if (term.selector == ISA::Modifier::None)
      return parser.emitError(loc, "unknown selector '") << name << "'";
  }
  if (parser.parseOptionalPlus())
    return success();
  term.hasOffset = true;
  return parser.parseInteger(term.value);
}

OptionalParseResult TermParser::parseOptionalPrimary(unsigned depth) {
  size_t start = terms.size();
  auto parseGroup = [&](Kind kind, ParseResult (AsmParser::*close)(),
                        ParseResult (AsmParser::*tryClose)()) -> ParseResult {
    if ((parser.*tryClose)() && (parser.parseCommaSeparatedList([&] {
          return parseOperand(depth + 1);
        }) || (parser.*close)()))
      return failure();
    wrap(start, kind);
    return success();
  };
  if (succeeded(parser.parseOptionalLBrace()))
    return parseGroup(Kind::Vector, &AsmParser::parseRBrace,
                      &AsmParser::parseOptionalRBrace);
  if (succeeded(parser.parseOptionalLSquare()))
    return parseGroup(Kind::Brackets, &AsmParser::parseRSquare,
                      &AsmParser::parseOptionalRSquare);
  if (succeeded(parser.parseOptionalLParen()))
    return parseGroup(Kind::List, &AsmParser::parseRParen,
                      &AsmParser::parseOptionalRParen);

  Term term;
  if (succeeded(parser.parseOptionalKeyword("not")))
    term.prefix = Term::Prefix::Not;
  else if (succeeded(parser.parseOptionalKeyword("neg")))
    term.prefix = Term::Prefix::Minus;
  OptionalParseResult leaf = parseOptionalLeaf(term);
  if (!leaf.has_value() && term.prefix != Term::Prefix::None)
    return ParseResult(
        parser.emitError(parser.getCurrentLocation(), "expected an operand"));
  if (!leaf.has_value() || failed(*leaf))
    return leaf;
  if (parseSuffix(term))
    return failure();
  terms.push_back(term);

  if (succeeded(parser.parseOptionalLSquare()))
    return parseGroup(Kind::Element, &AsmParser::parseRSquare,
                      &AsmParser::parseOptionalRSquare);
  return success();
}

OptionalParseResult TermParser::parseOptionalOperand(unsigned depth) {
  size_t start = terms.size();
  OptionalParseResult result = parseOptionalPrimary(depth);
  if (!result.has_value() || failed(*result) ||
      parser.parseOptionalVerticalBar())
    return result;
  if (parseOperand(depth + 1))
    return failure();
  wrap(start, Kind::Pair);
  return success();
}

ParseResult TermParser::parseOperand(unsigned depth) {
  SMLoc loc = parser.getCurrentLocation();
  if (depth > maxDepth)
    return parser.emitError(loc, "operands are nested too deeply");
  OptionalParseResult result = parseOptionalOperand(depth);
  if (!result.has_value())
    return parser.emitError(loc, "expected an operand");
  return *result;
}

ParseResult TermParser::parseOperands() {
  OptionalParseResult first = parseOptionalOperand(0);
  if (!first.has_value() || failed(*first))
    return failure(first.has_value());
  while (succeeded(parser.parseOptionalComma()))
    if (parseOperand(0))
      return failure();
  return success();
}

namespace {
struct TermPrinter {
  AsmPrinter &printer;
  ArrayRef<Term> terms;
  function_ref<void(const Term &)> printReference;

  void printList(ArrayRef<unsigned> indices, StringRef open,
                 StringRef separator, StringRef close) {
    printer << open;
    llvm::interleave(
        indices, [&](unsigned at) { print(at); },
        [&] { printer << separator; });
    printer << close;
  }
  void print(unsigned at);
};
} // namespace

void TermPrinter::print(unsigned at) {
  const Term &term = terms[at];
  ISA::TermIndices children = ISA::getChildren(terms, at);
  StringRef selector = ISA::getName(term.selector);
  if (term.prefix != Term::Prefix::None)
    printer << (term.prefix == Term::Prefix::Not ? "not " : "neg ");
  switch (term.kind) {
  case Kind::Input:
  case Kind::Label:
  case Kind::Callee:
    printReference(term);
    break;
  case Kind::Result:
    printer << "out";
    break;
  case Kind::Sink:
    printer << '_';
    break;
  case Kind::Integer:
    printer << term.value;
    break;
  case Kind::Single:
  case Kind::Double: {
    bool isSingle = term.kind == Kind::Single;
    printer << (isSingle ? "f32(" : "f64(");
    printer.printFloat(
        APFloat(isSingle ? APFloat::IEEEsingle() : APFloat::IEEEdouble(),
                APInt(64, term.value).trunc(isSingle ? 32 : 64)));
    printer << ')';
    break;
  }
  case Kind::SpecialRegister:
    printer << "sreg(\"" << term.getSpecialRegister().name;
    if (ISA::getVectorLane(term.selector))
      printer << '.' << std::exchange(selector, "");
    printer << "\")";
    break;
  default: {
    auto [open, separator, close] = ISA::getPunctuation(term.kind);
    return printList(children, open,
                     separator == ","   ? ", "
                     : separator == "|" ? " | "
                                        : separator,
                     close);
  }
  }
  if (!selector.empty()) {
    printer << '<';
    printer.printKeywordOrString(selector);
    printer << '>';
  }
  if (term.hasOffset)
    printer << " + " << term.value;
}

void ptx::printTerms(AsmPrinter &printer, ArrayRef<Term> terms,
                     function_ref<void(const Term &)> printReference) {
  TermPrinter{printer, terms, printReference}.printList(
      ISA::getOperandTerms(terms), "", ", ", "");
}
