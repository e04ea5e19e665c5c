//===- Notation.h - Reading the notation of forms -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TOOLS_PTX_TBLGEN_NOTATION_H
#define PTX_TOOLS_PTX_TBLGEN_NOTATION_H

#include "Vocabulary.h"

namespace mlir::ptx::tblgen {

/// A cursor over one string field of a form. Errors are fatal.
class Cursor {
public:
  Cursor(const llvm::Record *form, llvm::StringRef text)
      : form(form), text(text), rest(text) {}

  bool atEnd() { return peek().empty(); }
  /// The next name, modifier, number or operator.
  llvm::StringRef peek();
  llvm::StringRef take();
  bool consume(llvm::StringRef token);
  void expect(llvm::StringRef token);
  int64_t takeInteger();
  [[noreturn]] void fail(const llvm::Twine &message) const;

private:
  const llvm::Record *form;
  llvm::StringRef text, rest;
};

/// What the expressions of one form can name.
struct FormScope {
  Vocabulary &vocabulary;
  Constants &constants;
  std::vector<std::string> slots;
  std::vector<std::string> operands;
};

/// Reads `.a|.b|Group`, adding the groups that it is made of to `groups`.
std::vector<unsigned> parseModifierSet(Cursor &cursor, Vocabulary &vocabulary,
                                       Records &groups);

/// Compiles an expression to constants of type ISA::Expr.
class ExprParser {
public:
  ExprParser(Cursor &cursor, FormScope &scope) : cursor(cursor), scope(scope) {}

  std::string parseExpression();
  /// A name, number, call, or expression in parentheses.
  std::string parsePrimary();
  /// Whether what was parsed asks about more than the modifiers.
  bool readsOperands() const { return sawQuery; }

private:
  std::string parseBinary(unsigned level);
  std::string parseCall(llvm::StringRef name);
  bool atModifierSet();
  std::string parseSet();
  std::string emit(llvm::StringRef op, llvm::ArrayRef<std::string> operands,
                   int64_t value = 0, llvm::StringRef set = "{}");

  Cursor &cursor;
  FormScope &scope;
  bool sawQuery = false;
};

} // namespace mlir::ptx::tblgen

#endif // PTX_TOOLS_PTX_TBLGEN_NOTATION_H
