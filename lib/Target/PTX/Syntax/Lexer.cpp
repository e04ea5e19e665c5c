//===- Lexer.cpp - A lexer for PTX that loses nothing ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Target/PTX/Lexer.h"

#include "ptx/ISA/Language.h"

using namespace mlir;
using namespace mlir::ptx;

using Kind = Token::Kind;

static constexpr StringLiteral sourceBegin = ".source_begin";

static size_t getLineLength(StringRef text) {
  return std::min(text.find('\n'), text.size());
}

/// `# 1 "file"` or `#line 1 "file"`, as a preprocessor leaves them.
static bool isLineMarker(StringRef text) {
  text = text.drop_front().ltrim(" \t");
  text.consume_front("line");
  text = text.ltrim(" \t");
  return !text.empty() && llvm::isDigit(text.front());
}

size_t Lexer::getCommentLength(StringRef text) {
  if (text.starts_with("//") || (text.front() == '#' && isLineMarker(text)))
    return getLineLength(text);
  if (!text.starts_with("/*"))
    return 0;
  size_t close = text.find("*/", 2);
  return close == StringRef::npos ? 0 : close + 2;
}

namespace {
/// A set of bytes, whose membership test is a single load.
struct ByteSet {
  constexpr ByteSet(std::string_view members) {
    for (char member : members)
      holds[static_cast<uint8_t>(member)] = true;
  }
  bool operator()(char c) const { return holds[static_cast<uint8_t>(c)]; }

  bool holds[256] = {};
};
} // namespace

