//===- Parser.cpp - What the parts of the parser share --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Parser.h"

using namespace mlir;
using namespace mlir::ptx;

void Parser::parseStatements(function_ref<bool()> stop,
                             function_ref<ParseResult()> parseStatement) {
  // One error past the limit shows that there are more.
  while (!tokens.atEnd() && !stop() && numErrors <= state.options.errorLimit) {
    Token start = statementStart = tokens.peek();
    tokens.resetLayout();
    if (parseStatement())
      tokens.skipStatement(start);
    for (; numCounted < tokens.problems.size(); ++numCounted)
      numErrors += !tokens.problems[numCounted].isWarning;
  }
}

IntegerAttr Parser::getInteger(IntegerType type, int64_t value) {
  return caches.integers.get(
      value,
      [&](IntegerAttr recent) {
        return recent.getType() == type && recent.getInt() == value;
      },
      [&] { return builder.getIntegerAttr(type, value); });
}

DenseI64ArrayAttr Parser::getArray(ArrayRef<int64_t> values) {
  uint64_t hash = 0;
  for (int64_t value : values)
    hash = hash * 1021 + value;
  return caches.arrays.get(
      hash,
      [&](DenseI64ArrayAttr recent) { return recent.asArrayRef() == values; },
      [&] { return builder.getDenseI64ArrayAttr(values); });
}

ParseResult Parser::addImpliedNames(uint64_t count) {
  if ((state.numImpliedNames += count) <= limits::maxImpliedNames)
    return success();
  return tokens.error(statementStart, "too many variables and labels");
}

void Parser::attachLayout(Operation *op) {
  if (!tokens.keepsLayout())
    return;
  DictionaryAttr &attrs = caches.layouts[tokens.getLayout()];
  if (!attrs)
    attrs = builder.getDictionaryAttr(
        builder.getNamedAttr(PTXDialect::LayoutAttrHelper::getNameStr(),
                             builder.getStringAttr(tokens.getLayout())));
  op->setDiscardableAttrs(attrs);
  tokens.resetLayout();
}

void Parser::finish(Operation *op, std::optional<Token> place) {
  tokens.takeLineEnd();
  attachLayout(op);
  if (ISA::MaybeFault fault = checkOp(op, platform))
    report(*fault,
           place.value_or(statementStart.through(tokens.getPrevious())));
}

void Parser::report(const ISA::Fault &fault, const Token &place) {
  Problem &problem = tokens.reject(place, fault.message);
  if (!fault.hint.empty())
    problem.notes.push_back({std::nullopt, fault.hint});
  if (fault.conflict == ISA::Fault::Conflict::Version)
    problem.note(state.versionToken, "the version is set here");
  else if (fault.conflict == ISA::Fault::Conflict::Target)
    problem.note(targetToken, "the target is set here");
}

void Parser::reportDuplicate(const Token &name, const Token &earlier) {
  tokens.reject(name, "'" + name.text + "' is already declared in this scope")
      .note(earlier, "the earlier declaration is here");
}

void Parser::requireFeature(ISA::Feature feature, const Token &place) {
  if (ISA::MaybeFault fault = ISA::checkFeature(feature, platform))
    report(*fault, place);
}

const ImportState::Symbol *Parser::findSymbol(const Token &use) const {
  auto found = state.symbols.find(use.text);
  if (found == state.symbols.end() ||
      found->second.name.text.begin() > use.text.begin())
    return nullptr;
  return &found->second;
}

Problem &Parser::reportUndeclared(const Token &name,
                                  ArrayRef<StringRef> localNames) {
  if (auto later = state.symbols.find(name.text); later != state.symbols.end())
    return tokens
        .reject(name, "'" + name.text + "' is used before it is declared")
        .note(later->second.name, "it is declared here");

  SmallVector<StringRef> names(localNames);
  llvm::append_range(names, state.symbols.keys());
  llvm::sort(names);
  std::string meant = ISA::suggest(name.text, names);
  if (meant.empty() && name.text.starts_with("%")) {
    names.clear();
    for (const ISA::SpecialRegister &special : ISA::SpecialRegister::all())
      names.push_back(special.name);
    meant = ISA::suggest(name.text.drop_front(), names, "%");
  }
  return tokens.reject(name, "'" + name.text + "' is not declared" + meant);
}

ParseResult Parser::parseName(StringRef what, Token &name) {
  if (!isName(tokens.peek()))
    return tokens.expected(what);
  name = tokens.take();
  return success();
}

ParseResult Parser::parsePragma() {
  tokens.take();
  SmallVector<StringRef> strings;
  do {
    if (tokens.expectString(strings.emplace_back()))
      return failure();
  } while (tokens.consume(","));
  if (tokens.expect(";"))
    return failure();
  finish(PragmaOp::create(builder, getLoc(statementStart),
                          builder.getStrArrayAttr(strings)));
  return success();
}
