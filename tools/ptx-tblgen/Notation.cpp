//===- Notation.cpp - Reading the notation of forms -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Notation.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/TableGen/Error.h"

using namespace llvm;
using namespace mlir::ptx;
using namespace mlir::ptx::tblgen;

static bool isWordChar(char c) { return isAlnum(c) || c == '_'; }

/// Whether this is the single colon of a modifier such as `.sp::2:4`.
static bool isRatioColon(StringRef text, size_t at) {
  return text[0] == '.' && text[at] == ':' && isDigit(text[at - 1]) &&
         at + 1 < text.size() && isDigit(text[at + 1]);
}

StringRef Cursor::peek() {
  rest = rest.ltrim();
  for (StringRef pair : {"&&", "||", "==", "!=", "<=", ">=", ".."})
    if (rest.starts_with(pair))
      return rest.take_front(2);
  if (rest.empty() || (!isWordChar(rest[0]) && rest[0] != '.'))
    return rest.take_front(1);
  size_t size = 1;
  while (size < rest.size()) {
    if (rest.substr(size).starts_with("::"))
      size += 2;
    else if (isWordChar(rest[size]) || isRatioColon(rest, size))
      ++size;
    else
      break;
  }
  return rest.take_front(size);
}

StringRef Cursor::take() {
  StringRef token = peek();
  if (token.empty())
    fail("unexpected end");
  rest = rest.drop_front(token.size());
  return token;
}

bool Cursor::consume(StringRef token) {
  if (peek() != token)
    return false;
  take();
  return true;
}

void Cursor::expect(StringRef token) {
  if (!consume(token))
    fail("expected '" + token + "'");
}

int64_t Cursor::takeInteger() {
  bool negative = consume("-");
  int64_t value;
  if (take().getAsInteger(0, value))
    fail("expected an integer");
  return negative ? -value : value;
}

void Cursor::fail(const Twine &message) const {
  PrintFatalError(form, message + " before \"" + rest.take_front(20) +
                            "\" in \"" + text + "\"");
}

std::vector<unsigned> tblgen::parseModifierSet(Cursor &cursor,
                                               Vocabulary &vocabulary,
                                               Records &groups) {
  std::vector<unsigned> members;
  do {
    StringRef word = cursor.take();
    if (word.consume_front("."))
      members.push_back(vocabulary.getModifier(word));
    else if (const Record *group = vocabulary.findGroup(word))
      vocabulary.expand(group, members, groups);
    else
      cursor.fail("'" + word + "' is neither a modifier nor a group");
  } while (cursor.consume("|"));
  return members;
}

std::string ExprParser::emit(StringRef op, ArrayRef<std::string> operands,
                             int64_t value, StringRef set) {
  return scope.constants.pointer(
      "Expr", {("Expr::" + op).str(), std::to_string(value), set.str(),
               scope.constants.array("const Expr *", operands)});
}

std::string ExprParser::parseExpression() {
  std::string condition = parseBinary(0);
  if (!cursor.consume("?"))
    return condition;
  std::string ifTrue = parseExpression();
  cursor.expect(":");
  return emit("Select", {condition, ifTrue, parseExpression()});
}

namespace {
struct BinaryOperator {
  StringLiteral token, op;
  unsigned level;
};
} // namespace

static constexpr BinaryOperator binaryOperators[] = {
    {"||", "Or", 0},       {"&&", "And", 1},          {"==", "Equal", 2},
    {"!=", "NotEqual", 2}, {"<", "Less", 3},          {"<=", "LessEqual", 3},
    {">", "Greater", 3},   {">=", "GreaterEqual", 3}, {"+", "Add", 4},
    {"-", "Subtract", 4},  {"*", "Multiply", 5},      {"/", "Divide", 5},
    {"%", "Remainder", 5}};

