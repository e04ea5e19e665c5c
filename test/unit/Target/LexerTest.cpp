//===- LexerTest.cpp - Tests of the lexer ---------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Target/PTX/Lexer.h"

#include "llvm/ADT/Twine.h"
#include "gtest/gtest.h"

#include <random>

using namespace mlir;
using namespace mlir::ptx;

using Kind = Token::Kind;

static std::vector<Token> lex(StringRef text) {
  Lexer lexer(text);
  std::vector<Token> tokens = {lexer.next()};
  while (!tokens.back().is(Kind::End))
    tokens.push_back(lexer.next());
  return tokens;
}

static std::string split(StringRef text) {
  std::string words;
  for (const Token &token : lex(text))
    words += (token.text + " ").str();
  return StringRef(words).rtrim().str();
}

TEST(Lexer, LosesNothingOfAnyBytes) {
  StringRef alphabet("ab%$_.019xXfe\"/*#@:{}<>\\ \t\r\n\0\xC3", 30);
  std::mt19937 random(1);
  for (int round = 0; round < 20000; ++round) {
    std::string text, again;
    for (size_t size = random() % 24; size > 0; --size)
      text += alphabet[random() % alphabet.size()];
    for (const Token &token : lex(text))
      again += (token.leading + token.text).str();
    ASSERT_EQ(again, text);
  }
}

TEST(Lexer, KeepsModifiersWhole) {
  EXPECT_EQ(split("ld.shared::cta.L2::128B.v4"),
            "ld .shared::cta .L2::128B .v4");
  EXPECT_EQ(split("tex.3d.16x64b.sp::2:4"), "tex .3d .16x64b .sp::2:4");
  EXPECT_EQ(split(".ir_name: L:"), ".ir_name : L :");
  EXPECT_EQ(split("8.0.target 64.func"), "8.0 .target 64. func");
  EXPECT_EQ(split("7%4 7 % 4"), "7 %4 7 % 4");
}

TEST(Lexer, TellsNumbersApart) {
  for (StringRef text : {"0", "017", "0b101", "0XfF", "42U"})
    EXPECT_EQ(lex(text).front().kind, Kind::Integer) << text.str();
  for (StringRef text : {".5", "2.", "1e3", "1.5E-2", "0f3F800000"})
    EXPECT_EQ(lex(text).front().kind, Kind::Float) << text.str();
  for (StringRef text : {"09", "1u", "0x", "0f3F80", "0b2"})
    EXPECT_EQ(lex(text).front().kind, Kind::Error) << text.str();
}

TEST(Lexer, CountsLinesAndColumns) {
  std::vector<Token> tokens = lex("a /* x\n y */ b\r\n# 7 \"f\"\n\tc");
  ASSERT_EQ(tokens.size(), 4u);
  EXPECT_EQ(tokens[1].leading, " /* x\n y */ ");
  EXPECT_EQ(std::pair(tokens[1].line, tokens[1].column), std::pair(2u, 7u));
  EXPECT_EQ(std::pair(tokens[2].line, tokens[2].column), std::pair(4u, 2u));
}

TEST(Lexer, SkipsBracesInCommentsAndStrings) {
  Lexer lexer("{a} /* } */ \"}\" // }\n } next");
  lexer.skipToClosingBrace();
  Token close = lexer.next();
  EXPECT_EQ(close.text, "}");
  EXPECT_EQ(close.line, 2u);
  EXPECT_EQ(lexer.next().text, "next");
}

TEST(Lexer, SkipsToABraceAtAnyDistance) {
  for (unsigned distance = 0; distance < 100; ++distance) {
    std::string filler(distance, 'a');
    std::string text = filler + "{\n" + filler + "}/*}*/\n" + filler + "}";
    Lexer lexer(text);
    lexer.skipToClosingBrace();
    Token close = lexer.next();
    EXPECT_EQ(close.text.begin(), &text.back());
    EXPECT_EQ(close.line, 3u);
    EXPECT_EQ(close.column, distance + 1);
  }
}
