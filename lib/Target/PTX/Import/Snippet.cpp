//===- Snippet.cpp - Reading statements without a module ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Target/PTX/Snippet.h"

#include "BodyParser.h"

using namespace mlir;
using namespace mlir::ptx;

static size_t getOffset(StringRef text, unsigned line, unsigned column) {
  size_t start = 0;
  for (; line > 1; --line)
    start = text.find('\n', start) + 1;
  return std::min(start + column - 1, text.size());
}

static TextRange getRange(StringRef text, const Token &token) {
  return {getOffset(text, token.line, token.column), token.text.size()};
}

size_t ptx::getOffsetInSnippet(Operation *op, StringRef text) {
  auto loc = cast<FileLineColLoc>(op->getLoc());
  return getOffset(text, loc.getLine(), loc.getColumn());
}

static Snippet::Problem convert(const Problem &problem, StringRef text) {
  Snippet::Problem converted = {getRange(text, problem.place), problem.message,
                                "", problem.isWarning};
  if (StringRef start = problem.message;
      start.consume_back("the end of the file"))
    converted.message = (start + "the end of the text").str();
  for (const Problem::Note &note : problem.notes)
    if (!note.place)
      converted.hint = note.message;
  return converted;
}

void BodyParser::parseSnippet(StringRef text, bool inKernel, Snippet &snippet) {
  platform.inKernel = inKernel;
  openFunctionScope();
  parseStatements([] { return false; },
                  [&]() -> ParseResult {
                    if (scopes.size() > 1 || !tokens.at("}"))
                      return parseStatement();
                    snippet.unopenedBraces.push_back(
                        getRange(text, tokens.take()));
                    return success();
                  });

  for (const Token &brace : llvm::make_first_range(llvm::drop_begin(scopes)))
    snippet.unclosedBraces.push_back(getRange(text, brace));
  for (const Entity &entity : entities)
    if (entity.op && (names.lookup(entity.name.text).declaration == &entity ||
                      names.lookupRange(entity.name.text) == &entity))
      snippet.visibleNames.push_back(getRange(text, entity.name));
  while (!scopes.empty())
    closeScope();
  finishBody();
  for (const Problem &problem : tokens.problems)
    snippet.problems.push_back(convert(problem, text));
}

/// A version and target that the table lacks rule nothing out.
static ptx::ModuleOp createModule(OpBuilder &builder, Location loc,
                                  const ISA::Platform &platform) {
  return ptx::ModuleOp::create(
      builder, loc, platform.version ? platform.version->str() : "99.0",
      StringRef(platform.target ? platform.target->name : "sm_990"),
      platform.independentTextures
          ? builder.getStrArrayAttr({"texmode_independent"})
          : nullptr,
      builder.getI32IntegerAttr(64), /*future=*/true);
}

Snippet ptx::parseSnippet(StringRef text, ArrayRef<SnippetName> names,
                          const ISA::Platform &platform, MLIRContext *context) {
  ImportState state(context, Snippet::fileName, ImportOptions());
  Location loc = state.fileStart;
  OpBuilder builder(context);
  Snippet snippet;
  snippet.module = createModule(builder, loc, platform);
  builder.createBlock(&snippet.module->getBodyRegion());

  SmallVector<Type> types;
  SmallVector<Token> parameters;
  for (const auto &[name, type] : names) {
    if (isa<RegisterType>(type)) {
      types.push_back(type);
      parameters.emplace_back().text = name;
      continue;
    }
    // A symbol is visible from its token on, so place that at the text's start.
    Token start;
    start.text = text.take_front(0);
    state.symbols[name] = {GlobalOp::create(builder, loc, name, type, nullptr,
                                            nullptr, false, nullptr, nullptr),
                           start};
  }
  snippet.function = FuncOp::create(builder, loc, "snippet",
                                    builder.getFunctionType(types, {}), nullptr,
                                    nullptr, nullptr, nullptr, nullptr);
  snippet.function.addEntryBlock();

  DeferredBody body = {snippet.function, parameters, TokenStream(text),
                       platform, Token()};
  BodyParser(state, body).parseSnippet(text, platform.inKernel, snippet);
  return snippet;
}
