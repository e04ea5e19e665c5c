//===- Lexer.h - A lexer for PTX that loses nothing -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TARGET_PTX_LEXER_H
#define PTX_TARGET_PTX_LEXER_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringExtras.h"

#include <string>

namespace mlir::ptx {

/// A slice of the text. The `leading` and `text` of all tokens, up to and
/// including End, add up to the whole input.
struct Token {
  enum class Kind : uint8_t {
    End,
    /// Text that is no token; `getErrorMessage` says why.
    Error,
    /// Also an opcode, a register, and `_`.
    Identifier,
    /// A directive or modifier, with its dot: `.reg`, `.shared::cta`, `.3d`.
    DotWord,
    Integer,
    Float,
    /// With its quotes.
    String,
    Punctuation,
    /// From `@@DWARF` to the end of the line.
    DwarfLine,
    /// From `.source_begin` to `.source_end`.
    SourceText
  };

  Kind kind = Kind::End;
  /// The white space, comments and line markers before the token.
  StringRef leading;
  StringRef text;
  /// Both count from 1; the column counts bytes.
  unsigned line = 1, column = 1;

  bool is(Kind other) const { return kind == other; }
  bool is(StringRef spelling) const { return text == spelling; }

  /// This token, stretched to the end of a later one.
  Token through(const Token &last) const {
    Token span = *this;
    if (last.text.end() > text.begin())
      span.text = StringRef(text.begin(), last.text.end() - text.begin());
    return span;
  }

  std::string getErrorMessage() const;
};

/// A copy of a lexer goes on from the same place.
class Lexer {
public:
  /// The text must outlive the tokens. A byte order mark at its start and NUL
  /// bytes at its end are leading text.
  explicit Lexer(StringRef text);

  Token next() {
    Token token;
    read(token);
    return token;
  }
  /// The same, in place.
  void read(Token &token);

  /// Skips to just before the `}` that closes an open brace, or to the end.
  /// Much faster than reading the tokens.
  void skipToClosingBrace();

  /// The length of the one white space character, comment or line marker that
  /// `text` starts with; 0 if there is none, or the comment never ends.
  static size_t getTriviaLength(StringRef text) {
    if (text.empty())
      return 0;
    if (text.front() == '/' || text.front() == '#')
      return getCommentLength(text);
    return llvm::isSpace(text.front());
  }

  static constexpr StringLiteral byteOrderMark = "\xEF\xBB\xBF";

private:
  static size_t getCommentLength(StringRef text);
  StringRef rest() const { return StringRef(position, end - position); }
  /// Moves on, counting lines.
  void advance(size_t length);
  void skipTrivia();

  const char *position, *end;
  /// Where the next token's leading text starts.
  const char *leadingStart;
  const char *lineStart;
  unsigned line = 1;
};

} // namespace mlir::ptx

#endif // PTX_TARGET_PTX_LEXER_H
