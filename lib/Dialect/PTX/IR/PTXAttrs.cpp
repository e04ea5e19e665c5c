//===- PTXAttrs.cpp - Attributes of the PTX dialect -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/PTXDialect.h"

#include "Syntax/Keywords.h"
#include "Syntax/TermSyntax.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

#include <atomic>

using namespace mlir;
using namespace mlir::ptx;

namespace mlir::ptx::detail {
/// A chain, with its match for each instruction that has used it.
struct ModifiersAttrStorage : AttributeStorage {
  using KeyTy = StringRef;

  struct CachedMatch {
    ISA::Match match;
    CachedMatch *next;
  };

  explicit ModifiersAttrStorage(StringRef chain) : chain(chain) {}
  ~ModifiersAttrStorage() {
    for (CachedMatch *node = matches; node;)
      delete std::exchange(node, node->next);
  }

  bool operator==(StringRef key) const { return key == chain; }
  KeyTy getAsKey() const { return chain; }
  static ModifiersAttrStorage *construct(AttributeStorageAllocator &allocator,
                                         StringRef key) {
    return new (allocator.allocate<ModifiersAttrStorage>())
        ModifiersAttrStorage(allocator.copyInto(key));
  }

  StringRef chain;
  /// A list that only grows, at its head.
  std::atomic<CachedMatch *> matches = nullptr;
};
} // namespace mlir::ptx::detail

#include "ptx/Dialect/PTX/IR/PTXEnums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "ptx/Dialect/PTX/IR/PTXAttrs.cpp.inc"

void PTXDialect::registerAttributes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "ptx/Dialect/PTX/IR/PTXAttrs.cpp.inc"
      >();
}

//===----------------------------------------------------------------------===//
// ModifiersAttr
//===----------------------------------------------------------------------===//

StringRef ModifiersAttr::getChain() const { return getImpl()->chain; }

LogicalResult
ModifiersAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                      StringRef chain) {
  if (chain.empty())
    return success();
  for (StringRef segment : llvm::split(chain, '.')) {
    if (segment.empty())
      return emitError() << "the chain \"" << chain
                         << "\" has an empty segment";
    if (ISA::getModifierLength(segment) != segment.size())
      return emitError() << "'" << segment << "' cannot be a modifier";
  }
  return success();
}

const ISA::Match &ModifiersAttr::match(ISA::Opcode opcode) const {
  using CachedMatch = ImplType::CachedMatch;
  std::atomic<CachedMatch *> &head = getImpl()->matches;
  for (CachedMatch *node = head; node; node = node->next)
    if (node->match.getInstruction().opcode == opcode)
      return node->match;

  // If two threads race here, the list just holds the same match twice.
  auto *node = new CachedMatch{
      ISA::Match(ISA::Instruction::get(opcode), getChain()), head};
  while (!head.compare_exchange_weak(node->next, node))
    ;
  return node->match;
}

//===----------------------------------------------------------------------===//
// SyntaxAttr
//===----------------------------------------------------------------------===//

static unsigned countTerms(ArrayRef<ISA::Term> terms, ISA::Term::Kind kind) {
  return llvm::count_if(
      terms, [&](const ISA::Term &term) { return term.kind == kind; });
}

unsigned SyntaxAttr::getNumInputs() const {
  return countTerms(getTerms(), ISA::Term::Kind::Input);
}

unsigned SyntaxAttr::getNumResults() const {
  return countTerms(getTerms(), ISA::Term::Kind::Result);
}

LogicalResult SyntaxAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                 ArrayRef<ISA::Term> terms, Guard,
                                 unsigned numImplicit) {
  if (numImplicit > INT32_MAX)
    return emitError() << "too many implicit operands";
  if (ISA::MaybeFault fault = ISA::checkStructure(terms))
    return emitError() << fault->message;
  SmallVector<ISA::Term> numbered(terms);
  ISA::numberTerms(numbered);
  if (terms != ArrayRef(numbered))
    return emitError() << "inputs and results must be numbered in order";
  return success();
}

namespace {
/// In the attribute, a keyword stands for what the op itself holds.
struct PlaceholderParser : TermParser {
  using TermParser::TermParser;

  OptionalParseResult parseReference(ISA::Term::Kind &kind) override {
    StringRef word;
    if (parser.parseOptionalKeyword(&word, {"in", "label", "callee"}))
      return std::nullopt;
    kind = word == "in"      ? ISA::Term::Kind::Input
           : word == "label" ? ISA::Term::Kind::Label
                             : ISA::Term::Kind::Callee;
    return success();
  }
};
} // namespace

Attribute SyntaxAttr::parse(AsmParser &parser, Type) {
  SMLoc loc = parser.getCurrentLocation();
  PlaceholderParser terms(parser);
  if (parser.parseLess() || terms.parseOperands())
    return {};
  unsigned numImplicit = 0;
  if (succeeded(parser.parseOptionalKeyword("with")) &&
      parser.parseInteger(numImplicit))
    return {};
  Guard guard = terms.parseGuardKeywords();
  if (parser.parseGreater())
    return {};
  ISA::numberTerms(terms.terms);
  return parser.getChecked<SyntaxAttr>(
      loc, parser.getContext(), ArrayRef(terms.terms), guard, numImplicit);
}

void SyntaxAttr::print(AsmPrinter &printer) const {
  printer << '<';
  printTerms(printer, getTerms(), [&](const ISA::Term &term) {
    printer << (term.kind == ISA::Term::Kind::Input   ? "in"
                : term.kind == ISA::Term::Kind::Label ? "label"
                                                      : "callee");
  });
  StringRef gap = getTerms().empty() ? "" : " ";
  if (getNumImplicit() > 0)
    printer << std::exchange(gap, " ") << "with " << getNumImplicit();
  if (isGuarded())
    printer << gap << getGuardKeywords(getGuard());
  printer << '>';
}

//===----------------------------------------------------------------------===//
// PointerAttr
//===----------------------------------------------------------------------===//

Attribute PointerAttr::parse(AsmParser &parser, Type) {
  if (parser.parseLess())
    return {};
  bool isPointer = succeeded(parser.parseOptionalKeyword("ptr"));
  StringRef pointee;
  if (isPointer)
    (void)parser.parseOptionalKeyword(&pointee, pointeeNames);
  uint64_t alignment = 0;
  if (parseOptionalAlignment(parser, alignment) || parser.parseGreater())
    return {};
  return get(parser.getContext(), isPointer, ISA::lookupModifier(pointee),
             alignment);
}

void PointerAttr::print(AsmPrinter &printer) const {
  SmallVector<std::string> words;
  if (getIsPointer())
    words.push_back("ptr");
  if (getPointee() != ISA::Modifier::None)
    words.push_back(ISA::getName(getPointee()).str());
  if (getAlignment())
    words.push_back("align " + std::to_string(getAlignment()));
  printer << '<' << llvm::join(words, " ") << '>';
}
