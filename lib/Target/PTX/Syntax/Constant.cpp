//===- Constant.cpp - Constant expressions --------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Constant.h"
#include "ptx/Target/PTX/Limits.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/SaveAndRestore.h"
#include <charconv>

using namespace mlir;
using namespace mlir::ptx;

using Kind = ISA::Term::Kind;

static Constant makeInteger(uint64_t bits, bool isUnsigned = false) {
  return {Kind::Integer, static_cast<int64_t>(bits), isUnsigned};
}

static Constant makeDouble(double value) {
  return {Kind::Double, llvm::bit_cast<int64_t>(value), false};
}

static ParseResult parseInteger(TokenStream &tokens, Constant &result) {
  if (tokens.consume("WARP_SZ")) {
    result = makeInteger(ISA::warpSize);
    return success();
  }
  if (!tokens.at(Token::Kind::Integer))
    return tokens.expected("an integer");
  const Token &token = tokens.take();
  StringRef digits = token.text;
  bool hasSuffix = digits.consume_back("U");
  uint64_t value = 0;
  if (digits.size() == 1 || digits.front() != '0'
          ? std::from_chars(digits.begin(), digits.end(), value).ec !=
                std::errc()
          : digits.getAsInteger(/*Radix=*/0, value))
    return tokens.error(token, "this integer does not fit in 64 bits");
  result = makeInteger(value, hasSuffix || value > INT64_MAX);
  return success();
}

static ParseResult parseFloat(TokenStream &tokens, Constant &result) {
  Token token = tokens.take();
  StringRef text = token.text;
  bool isSingle = text.consume_front_insensitive("0f");
  if (isSingle || text.consume_front_insensitive("0d")) {
    uint64_t bits = 0;
    text.getAsInteger(16, bits);
    result = {isSingle ? Kind::Single : Kind::Double,
              static_cast<int64_t>(bits)};
    return success();
  }
  llvm::APFloat value(0.0);
  std::optional<llvm::APFloat::opStatus> status = llvm::expectedToOptional(
      value.convertFromString(text, llvm::APFloat::rmNearestTiesToEven));
  if (!status ||
      (*status & (llvm::APFloat::opOverflow | llvm::APFloat::opUnderflow)))
    return tokens.error(token, "this number is outside the range of a double");
  result = makeDouble(value.convertToDouble());
  return success();
}

/// Higher binds tighter; 0 if it is no binary operator.
static unsigned getPrecedence(const Token &token) {
  if (!token.is(Token::Kind::Punctuation) || token.is(",") || token.is(";") ||
      token.is("]"))
    return 0;
  return llvm::StringSwitch<unsigned>(token.text)
      .Case("*", 10)
      .Case("/", 10)
      .Case("%", 10)
      .Case("+", 9)
      .Case("-", 9)
      .Case("<<", 8)
      .Case(">>", 8)
      .Case("<", 7)
      .Case(">", 7)
      .Case("<=", 7)
      .Case(">=", 7)
      .Case("==", 6)
      .Case("!=", 6)
      .Case("&", 5)
      .Case("^", 4)
      .Case("|", 3)
      .Case("&&", 2)
      .Case("||", 1)
      .Default(0);
}

template <typename T>
static std::optional<bool> compare(StringRef op, T left, T right) {
  return llvm::StringSwitch<std::optional<bool>>(op)
      .Case("<", left < right)
      .Case(">", left > right)
      .Case("<=", left <= right)
      .Case(">=", left >= right)
      .Case("==", left == right)
      .Case("!=", left != right)
      .Default(std::nullopt);
}

static Constant applyToIntegers(StringRef op, Constant left, Constant right) {
  bool isUnsigned = left.isUnsigned || right.isUnsigned;
  uint64_t a = left.bits, b = right.bits;
  if (std::optional<bool> holds =
          isUnsigned ? compare(op, a, b) : compare(op, left.bits, right.bits))
    return makeInteger(*holds);
  if (op == "&&" || op == "||")
    return makeInteger(op == "&&" ? a && b : a || b);
  if (op == "%")
    return makeInteger(a % b, /*isUnsigned=*/true);
  // ptxas keeps only the low bits of a shift's count.
  if (op == "<<")
    return makeInteger(a << (b % 64), left.isUnsigned);
  if (op == ">>")
    return makeInteger(left.isUnsigned ? a >> (b % 64) : left.bits >> (b % 64),
                       left.isUnsigned);
  if (op == "/")
    return makeInteger(isUnsigned         ? a / b
                       : right.bits == -1 ? -a
                                          : left.bits / right.bits,
                       isUnsigned);
  return makeInteger(llvm::StringSwitch<uint64_t>(op)
                         .Case("*", a * b)
                         .Case("+", a + b)
                         .Case("-", a - b)
                         .Case("&", a & b)
                         .Case("^", a ^ b)
                         .Default(a | b),
                     isUnsigned);
}

namespace {
class ConstantParser {
public:
  explicit ConstantParser(TokenStream &tokens) : tokens(tokens) {}

  ParseResult parseConditional(Constant &result);

private:
  ParseResult parseBinary(unsigned leastPrecedence, Constant &result);
  ParseResult parseUnary(Constant &result);
  ParseResult parseParenthesized(Constant &result);
  ParseResult apply(const Token &op, Constant &left, Constant right);
  ParseResult checkDepth() {
    if (depth <= limits::maxExpressionDepth)
      return success();
    return tokens.error(tokens.peek(), "an expression can be nested at most " +
                                           Twine(limits::maxExpressionDepth) +
                                           " deep");
  }
  ParseResult requireInteger(const Token &op, Constant value) {
    if (value.isInteger())
      return success();
    return tokens.error(op, "'" + op.text + "' needs integers");
  }

