//===- BodyParser.h - Parsing the body of a function ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_PTX_IMPORT_BODYPARSER_H
#define PTX_LIB_TARGET_PTX_IMPORT_BODYPARSER_H

#include "../Syntax/NameScopes.h"
#include "ModuleParser.h"

#include <deque>

namespace mlir::ptx {
struct Snippet;

/// What is left to do, one body at a time, after bodies are parsed.
struct ParsedBody {
  std::vector<Problem> problems;
  /// The layout of the function itself, if layout is kept.
  StringAttr layout;
  /// The functions that the body declares.
  std::vector<std::pair<ForwardFuncOp, Token>> forwards;
};

/// Several of these run at once, so each changes only its own function's body.
class BodyParser : public Parser {
public:
  BodyParser(ImportState &state, DeferredBody &body);

  ParsedBody parse();
  /// In Snippet.cpp: reads all of `text`, which has no braces around it.
  void parseSnippet(StringRef text, bool inKernel, Snippet &snippet);

private:
  static constexpr unsigned membersPerPage = 16;

  /// Something that has a name in the function.
  struct Entity {
    Token name;
    /// Null for a parameter.
    Operation *op = nullptr;
    /// Null for a range, a label, a table of labels, or a function.
    Value value;
    /// For a range: ops whose results stand in for `membersPerPage` members
    /// each, until it is known which are used.
    DenseMap<uint32_t, Operation *> pages;
    /// For a table: its labels, once their scopes have ended.
    SmallVector<LabelOp, 0> labels;
    bool isUsedTable = false;

    bool isHidden() const { return false; }
  };

  /// A use of a label, which may be defined later in its scope.
  struct LabelUse {
    StringRef name;
    Token place;
    /// The table to put it in, and where.
    Entity *table;
    size_t index;
  };

  /// The operands of the instruction being parsed.
  struct Operands {
    SmallVector<ISA::Term, 16> terms;
    /// The text of each term.
    SmallVector<Token, 16> places;
    SmallVector<Value, 16> inputs;
    /// For a branch: its table, or one made for its single label.
    Entity *targets = nullptr;
    FlatSymbolRefAttr callee;
    unsigned numAddresses = 0;

    void clear() {
      terms.clear();
      places.clear();
      inputs.clear();
      targets = nullptr;
      callee = nullptr;
      numAddresses = 0;
    }
  };

  // In BodyParser.cpp.
  ParseResult parseStatement();
  ParseResult parseDirective();
  ParseResult parseLabeled(const Token &name);
  ParseResult parseBranchTargets(const Token &name);
  ParseResult parseCallTargets(const Token &name);
  ParseResult parseCallPrototype(const Token &name);
  ParseResult parseLocalFunction(std::optional<Linkage> linkage);
  ParseResult parseTarget();
  void declareVariable(const Qualifiers &qualifiers,
                       const Declarator &declarator);
  Entity &declare(const Token &name, Operation *op, Value value);
  void openFunctionScope();
  void openScope();
  void closeScope();
  Operation *lookupSymbol(StringAttr name);
  Attribute resolveInInitializer(const Token &name,
                                 Declarator &declarator) override;

  // In ParseDebug.cpp.
  ParseResult parseLoc();

  // In ParseInstruction.cpp.
  ParseResult parseInstruction();
  ParseResult parseGuard(Guard &guard, Value &predicate);
  const ResolvedSpelling &resolve(StringRef spelling);
  ParseResult checkSpelling(const ResolvedSpelling &resolved,
                            ArrayRef<Token> segments);
  /// Null after an error.
  SyntaxAttr getSyntax(Guard guard, ArrayRef<Token> segments);
  std::optional<CheckKey> getCheckKey(const ResolvedSpelling &resolved,
                                      SyntaxAttr syntax) const;
  ISA::MaybeFault checkInstruction(Operation *op,
                                   const std::optional<CheckKey> &key);
  void createInstruction(const ResolvedSpelling &resolved,
                         ArrayRef<Token> segments, SyntaxAttr syntax);

  // In ParseOperands.cpp.
  ParseResult parseOperands(const ISA::Match *match);
  ParseResult parseOperand(const ISA::Match *match);
  ParseResult parsePrimary(const ISA::Match *match);
  ParseResult parseLeaf();
  ParseResult parseNamed(ISA::Term &term);
  ParseResult parseGroup(ISA::Term::Kind kind, size_t start,
                         const Token &first);
  ParseResult parseBrackets(const ISA::Match *match);
  ParseResult parseBranchOperand(bool isTable);
  ParseResult parseSelector(ISA::Term &term);
  void wrap(ISA::Term::Kind kind, size_t start, const Token &first);
  Value getMember(Entity &range, uint64_t index);
  Value getSymbolValue(Operation *symbol, const Token &name);
  /// Turns the last term, a special register, into an input.
  void materializeSpecialRegister();
  bool isFunction(const Token &name) const;
  Problem &reportUnknownName(const Token &name);

  // In FinishBody.cpp.
  void finishBody();
  void createRanges();
  void connectBranches();
  void hoistDeclarations();

  FunctionOpInterface function;
  SmallVector<Token> parameterNames;
  Block &entry;
  std::deque<Entity> entities;
  NameScopes<Entity> names;
  /// For each open scope: its `{`, and the label uses that are not yet
  /// resolved.
  SmallVector<std::pair<Token, std::vector<LabelUse>>> scopes;
  std::vector<std::pair<Operation *, Entity *>> branches;
  llvm::StringMap<Value> symbolValues;
  SymbolOp lastSymbol;
  /// Owns the stand-ins for members of ranges.
  Block standIns;
  Operands operands;
  ParsedBody parsed;
};

} // namespace mlir::ptx

#endif // PTX_LIB_TARGET_PTX_IMPORT_BODYPARSER_H
