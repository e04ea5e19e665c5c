//===- Parser.h - What the parts of the parser share ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_PTX_IMPORT_PARSER_H
#define PTX_LIB_TARGET_PTX_IMPORT_PARSER_H

#include "../Syntax/Phrases.h"
#include "../Syntax/RecentValues.h"
#include "mlir/Support/ThreadLocalCache.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Target/PTX/Import.h"
#include <atomic>

namespace mlir::ptx {

inline size_t countErrors(ArrayRef<Problem> problems) {
  return llvm::count_if(
      problems, [](const Problem &problem) { return !problem.isWarning; });
}

/// What an instruction's spelling stands for.
struct ResolvedSpelling {
  /// Null if it is unknown.
  const ISA::Match *match;
  OperationName name;
  const InstructionOpInterface::Concept *interface;
  ModifiersAttr modifiers;
  unsigned numJoinedSegments;
  bool isTerminator;
};

/// All that the check of a plain instruction depends on within one module: the
/// match, syntax and platform, and the types of a few operands.
using CheckKey = std::array<const void *, 8>;

/// The state of one import. While bodies are parsed, only its atomic and
/// thread-local members change.
struct ImportState {
  struct Symbol {
    /// The definition, or else the first declaration.
    Operation *op;
    /// The name in the first declaration; it is visible from there on.
    Token name;
  };

  /// Saves each thread from asking the context for the same thing again.
  struct Caches {
    llvm::StringMap<ResolvedSpelling> spellings;
    llvm::StringMap<DictionaryAttr> layouts;
    RecentValues<SyntaxAttr, 11> syntaxes;
    RecentValues<IntegerAttr, 10> integers;
    RecentValues<DenseI64ArrayAttr, 10> arrays;
    RecentValues<AddressType, 6> addressTypes;
    RecentValues<CheckKey, 10> passedChecks;
  };

  ImportState(MLIRContext *context, StringRef fileName,
              const ImportOptions &options)
      : context(context), fileName(StringAttr::get(context, fileName)),
        fileStart(FileLineColLoc::get(this->fileName, 1, 1)), options(options) {
  }

  MLIRContext *context;
  StringAttr fileName;
  Location fileStart;
  ImportOptions options;
  bool hasOnlyCarriageReturns = false;
  llvm::StringMap<Symbol> symbols;
  Token versionToken;
  std::atomic<uint64_t> numImpliedNames = 0;
  ThreadLocalCache<Caches> caches;
};

/// The name and shape of one declared variable or parameter.
struct Declarator {
  Token name;
  /// For a member of a range: the stem, as it stands in the text.
  StringRef spelledAt;
  /// The 4 of `%r<4>`.
  std::optional<uint64_t> count;
  Type type;
  Attribute initializer;
  /// The variables of the function that the initializer names.
  SmallVector<Value, 0> referenced;

  Token getPlace() const {
    Token place = name;
    place.text = spelledAt.empty() ? name.text : spelledAt;
    return place;
  }
};

/// The grammar that module scope and function bodies have in common.
class Parser {
public:
  virtual ~Parser() = default;

  std::vector<Problem> &getProblems() { return tokens.problems; }

protected:
  Parser(ImportState &state, TokenStream tokens)
      : state(state), caches(*state.caches), tokens(std::move(tokens)),
        builder(state.context) {}

  Location getLoc(const Token &token) const {
    return state.options.keepLocations ? getKeptLoc(token) : state.fileStart;
  }
  /// For the few ops that valid input gets warnings about.
  Location getKeptLoc(const Token &token) const {
    return FileLineColLoc::get(state.fileName, token.line, token.column);
  }
  /// For frequent ops. `OpT::create` takes twice as long, since it looks up the
  /// op's name and copies all into an `OperationState`.
  template <typename OpT>
  OpT create(Location loc, typename OpT::Properties properties,
             TypeRange resultTypes = {}, ValueRange operands = {}) {
    return cast<OpT>(builder.insert(Operation::create(
        loc,
        *RegisteredOperationName::lookup(TypeID::get<OpT>(), state.context),
        resultTypes, operands, builder.getDictionaryAttr({}), &properties,
        /*successors=*/{}, /*numRegions=*/0)));
  }
  IntegerAttr getInteger(IntegerType type, int64_t value);
  DenseI64ArrayAttr getArray(ArrayRef<int64_t> values);
  /// Counts names that cost memory but no text. Fails past the file's limit.
  ParseResult addImpliedNames(uint64_t count);
  /// Parses statements until `stop`, going on after errors.
  void parseStatements(function_ref<bool()> stop,
                       function_ref<ParseResult()> parseStatement);