  TokenStream &tokens;
  unsigned depth = 0;
};
} // namespace

static ParseResult rejectSingle(TokenStream &tokens, const Token &op) {
  return tokens.error(op, "a '0f' literal cannot be part of an expression");
}

ParseResult ConstantParser::apply(const Token &op, Constant &left,
                                  Constant right) {
  if (left.kind == Kind::Single || right.kind == Kind::Single)
    return rejectSingle(tokens, op);
  if (left.kind != right.kind)
    return tokens.error(op, "'" + op.text +
                                "' cannot mix an integer and a floating-point "
                                "number");
  auto a = llvm::bit_cast<double>(left.bits);
  auto b = llvm::bit_cast<double>(right.bits);
  if ((op.is("/") || op.is("%")) &&
      (left.isInteger() ? right.bits == 0 : b == 0))
    return tokens.error(op, "division by zero");
  if (left.isInteger())
    left = applyToIntegers(op.text, left, right);
  else if (std::optional<bool> holds = compare(op.text, a, b))
    left = makeInteger(*holds);
  else if (op.is("+") || op.is("-"))
    left = makeDouble(op.is("+") ? a + b : a - b);
  else if (op.is("*") || op.is("/"))
    left = makeDouble(op.is("*") ? a * b : a / b);
  else
    return requireInteger(op, left);
  return success();
}

ParseResult ConstantParser::parseParenthesized(Constant &result) {
  if (!tokens.at(".s64") && !tokens.at(".u64"))
    return failure(parseConditional(result) || tokens.expect(")"));
  Token cast = tokens.take();
  if (tokens.expect(")") || parseUnary(result) || requireInteger(cast, result))
    return failure();
  result.isUnsigned = cast.is(".u64");
  return success();
}

ParseResult ConstantParser::parseUnary(Constant &result) {
  if (tokens.at(Token::Kind::Integer) || tokens.at("WARP_SZ"))
    return parseInteger(tokens, result);
  if (tokens.at(Token::Kind::Float))
    return parseFloat(tokens, result);

  llvm::SaveAndRestore nested(depth, depth + 1);
  if (checkDepth())
    return failure();
  if (tokens.consume("("))
    return parseParenthesized(result);
  if (!llvm::is_contained({"+", "-", "!", "~"}, tokens.peek().text))
    return tokens.expected("a constant");

  Token op = tokens.take();
  if (parseUnary(result))
    return failure();
  if (result.kind == Kind::Single)
    return rejectSingle(tokens, op);
  if ((op.is("!") || op.is("~")) && requireInteger(op, result))
    return failure();
  uint64_t bits = result.bits;
  if (op.is("!"))
    result = makeInteger(!bits);
  else if (op.is("~"))
    result = makeInteger(~bits, /*isUnsigned=*/true);
  else if (op.is("-"))
    result.bits = static_cast<int64_t>(
        result.isInteger() ? -bits : bits ^ (uint64_t(1) << 63));
  return success();
}

ParseResult ConstantParser::parseBinary(unsigned leastPrecedence,
                                        Constant &result) {
  if (parseUnary(result))
    return failure();
  for (unsigned precedence = 0;
       (precedence = getPrecedence(tokens.peek())) >= leastPrecedence;) {
    Token op = tokens.take();
    Constant right;
    if (parseBinary(precedence + 1, right) || apply(op, result, right))
      return failure();
  }
  return success();
}

ParseResult ConstantParser::parseConditional(Constant &result) {
  if (parseBinary(1, result))
    return failure();
  if (!tokens.at("?"))
    return success();
  llvm::SaveAndRestore nested(depth, depth + 1);
  Token op = tokens.take();
  Constant ifTrue, ifFalse;
  if (checkDepth() || parseConditional(ifTrue) || tokens.expect(":") ||
      parseConditional(ifFalse) || requireInteger(op, result) ||
      requireInteger(op, ifTrue) || requireInteger(op, ifFalse))
    return failure();
  // Unlike the manual, ptxas keeps the signedness of the chosen side.
  result = result.bits ? ifTrue : ifFalse;
  return success();
}

ParseResult ptx::parseConstant(TokenStream &tokens, Constant &result) {
  TokenStream::PhraseStart start = tokens.beginPhrase();
  if (ConstantParser(tokens).parseConditional(result))
    return failure();
  tokens.endPhrase(
      start, [&] { return ISA::formatLiteral(result.kind, result.bits); });
  return success();
}

ParseResult ptx::parseIntegerConstant(TokenStream &tokens, int64_t &result) {
  Token first = tokens.peek();
  Constant constant;
  if (parseConstant(tokens, constant))
    return failure();
  if (!constant.isInteger())
    return tokens.error(first.through(tokens.getPrevious()),
                        "expected an integer");
  result = constant.bits;
  return success();
}

ParseResult ptx::parseIntegerLiteral(TokenStream &tokens, uint64_t &result) {
  TokenStream::PhraseStart start = tokens.beginPhrase();
  Constant constant;
  if (parseInteger(tokens, constant))
    return failure();
  result = constant.bits;
  tokens.endPhrase(start, [&] { return std::to_string(result); });
  return success();
}

ParseResult ptx::parseSignedLiteral(TokenStream &tokens, int64_t &result) {
  TokenStream::PhraseStart start = tokens.beginPhrase();
  bool isNegative = tokens.consume("-");
  uint64_t magnitude = 0;
  if (parseIntegerLiteral(tokens, magnitude))
    return failure();
  result = static_cast<int64_t>(isNegative ? -magnitude : magnitude);
  tokens.endPhrase(start, [&] { return std::to_string(result); });
  return success();
}
