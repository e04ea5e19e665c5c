//===- Writer.cpp - Putting tokens into a layout --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Writer.h"

#include "../Syntax/Layout.h"
#include "llvm/ADT/SmallString.h"

using namespace mlir;
using namespace mlir::ptx;

static StringRef takeTrivia(StringRef &text) {
  size_t size = 0;
  while (size_t length = Lexer::getTriviaLength(text.substr(size)))
    size += length;
  StringRef trivia = text.take_front(size);
  text = text.drop_front(size);
  return trivia;
}

/// Takes a spelling and its closing mark. Comments in it may hold that mark.
static std::optional<StringRef> takeSpelling(StringRef &text) {
  Lexer lexer(text);
  for (Token token = lexer.next(); !token.is(Token::Kind::End);
       token = lexer.next()) {
    if (!token.is(Token::Kind::Error))
      continue;
    StringRef spelling = text.take_front(token.text.begin() - text.begin());
    if (token.text.front() != layout::spellingMark || !token.leading.empty() ||
        spelling.starts_with(Lexer::byteOrderMark))
      break;
    text = text.drop_front(spelling.size() + 1);
    return spelling;
  }
  return std::nullopt;
}

Layout Layout::parse(StringRef text) {
  Layout result;
  result.parts.emplace_back();
  while (true) {
    StringRef trivia = takeTrivia(text);
    char mark = text.empty() ? layout::partMark : text.front();
    bool isLast = text.empty();
    text = text.substr(1);
    Part &part = result.parts.back();
    if (mark == layout::tokenMark) {
      part.slots.push_back({trivia, std::nullopt});
    } else if (mark == layout::spellingMark) {
      part.slots.push_back({trivia, takeSpelling(text)});
      if (!part.slots.back().spelling)
        return {};
    } else if (mark == layout::partMark) {
      part.trailing = trivia;
      if (isLast)
        return result;
      result.parts.emplace_back();
    } else {
      return {};
    }
  }
}

void Writer::writeTrivia(StringRef trivia) {

  if (needsNewline && !trivia.ltrim(" \t\r").starts_with("\n") &&
      !trivia.ltrim(" \t\r").empty())
    writeGap(Gap::Line);
  text += trivia;
  if (trivia.ends_with("\n")) {
    needsNewline = false;
    return;
  }
  while (size_t length = Lexer::getTriviaLength(trivia)) {
    if (!llvm::isSpace(trivia.front()) || trivia.front() == '\n')
      needsNewline = trivia.starts_with("//") || trivia.starts_with("#");
    trivia = trivia.drop_front(length);
  }
}

void Writer::writeGap(Gap gap) {
  if (gap == Gap::Blank) {
    text += ' ';
  } else if (gap == Gap::Line || gap == Gap::IndentedLine) {
    text += newline;
    text += gap == Gap::IndentedLine ? "\t" : "";
    needsNewline = false;
  }
}

bool Writer::endsWithNumber() const {
  StringRef before = StringRef(text).substr(tokenStart);
  if (before.empty() || !llvm::isDigit(before.back()))
    return false;
  while (!before.empty() && llvm::isDigit(before.back()))
    before = before.drop_back();
  return before.empty() || !(ISA::isNameCharacter(before.back()) ||
                             StringRef("%:.").contains(before.back()));
}

LLVM_ATTRIBUTE_ALWAYS_INLINE void Writer::writeText(StringRef piece) {
  if (piece.empty())
    return;
  if (needsNewline)
    writeGap(Gap::Line);
  // A layout that was made for other tokens must not let these run together.
  if (piece.front() == '.'
          ? endsWithNumber()
          : ISA::isNameCharacter(piece.front()) && !text.empty() &&
                ISA::isNameCharacter(text.back()))
    text += ' ';
  tokenStart = text.size();
  if (piece.size() == 1)
    text += piece.front();
  else
    text += piece;
}

LLVM_ATTRIBUTE_NOINLINE static bool hasMeaning(StringRef spelling,
                                               Writer::Meaning isSame) {
  TokenStream tokens(spelling);
  return isSame(tokens) && tokens.atEnd();
}

void Writer::phrase(StringRef piece, Gap gap, Meaning isSame) {
  if (!slots) {
    if (!piece.empty() && !std::exchange(atStatementStart, false))
      writeGap(gap);
    return writeText(piece);
  }
  if (slots->empty()) {
    ranOutOfSlots = true;
    return;
  }
  const Layout::Slot &slot = slots->consume_front();
  if (gap != Gap::Joined && !slot.leading.empty()) {
    // A fast path: a single character cannot hold a comment.
    if (slot.leading.size() == 1 && !needsNewline)
      text += slot.leading.front();
    else
      writeTrivia(slot.leading);
  }
  if (slot.spelling && isSame && hasMeaning(*slot.spelling, isSame))
    piece = *slot.spelling;
  writeText(piece);
}

void Writer::constant(ISA::Term::Kind kind, int64_t bits, Gap gap) {
  phrase(ISA::formatLiteral(kind, bits), gap, [&](TokenStream &tokens) {
    Constant other;
    return succeeded(parseConstant(tokens, other)) && other.kind == kind &&
           other.bits == bits;
  });
}

void Writer::literal(uint64_t value, Gap gap) {
  phrase(std::to_string(value), gap, [&](TokenStream &tokens) {
    uint64_t other = 0;
    return succeeded(parseIntegerLiteral(tokens, other)) && other == value;
  });
}

bool Writer::writeWith(const Layout::Part &layout, function_ref<void()> write) {
  auto saved = std::tuple(text.size(), needsNewline, tokenStart);
  slots = layout.slots;
  ranOutOfSlots = false;
  write();
  bool fits = slots->empty() && !ranOutOfSlots;
  slots.reset();
  if (!fits) {
    size_t size = 0;
    std::tie(size, needsNewline, tokenStart) = saved;
    text.resize(size);
  }
  return fits;
}

void Writer::statement(const Layout::Part *layout, Margin margin,
                       function_ref<void()> write) {
  if (layout && writeWith(*layout, write))
    return writeTrivia(layout->trailing);

  if (layout && !layout->slots.empty()) {
    writeTrivia(layout->slots.front().leading);
  } else {
    layout = nullptr;
    startsOwnLine |= text.empty();
    if (!atLineStart())
      writeGap(Gap::Line);
    if (margin == Margin::AfterEmptyLine)
      writeGap(Gap::Line);
    text += margin == Margin::Indented ? "\t" : "";
  }
  atStatementStart = true;
  write();
  if (layout)
    writeTrivia(layout->trailing);
  else
    writeGap(Gap::Line);
}

void Writer::append(const Writer &other) {
  if (other.text.empty())
    return;
  if (needsNewline || (other.startsOwnLine && !atLineStart()))
    writeGap(Gap::Line);
  else if (endsWithNumber() && other.text.front() == '.')
    writeGap(Gap::Blank);
  tokenStart = text.size() + other.tokenStart;
  text += other.text;
  needsNewline = other.needsNewline;
}
