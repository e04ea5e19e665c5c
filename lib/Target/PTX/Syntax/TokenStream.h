//===- TokenStream.h - A cursor over tokens -------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_PTX_SYNTAX_TOKENSTREAM_H
#define PTX_LIB_TARGET_PTX_SYNTAX_TOKENSTREAM_H

#include "ptx/ISA/Fault.h"
#include "ptx/Target/PTX/Lexer.h"

#include "llvm/ADT/SmallString.h"
#include <vector>

namespace mlir::ptx {

/// A diagnostic that has not been emitted yet.
struct Problem {
  struct Note {
    std::optional<Token> place;
    std::string message;
  };

  Token place;
  std::string message;
  bool isWarning = false;
  std::vector<Note> notes;
  bool isWellFormed = false;

  Problem &note(const Token &where, const Twine &text) {
    notes.push_back({where, text.str()});
    return *this;
  }
  operator ParseResult() const { return failure(); }
};

/// Reads tokens, collects problems, and records the layout of what is taken.
class TokenStream {
public:
  explicit TokenStream(StringRef text, bool recordsLayout = false)
      : lexer(text), token(lexer.next()), recordsLayout(recordsLayout) {}

  /// A stream that goes on from here, with no problems yet.
  TokenStream fork() const {
    TokenStream copy("", recordsLayout);
    copy.lexer = lexer;
    copy.token = token;
    copy.previous = previous;
    copy.layout = layout;
    return copy;
  }
  /// Gives the tokens after the next one.
  const Lexer &getLexer() const { return lexer; }

  const Token &peek() const { return token; }
  Token peekSecond() const { return Lexer(lexer).next(); }
  const Token &getPrevious() const { return previous; }
  bool at(StringRef text) const { return token.is(text); }
  bool at(Token::Kind kind) const { return token.is(kind); }
  bool atEnd() const { return at(Token::Kind::End); }

  /// The result is valid until the next token is taken.
  const Token &take() {
    skip();
    return previous;
  }
  bool consume(StringRef text) {
    if (!at(text))
      return false;
    take();
    return true;
  }
  ParseResult expect(StringRef text) {
    if (consume(text))
      return success();
    return expected("'" + text + "'");
  }
  /// `what` describes the token for the error: "a name".
  ParseResult expect(Token::Kind kind, StringRef what, Token &result);
  /// A string, without its quotes.
  ParseResult expectString(StringRef &text);

  /// Goes on at the `}` that closes the open brace, or at the end.
  void skipToClosingBrace();
  /// After an error: goes on after the next `;`, or at a `}` that closes the
  /// scope. `start` is the first token of the statement.
  void skipStatement(const Token &start);

  // These are marked cold so that the code for valid text stays compact.
  [[gnu::cold]] Problem &error(const Token &place, const Twine &message);
  /// An error in a statement whose syntax is right.
  Problem &reject(const Token &place, const Twine &message) {
    error(place, message).isWellFormed = true;
    return problems.back();
  }
  void warn(const Token &place, const Twine &message) {
    error(place, message).isWarning = true;
  }
  /// Reports that the next token is not `what`.
  [[gnu::cold]] Problem &expected(const Twine &what);
  std::vector<Problem> problems;

  /// Where a phrase begins: tokens for which export has one usual spelling.
  struct PhraseStart {
    Token first;
    size_t layoutSize;
  };
  PhraseStart beginPhrase() const { return {token, layout.size()}; }
  void endPhrase(const PhraseStart &start,
                 function_ref<std::string()> getUsualSpelling) {
    if (recordsLayout)
      recordPhrase(start, getUsualSpelling());
  }

  /// Adds one of the marks of Layout.h.
  void addMark(char mark);
  /// Takes the rest of the line too, if no token is on it.
  void takeLineEnd();
  /// What has been recorded since `resetLayout`.
  StringRef getLayout() const { return layout; }
  void resetLayout(StringRef start = "") { layout = start; }
  bool keepsLayout() const { return recordsLayout; }

private:
  void skip();
  void recordPhrase(const PhraseStart &start, StringRef usualSpelling);
  Lexer lexer;
  Token token, previous;
  bool recordsLayout;
  SmallString<0> layout;
};

} // namespace mlir::ptx

#endif // PTX_LIB_TARGET_PTX_SYNTAX_TOKENSTREAM_H