static constexpr ByteSet isNameCharacter(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$");

template <typename Predicate>
static size_t countWhile(StringRef text, size_t from, const Predicate &holds) {
  while (from < text.size() && holds(text[from]))
    ++from;
  return from;
}

/// The length of the decimal floating-point literal at the start, or 0.
static size_t getDecimalFloatLength(StringRef text) {
  size_t digits = countWhile(text, 0, llvm::isDigit), length = digits;
  if (text.substr(length).starts_with("."))
    length = countWhile(text, length + 1, llvm::isDigit);
  if (digits == 0 && length < 2)
    return 0;
  if (StringRef exponent = text.substr(length);
      exponent.consume_front_insensitive("e")) {
    if (!exponent.consume_front("+"))
      exponent.consume_front("-");
    if (size_t count = countWhile(exponent, 0, llvm::isDigit))
      length = exponent.begin() + count - text.begin();
  }
  // `.3d` is a modifier.
  bool isModifier =
      digits == 0 && length < text.size() && isNameCharacter(text[length]);
  return length == digits || isModifier ? 0 : length;
}

static Kind classifyNumber(StringRef word) {
  if (word.size() == 1 ||
      (word.front() != '0' && llvm::all_of(word, llvm::isDigit)))
    return Kind::Integer;
  auto allHex = [](StringRef digits) {
    return !digits.empty() && llvm::all_of(digits, llvm::isHexDigit);
  };
  if (word.starts_with_insensitive("0f") ||
      word.starts_with_insensitive("0d")) {
    size_t wanted = llvm::toLower(word[1]) == 'f' ? 8 : 16;
    return word.size() == wanted + 2 && allHex(word.drop_front(2))
               ? Kind::Float
               : Kind::Error;
  }
  word.consume_back("U");
  if (word.consume_front_insensitive("0x"))
    return allHex(word) ? Kind::Integer : Kind::Error;
  StringRef digits = word.consume_front_insensitive("0b") ? "01"
                     : word.starts_with("0")              ? "01234567"
                                                          : "0123456789";
  return !word.empty() && word.ltrim(digits).empty() ? Kind::Integer
                                                     : Kind::Error;
}

/// Numbers, strings, operators and long modifiers.
LLVM_ATTRIBUTE_NOINLINE static std::pair<Kind, size_t>
lexOtherToken(StringRef text) {
  char first = text.front();
  if (first == '.' || llvm::isDigit(first)) {
    size_t length = countWhile(text, 1, isNameCharacter);
    if (first != '.' || (length > 1 && llvm::isDigit(text[1])))
      if (size_t floatLength = getDecimalFloatLength(text))
        return {Kind::Float, floatLength};
    if (first != '.')
      return {classifyNumber(text.take_front(length)), length};
    if (text.substr(length).starts_with(":"))
      length = 1 + ISA::getModifierLength(text.drop_front());
    if (text.take_front(length) != sourceBegin)
      return {length > 1 ? Kind::DotWord : Kind::Error, length};
    StringRef close = ".source_end";
    size_t at = text.find(close);
    if (at == StringRef::npos)
      return {Kind::Error, text.size()};
    return {Kind::SourceText, at + close.size()};
  }

  switch (first) {
  case '"':
    // A string has no escapes, and may span lines.
    if (size_t close = text.find('"', 1); close != StringRef::npos)
      return {Kind::String, close + 1};
    return {Kind::Error, getLineLength(text)};
  case '#':
    return {Kind::Error, getLineLength(text)};
  case '/':
    if (text.starts_with("/*"))
      return {Kind::Error, text.size()};
    return {Kind::Punctuation, 1};
  case '@':
    if (text.starts_with("@@DWARF"))
      return {Kind::DwarfLine,
              text.take_front(getLineLength(text)).rtrim().size()};
    return {Kind::Punctuation, 1};
  case '<':
  case '>':
  case '=':
  case '!':
  case '&':
  case '|':
    return {Kind::Punctuation,
            llvm::is_contained({"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"},
                               text.take_front(2))
                ? 2
                : 1};
  default:
    // One error for all the bytes of a character outside ASCII.
    return {Kind::Error,
            llvm::isASCII(first) ? 1 : countWhile(text, 1, [](char c) {
              return !llvm::isASCII(c);
            })};
  }
}

/// The kind and length of the token at the start of `text`.
LLVM_ATTRIBUTE_ALWAYS_INLINE static std::pair<Kind, size_t>
lexToken(StringRef text) {
  static constexpr ByteSet standsAlone(",;:[]{}()+-*~^?");
  char first = text.front();
  if (standsAlone(first))
    return {Kind::Punctuation, 1};
  if (llvm::isAlpha(first) || first == '%' || first == '_' || first == '$') {
    size_t length = countWhile(text, 1, isNameCharacter);
    if (length > 1 || (first != '%' && first != '$'))
      return {Kind::Identifier, length};
    return {first == '%' ? Kind::Punctuation : Kind::Error, 1};
  }
  if (first == '.' && text.size() > 1 && llvm::isAlpha(text[1])) {
    size_t length = countWhile(text, 2, isNameCharacter);
    if (!text.substr(length).starts_with(":") &&
        text.take_front(length) != sourceBegin)
      return {Kind::DotWord, length};
  }
  return lexOtherToken(text);
}

std::string Token::getErrorMessage() const {
  if (text.starts_with("/*"))
    return "this comment has no '*/'";
  if (text.starts_with("\""))
    return "this string has no closing '\"'";
  if (text.starts_with(sourceBegin))
    return "this source text has no '.source_end'";
  if (text.starts_with("#"))
    return "PTX has no preprocessor directives; run 'cpp' on the file first";
  if (text.starts_with_insensitive("0f"))
    return "a '0f' literal has exactly 8 hexadecimal digits";
  if (text.starts_with_insensitive("0d"))
    return "a '0d' literal has exactly 16 hexadecimal digits";
  if (llvm::isDigit(text.front()))
    return ("malformed number '" + text + "'" +
            (text.ends_with("u") ? "; the unsigned suffix is 'U'" : ""))
        .str();
  if (llvm::isPrint(text.front()))
    return ("unexpected character '" + text + "'").str();
  return "unexpected byte 0x" + llvm::toHex(text.take_front()) +
         "; outside of comments, PTX is printable ASCII";
}

Lexer::Lexer(StringRef text)
    : position(text.begin()), end(text.end()), leadingStart(position) {
  if (text.starts_with(byteOrderMark))
    position += byteOrderMark.size();
  lineStart = position;
}

void Lexer::advance(size_t length) {
  StringRef passed(position, length);
  if (size_t last = passed.rfind('\n'); last != StringRef::npos) {
    line += passed.count('\n');
    lineStart = position + last + 1;
  }
  position += length;
}

void Lexer::skipTrivia() {
  static constexpr ByteSet isBlank(" \t\r\v\f");
  while ((position += countWhile(rest(), 0, isBlank)) != end) {
    if (*position == '\n') {
      ++line;
      lineStart = ++position;
    } else if (size_t length = getTriviaLength(rest())) {
      advance(length);
    } else {
      if (*position == '\0' && rest().ltrim('\0').empty())
        position = end;
      return;
    }
  }
}

void Lexer::read(Token &token) {
  // Most tokens follow at once, or after one space.
  static constexpr ByteSet mayStartTrivia({" \t\r\v\f\n/#\0", 9});
  if (position != end && *position == ' ')
    ++position;
  if (position != end && mayStartTrivia(*position))
    skipTrivia();
  token.kind = Kind::End;
  token.leading = StringRef(leadingStart, position - leadingStart);
  token.line = line;
  token.column = position - lineStart + 1;
  size_t length = 0;
  if (position != end)
    std::tie(token.kind, length) = lexToken(rest());
  token.text = StringRef(position, length);
  if (token.is(Kind::Error) || token.is(Kind::SourceText) ||
      token.is(Kind::String))
    advance(length);
  else
    position += length;
  leadingStart = position;
}

/// The first brace, or place where a comment or string may start, from `at` on.
static size_t findBraceOrOpener(StringRef text, size_t at) {
  auto matters = [](char c) {
    return c == '{' || c == '}' || c == '/' || c == '"' || c == '#';
  };
  // With a fixed size and no early exit, the inner loop becomes vector code.
  constexpr size_t blockSize = 32;
  for (; at + blockSize <= text.size(); at += blockSize) {
    uint8_t found = 0;
    for (size_t index = 0; index < blockSize; ++index)
      found |= matters(text[at + index]);
    if (found)
      break;
  }
  return countWhile(text, at, [&](char c) { return !matters(c); });
}

void Lexer::skipToClosingBrace() {
  StringRef text = rest();
  size_t at = 0, depth = 0;
  while ((at = findBraceOrOpener(text, at)) < text.size()) {
    char c = text[at];
    if (c == '}' && depth == 0)
      break;
    if (c == '{' || c == '}') {
      depth += c == '{' ? 1 : -1;
      ++at;
    } else {
      size_t trivia = getTriviaLength(text.substr(at));
      at += trivia ? trivia : lexOtherToken(text.substr(at)).second;
    }
  }
  advance(at);
  leadingStart = position;
}