std::string ExprParser::parseBinary(unsigned level) {
  std::string left = parsePrimary();
  while (true) {
    const auto *found = find_if(binaryOperators, [&](const BinaryOperator &op) {
      return op.level >= level && op.token == cursor.peek();
    });
    if (found == std::end(binaryOperators))
      return left;
    cursor.take();
    if ((found->token == "==" || found->token == "!=") && atModifierSet()) {
      left = emit("In", {left}, 0, parseSet());
      if (found->token == "!=")
        left = emit("Not", {left});
    } else {
      left = emit(found->op, {left, parseBinary(found->level + 1)});
    }
  }
}

bool ExprParser::atModifierSet() {
  return cursor.peek().starts_with(".") ||
         scope.vocabulary.findGroup(cursor.peek());
}

std::string ExprParser::parseSet() {
  Records groups;
  return scope.vocabulary.emitSet(
      parseModifierSet(cursor, scope.vocabulary, groups));
}

std::string ExprParser::parsePrimary() {
  if (cursor.consume("!"))
    return emit("Not", {parsePrimary()});
  if (cursor.consume("(")) {
    std::string inner = parseExpression();
    cursor.expect(")");
    return inner;
  }
  if (cursor.peek() == "-" || (!cursor.atEnd() && isDigit(cursor.peek()[0])))
    return emit("Constant", {}, cursor.takeInteger());

  Cursor ahead = cursor;
  StringRef name = ahead.take();
  auto slot = find(scope.slots, name);
  bool isUnion = ahead.peek() == "|" && atModifierSet();
  if (atModifierSet() && (slot == scope.slots.end() || isUnion))
    return emit("Written", {}, 0, parseSet());

  cursor.take();
  if (cursor.consume("("))
    return parseCall(name);
  if (slot != scope.slots.end())
    return emit("SlotValue", {}, slot - scope.slots.begin());
  if (scope.vocabulary.isTypeOrSpace(name))
    return emit("Constant", {}, scope.vocabulary.getModifier(name));
  StringRef query = StringSwitch<StringRef>(name)
                        .Case("inkernel", "InKernel")
                        .Case("independent", "Independent")
                        .Case("addresssize", "AddressSize")
                        .Default("");
  if (query.empty())
    cursor.fail("unknown name '" + name + "'");
  sawQuery = true;
  return emit(query, {});
}

std::string ExprParser::parseCall(StringRef name) {
  StringRef query = StringSwitch<StringRef>(name)
                        .Case("has", "Has")
                        .Case("isreg", "IsRegister")
                        .Case("isimm", "IsLiteral")
                        .Case("isvar", "IsVariable")
                        .Case("issreg", "IsSpecialRegister")
                        .Case("issink", "IsSink")
                        .Case("negated", "Negated")
                        .Case("braced", "Braced")
                        .Case("value", "Value")
                        .Case("length", "Length")
                        .Case("typeof", "TypeOf")
                        .Case("spaceof", "SpaceOf")
                        .Case("selector", "Selector")
                        .Default("");
  if (!query.empty()) {
    auto operand = find(scope.operands, cursor.take());
    if (operand == scope.operands.end())
      cursor.fail("unknown operand");
    std::vector<std::string> element;
    if (cursor.consume(","))
      element.push_back(emit("Constant", {}, cursor.takeInteger()));
    cursor.expect(")");
    sawQuery = true;
    return emit(query, element, operand - scope.operands.begin());
  }

  auto [op, value] = StringSwitch<std::pair<StringRef, int>>(name)
                         .Case("bits", {"BitWidth", 0})
                         .Case("double", {"Doubled", 0})
                         .Case("bitsize", {"BitSize", 0})
                         .Case("num", {"Number", 0})
                         .Case("m", {"Number", 0})
                         .Case("n", {"Number", 1})
                         .Case("k", {"Number", 2})
                         .Default({"", 0});
  if (op.empty())
    cursor.fail("unknown function '" + name + "'");
  std::string argument = parseExpression();
  cursor.expect(")");
  return emit(op, {argument}, value);
}
