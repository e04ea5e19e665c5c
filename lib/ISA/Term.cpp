//===- Term.cpp - The operands of an instruction, as written --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/ISA/Term.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace mlir;
using namespace mlir::ptx::ISA;

using Kind = Term::Kind;

static TermIndices getSiblings(ArrayRef<Term> terms, unsigned begin,
                               unsigned end) {
  TermIndices indices;
  for (unsigned index = begin; index < end; index += terms[index].getSpan())
    indices.push_back(index);
  return indices;
}

TermIndices ptx::ISA::getOperandTerms(ArrayRef<Term> terms) {
  return getSiblings(terms, 0, terms.size());
}

TermIndices ptx::ISA::getChildren(ArrayRef<Term> terms, unsigned group) {
  return getSiblings(terms, group + 1, group + terms[group].getSpan());
}

bool ptx::ISA::readsVolatileRegister(ArrayRef<Term> terms) {
  return llvm::any_of(terms, [](const Term &term) {
    return term.kind == Kind::SpecialRegister &&
           term.getSpecialRegister().isVolatile;
  });
}

void ptx::ISA::numberTerms(MutableArrayRef<Term> terms) {
  unsigned inputs = 0, results = 0;
  for (Term &term : terms) {
    if (term.kind == Kind::Input)
      term.index = inputs++;
    else if (term.kind == Kind::Result)
      term.index = results++;
  }
}

std::string ptx::ISA::formatLiteral(Kind kind, int64_t value) {
  if (kind == Kind::Integer)
    return std::to_string(value);
  if (kind == Kind::Single)
    return "0f" + llvm::utohexstr(static_cast<uint32_t>(value), false, 8);
  return "0d" + llvm::utohexstr(value, false, 16);
}

static void printTerm(raw_ostream &os, ArrayRef<Term> terms, unsigned at,
                      function_ref<void(unsigned)> printNamed) {
  const Term &term = terms[at];
  if (term.isGroup()) {
    Punctuation marks = getPunctuation(term.kind);
    os << marks.open;
    llvm::interleave(
        getChildren(terms, at), os,
        [&](unsigned child) { printTerm(os, terms, child, printNamed); },
        marks.separator == "," ? ", " : marks.separator);
    os << marks.close;
    return;
  }
  if (term.prefix != Term::Prefix::None)
    os << (term.prefix == Term::Prefix::Not ? '!' : '-');
  if (term.isLiteral())
    os << formatLiteral(term.kind, term.value);
  else if (term.kind == Kind::SpecialRegister)
    os << '%' << term.getSpecialRegister().name;
  else if (term.kind == Kind::Sink)
    os << '_';
  else
    printNamed(at);
  if (term.selector != Modifier::None)
    os << '.' << getName(term.selector);
  if (term.hasOffset)
    os << '+' << term.value;
}

void ptx::ISA::printTerms(raw_ostream &os, ArrayRef<Term> terms,
                          function_ref<void(unsigned)> printNamed) {
  llvm::interleaveComma(getOperandTerms(terms), os, [&](unsigned at) {
    printTerm(os, terms, at, printNamed);
  });
}

Punctuation ptx::ISA::getPunctuation(Kind group) {
  switch (group) {
  case Kind::Vector:
    return {"{", ",", "}"};
  case Kind::Brackets:
    return {"[", ",", "]"};
  case Kind::List:
    return {"(", ",", ")"};
  case Kind::Pair:
    return {"", "|", ""};
  default:
    return {"", "[", "]"};
  }
}

static bool canHold(Kind group, Kind inner) {
  if (inner == Kind::Label || inner == Kind::Callee)
    return false;
  if (inner == Kind::Vector)
    return group == Kind::Brackets || group == Kind::Pair;
  return inner < Kind::Vector;
}

/// Why the term cannot carry its prefix, offset or selector, if it cannot.
static StringRef checkDecorations(const Term &term) {
  bool isNamed = term.kind == Kind::Input || term.kind == Kind::SpecialRegister;
  if (term.prefix != Term::Prefix::None && !isNamed)
    return "only a register can be negated";
  if (term.hasOffset && (!isNamed || term.selector != Modifier::None ||
                         term.prefix != Term::Prefix::None))
    return "only a plain register or variable can have an offset";
  if (term.selector != Modifier::None && !isNamed && term.kind != Kind::Result)
    return "only a register can have a selector";
  if (term.kind == Kind::SpecialRegister &&
      term.index >= SpecialRegister::all().size())
    return "unknown special register";
  return "";
}

MaybeFault ptx::ISA::checkStructure(ArrayRef<Term> terms) {
  auto at = [](unsigned index, const Twine &message) {
    return Fault(message, Fault::Place::Term, index);
  };
  for (auto [index, term] : llvm::enumerate(terms)) {
    if (StringRef why = checkDecorations(term); !why.empty())
      return at(index, why);
    if (term.isGroup() &&
        static_cast<uint64_t>(term.value) >= terms.size() - index)
      return at(index, "a group of operands ends after the last one");
  }
  for (auto [index, term] : llvm::enumerate(terms)) {
    if (!term.isGroup())
      continue;
    TermIndices children = getChildren(terms, index);
    for (unsigned child : children) {
      if (!canHold(term.kind, terms[child].kind) ||
          child + terms[child].getSpan() > index + term.getSpan())
        return at(child, "this kind of operand cannot be nested here");
      if (term.kind == Kind::Vector && terms[child].hasOffset)
        return at(child, "an element of a vector cannot have an offset");
    }
    if (children.empty() && term.kind != Kind::List)
      return at(index, "expected at least one operand inside");
    if (term.kind == Kind::Brackets && children.size() < 2)
      return at(index, "a lone address needs no group around it");
    if ((term.kind == Kind::Pair || term.kind == Kind::Element) &&
        children.size() != 2)
      return at(index, "expected two operands here");
  }
  return std::nullopt;
}
