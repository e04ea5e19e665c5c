//===- ModuleParser.h - Parsing all but function bodies -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_PTX_IMPORT_MODULEPARSER_H
#define PTX_LIB_TARGET_PTX_IMPORT_MODULEPARSER_H

#include "Parser.h"

#include <map>

namespace mlir::ptx {

/// A function whose body has been skipped, to be parsed later.
struct DeferredBody {
  FunctionOpInterface function;
  SmallVector<Token> parameterNames;
  /// Just after the `{`, with the layout of the header.
  TokenStream tokens;
  ISA::Platform platform;
  Token targetToken;
};

class ModuleParser : public Parser {
public:
  ModuleParser(ImportState &state, StringRef text)
      : Parser(state, TokenStream(text, state.options.keepLayout)) {}

  /// Adds a `ptx.module` to `parent`, unless there is no header.
  void parse(Block &parent);

  /// Gives a symbol to a function that only a body has declared.
  void addHiddenDeclaration(ForwardFuncOp forward, const Token &name);

  std::vector<DeferredBody> bodies;

private:
  ParseResult parseHeader();
  ParseResult parseStatement();
  ParseResult parseFunction(std::optional<Linkage> linkage);
  ParseResult parseAlias();
  void deferBody(FunctionOpInterface function, ArrayRef<Token> parameterNames);
  FunctionOpInterface createFunction(Location loc, const Signature &signature);
  void declareGlobal(std::optional<Linkage> linkage,
                     const Qualifiers &qualifiers,
                     const Declarator &declarator);
  /// Makes `op` the symbol, and the one so far a forward declaration.
  void supersede(ImportState::Symbol &symbol, Operation *op, const Token &name);
  Attribute resolveInInitializer(const Token &name,
                                 Declarator &declarator) override;

  // In ParseDebug.cpp.
  ParseResult parseFile();
  ParseResult parseSection();
  ParseResult parseSectionLine(llvm::StringMap<Token> &labels);
  ParseResult parseIntermediateSource();

  ptx::ModuleOp module;
  /// The ops to check once all symbols are known, and where to report a fault.
  std::vector<std::pair<Operation *, Token>> symbolUsers;
  std::map<uint64_t, Token> fileIndices;
};

} // namespace mlir::ptx

#endif // PTX_LIB_TARGET_PTX_IMPORT_MODULEPARSER_H
