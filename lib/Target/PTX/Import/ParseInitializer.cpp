//===- ParseInitializer.cpp - Initializers of variables -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Parser.h"

using namespace mlir;
using namespace mlir::ptx;

/// Whether `x`, `generic(x)` or `0xff(x)` is next.
static bool atAddress(const TokenStream &tokens) {
  if (!atMask(tokens))
    return isName(tokens.peek());
  // The stream has seen the mask; look past it and its parenthesis.
  Lexer ahead = tokens.getLexer();
  ahead.next();
  return isName(ahead.next());
}

ParseResult Parser::parseInitialAddress(Declarator &declarator,
                                        Attribute &result) {
  uint64_t mask = 0;
  if (atMask(tokens) && (parseMask(tokens, mask) || tokens.expect("(")))
    return failure();
  bool isGeneric = tokens.at("generic") && tokens.peekSecond().is("(");
  if (isGeneric) {
    tokens.take();
    tokens.take();
  }
  Token name;
  if (parseName("the name of a variable", name) ||
      (isGeneric && tokens.expect(")")))
    return failure();
  IntegerAttr offset;
  if (tokens.consume("+")) {
    int64_t value = 0;
    if (parseIntegerConstant(tokens, value))
      return failure();
    offset = builder.getI64IntegerAttr(value);
  }
  if (mask && tokens.expect(")"))
    return failure();
  Attribute symbol = resolveInInitializer(name, declarator);
  if (!symbol)
    return failure();
  result = AddressOfAttr::get(state.context, symbol, isGeneric, offset, mask);
  return success();
}

ParseResult Parser::parseField(Attribute &result) {
  Token name = tokens.take();
  tokens.take();
  Attribute value;
  if (isName(tokens.peek())) {
    value = builder.getStringAttr(tokens.take().text);
  } else {
    int64_t number = 0;
    if (parseIntegerConstant(tokens, number))
      return failure();
    value = builder.getI64IntegerAttr(number);
  }
  result = FieldAttr::get(state.context, name.text, value);
  return success();
}

static Attribute getNumberAttr(Builder &builder, const Constant &number) {
  if (number.isInteger())
    return builder.getI64IntegerAttr(number.bits);
  FloatType type = number.kind == ISA::Term::Kind::Single
                       ? builder.getF32Type()
                       : builder.getF64Type();
  return builder.getFloatAttr(
      type,
      APFloat(type.getFloatSemantics(), APInt(type.getWidth(), number.bits)));
}

ParseResult Parser::parseInitializer(Declarator &declarator, unsigned depth,
                                     Attribute &result) {
  auto parseNumber = [&](Constant &number) {
    if (atMask(tokens))
      requireFeature(ISA::Feature::MaskedInteger, tokens.peek());
    return parseInitialNumber(tokens, number);
  };
  if (isName(tokens.peek()) && tokens.peekSecond().is("="))
    return parseField(result);
  if (atAddress(tokens))
    return parseInitialAddress(declarator, result);
  if (!tokens.consume("{")) {
    Constant number;
    if (parseNumber(number))
      return failure();
    result = getNumberAttr(builder, number);
    return success();
  }
  if (depth == limits::maxInitializerDepth)
    return tokens.error(tokens.getPrevious(),
                        "an initializer can be nested at most " +
                            Twine(limits::maxInitializerDepth) + " deep");

  // Long lists are of integers, which then need no attribute each.
  SmallVector<int64_t> integers;
  SmallVector<Attribute> elements;
  for (bool more = !tokens.at("}"); more; more = tokens.consume(",")) {
    Attribute element;
    if (tokens.at("{") || atAddress(tokens)) {
      if (parseInitializer(declarator, depth + 1, element))
        return failure();
    } else {
      Constant number;
      if (parseNumber(number))
        return failure();
      if (number.isInteger() && elements.empty()) {
        integers.push_back(number.bits);
        continue;
      }
      element = getNumberAttr(builder, number);
    }
    for (int64_t integer : std::exchange(integers, {}))
      elements.push_back(builder.getI64IntegerAttr(integer));
    elements.push_back(element);
  }
  if (integers.empty())
    result = builder.getArrayAttr(elements);
  else
    result = builder.getDenseI64ArrayAttr(integers);
  return tokens.expect("}");
}
