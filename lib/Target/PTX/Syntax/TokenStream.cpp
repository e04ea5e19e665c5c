//===- TokenStream.cpp - A cursor over tokens -----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TokenStream.h"

#include "Layout.h"

using namespace mlir;
using namespace mlir::ptx;

using Kind = Token::Kind;

void TokenStream::skip() {
  if (recordsLayout) {
    if (token.leading.size() == 1)
      layout += token.leading.front();
    else if (!token.leading.empty())
      layout += token.leading;
    layout += layout::tokenMark;
  }
  previous = token;
  lexer.read(token);
}

Problem &TokenStream::error(const Token &place, const Twine &message) {
  return problems.emplace_back(Problem{place, message.str(), false, {}});
}

Problem &TokenStream::expected(const Twine &what) {
  if (at(Kind::Error))
    return error(token, token.getErrorMessage());
  // What is missing at the end of a line belongs on that line.
  if ((atEnd() || token.line > previous.line) && !previous.text.empty()) {
    Token after = previous;
    after.column += previous.text.size();
    after.text = previous.text.take_back(0);
    return error(after, "expected " + what +
                            (atEnd() ? " before the end of the file" : ""));
  }
  constexpr size_t mostShown = 40;
  return error(token, "expected " + what + "; found '" +
                          token.text.take_front(mostShown) + "'");
}

ParseResult TokenStream::expect(Kind kind, StringRef what, Token &result) {
  if (!at(kind))
    return expected(what);
  result = take();
  return success();
}

ParseResult TokenStream::expectString(StringRef &text) {
  if (!at(Kind::String))
    return expected("a string");
  text = take().text.drop_front().drop_back();
  return success();
}

void TokenStream::skipToClosingBrace() {
  if (at("}"))
    return;
  for (unsigned open = at("{") ? 2 : 1; open > 0; --open) {
    lexer.skipToClosingBrace();
    token = lexer.next();
  }
}

void TokenStream::skipStatement(const Token &start) {
  // The error may have been inside braces that the statement opened.
  size_t depth = 0;
  Lexer again(
      StringRef(start.text.begin(), token.text.begin() - start.text.begin()));
  for (Token seen = again.next(); !seen.is(Kind::End); seen = again.next())
    depth += seen.is("{") - (seen.is("}") && depth > 0);

  bool hasMoved = token.text.begin() != start.text.begin();
  if (hasMoved && depth == 0 && previous.is(";"))
    return;
  while (!atEnd() && !(at("}") && depth == 0 && hasMoved)) {
    // A word that starts a line is likely to start a statement.
    if (hasMoved && depth == 0 && token.line > previous.line &&
        !previous.is(",") && !previous.is("(") && !previous.is(Kind::DotWord) &&
        (at(Kind::DotWord) || at("@") ||
         (at(Kind::Identifier) && peekSecond().is(Kind::DotWord))))
      return;
    depth += at("{") - (at("}") && depth > 0);
    hasMoved = true;
    if (take().is(";"))
      return;
  }
}

void TokenStream::recordPhrase(const PhraseStart &start,
                               StringRef usualSpelling) {
  StringRef written;
  bool isEmpty = layout.size() == start.layoutSize;
  layout.resize(start.layoutSize);
  if (!isEmpty) {
    written = start.first.through(previous).text;
    layout += start.first.leading;
  }
  if (written == usualSpelling) {
    layout += layout::tokenMark;
    return;
  }
  layout += layout::spellingMark;
  layout += written;
  layout += layout::spellingMark;
}

void TokenStream::addMark(char mark) {
  if (recordsLayout)
    layout += mark;
}

void TokenStream::takeLineEnd() {
  bool isTaken = token.leading.begin() != previous.text.end();
  if (!recordsLayout || isTaken)
    return;
  size_t taken = 0;
  while (size_t length = Lexer::getTriviaLength(token.leading.substr(taken))) {
    taken += length;
    if (token.leading[taken - 1] != '\n')
      continue;
    layout += token.leading.take_front(taken);
    token.leading = token.leading.drop_front(taken);
    return;
  }
}