  /// Gives `op` the layout recorded so far.
  void attachLayout(Operation *op);
  /// Ends the statement that `op` stands for, and checks it. A fault is
  /// reported at `place`, or else at the whole statement.
  void finish(Operation *op, std::optional<Token> place = std::nullopt);
  [[gnu::cold]] void report(const ISA::Fault &fault, const Token &place);
  void reportDuplicate(const Token &name, const Token &earlier);
  void requireFeature(ISA::Feature feature, const Token &place);
  /// The module's symbol with this name, if it is declared before `use`.
  const ImportState::Symbol *findSymbol(const Token &use) const;
  Problem &reportUndeclared(const Token &name, ArrayRef<StringRef> localNames);

  ParseResult parseName(StringRef what, Token &name);
  ParseResult parsePragma();

  // In ParseDeclarations.cpp.
  std::optional<Linkage> parseLinkage();
  /// Parses a whole declaration, and calls `declare` for each variable in it.
  ParseResult parseVariables(
      function_ref<void(const Qualifiers &, const Declarator &)> declare);
  /// From `.entry` or `.func` up to the body or `;`.
  ParseResult parseFunctionHeader(Signature &signature, Token &name,
                                  SmallVectorImpl<Token> &parameterNames);
  /// From the return parameters on; a prototype has `_` for its name.
  ParseResult parseSignature(Signature &signature, Token &name,
                             SmallVectorImpl<Token> &parameterNames);
  ForwardFuncOp createForward(Location loc, const Signature &signature);
  template <typename OpT>
  void setStorageAttributes(OpT op, const Qualifiers &qualifiers) {
    op.setManaged(qualifiers.managed);
    if (!qualifiers.unified.empty())
      op.setUnified(qualifiers.unified);
    if (qualifiers.bank)
      op.setBank(*qualifiers.bank);
  }

  /// What a name in an initializer stands for: a symbol, or the index of a
  /// value that this adds to `declarator.referenced`. Null after an error.
  virtual Attribute resolveInInitializer(const Token &name,
                                         Declarator &declarator) = 0;

  ImportState &state;
  ImportState::Caches &caches;
  TokenStream tokens;
  OpBuilder builder;
  ISA::Platform platform;
  /// Where the target of `platform` was set.
  Token targetToken;
  Token statementStart;

private:
  ParseResult parseElementType(ISA::DataType &type, unsigned &lanes);
  ParseResult parseShape(SmallVectorImpl<uint64_t> &shape);
  ParseResult makeType(const Token &name, const Qualifiers &qualifiers,
                       ISA::DataType dataType, unsigned lanes,
                       ArrayRef<uint64_t> shape, Type &type);
  ParseResult parseParameter(bool isResult, Signature &signature,
                             SmallVectorImpl<Token> &names);
  ParseResult parseParameters(bool areResults, Signature &signature,
                              SmallVectorImpl<Token> &names);
  ParseResult parsePointer(PointerAttr &pointer);
  ParseResult parseDirectives(Signature &signature);

  // In ParseInitializer.cpp.
  ParseResult parseInitializer(Declarator &declarator, unsigned depth,
                               Attribute &result);
  ParseResult parseInitialAddress(Declarator &declarator, Attribute &result);
  ParseResult parseField(Attribute &result);

  unsigned numErrors = 0;
  size_t numCounted = 0;
};

} // namespace mlir::ptx

#endif // PTX_LIB_TARGET_PTX_IMPORT_PARSER_H
