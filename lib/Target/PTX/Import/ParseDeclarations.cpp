//===- ParseDeclarations.cpp - Variables and signatures -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Parser.h"

#include "../Syntax/Layout.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::StateSpace;

std::optional<Linkage> Parser::parseLinkage() {
  std::optional<Linkage> linkage;
  if (tokens.at(Token::Kind::DotWord))
    linkage = symbolizeLinkage(tokens.peek().text.drop_front());
  if (linkage)
    tokens.take();
  return linkage;
}

//===----------------------------------------------------------------------===//
// Variables
//===----------------------------------------------------------------------===//

ParseResult Parser::parseElementType(ISA::DataType &type, unsigned &lanes) {
  lanes = tokens.consume(".v2") ? 2 : tokens.consume(".v4") ? 4 : 1;
  type = tokens.at(Token::Kind::DotWord)
             ? ISA::lookupDataType(tokens.peek().text.drop_front())
             : ISA::DataType::None;
  if (type == ISA::DataType::None)
    return tokens.expected("a type such as '.b32'");
  Token word = tokens.take();
  if (ISA::isDeclarable(type))
    return success();
  return tokens.error(word, "'" + word.text +
                                "' is only a type of instructions; declare a "
                                "bit-size type instead");
}

ParseResult Parser::parseShape(SmallVectorImpl<uint64_t> &shape) {
  while (tokens.consume("[")) {
    if (shape.size() == limits::maxArrayDimensions)
      return tokens.error(tokens.getPrevious(),
                          "an array can have at most " +
                              Twine(limits::maxArrayDimensions) +
                              " dimensions");
    TokenStream::PhraseStart start = tokens.beginPhrase();
    uint64_t &size = shape.emplace_back(0);
    if (!tokens.at("]") && parseIntegerLiteral(tokens, size))
      return failure();
    tokens.endPhrase(start, [&] { return size ? std::to_string(size) : ""; });
    if (tokens.expect("]"))
      return failure();
  }
  return success();
}

ParseResult Parser::makeType(const Token &name, const Qualifiers &qualifiers,
                             ISA::DataType dataType, unsigned lanes,
                             ArrayRef<uint64_t> shape, Type &type) {
  if (!qualifiers.space)
    return tokens.error(name, "'" + name.text + "' needs a state space");
  if (qualifiers.space != StateSpace::Register)
    type = VariableType::get(state.context, *qualifiers.space,
                             qualifiers.alignment, dataType, lanes, shape);
  else if (shape.empty())
    type = RegisterType::get(state.context, dataType, lanes);
  else
    return tokens.error(name, "a register cannot be an array; '" + name.text +
                                  "<N>' declares a range of registers");
  return success();
}

ParseResult Parser::parseVariables(
    function_ref<void(const Qualifiers &, const Declarator &)> declare) {
  Qualifiers qualifiers;
  ISA::DataType dataType{};
  unsigned lanes = 1;
  if (qualifiers.parse(tokens) || parseElementType(dataType, lanes))
    return failure();

  while (true) {
    Declarator declarator;
    SmallVector<uint64_t> shape;
    TokenStream::PhraseStart start = tokens.beginPhrase();
    if (parseName("a name", declarator.name))
      return failure();
    if (tokens.consume("<")) {
      if (parseIntegerLiteral(tokens, declarator.count.emplace()) ||
          tokens.expect(">"))
        return failure();
    } else if (parseShape(shape)) {
      return failure();
    }
    if (makeType(declarator.name, qualifiers, dataType, lanes, shape,
                 declarator.type))
      return failure();
    if (!declarator.count && tokens.consume("=") &&
        parseInitializer(declarator, 0, declarator.initializer))
      return failure();

    // Only a range of a function's registers stays a range.
    bool expands = declarator.count &&
                   (qualifiers.space != StateSpace::Register ||
                    isa<ptx::ModuleOp>(builder.getBlock()->getParentOp()));
    uint64_t count = declarator.count.value_or(1);
    if (expands && count == 0)
      return tokens.error(declarator.name,
                          "a range of variables cannot be empty");
    if (expands &&
        (checkRange(tokens, declarator.name, count) || addImpliedNames(count)))
      return failure();
    StringRef stem = declarator.name.text;
    if (expands)
      tokens.endPhrase(start, [] { return ""; });

    bool goesOn = tokens.consume(",");
    bool isComplete = goesOn || succeeded(tokens.expect(";"));
    for (uint64_t index = 0; index < (expands ? count : 1); ++index) {
      Declarator member = declarator;
      if (expands) {
        member.count.reset();
        member.name.text = builder.getStringAttr(stem + Twine(index));
        member.spelledAt = stem;
      }
      size_t numEarlier = tokens.problems.size();
      declare(qualifiers, member);
      // The other members would have the same fault.
      if (tokens.problems.size() > numEarlier)
        break;
    }
    if (!goesOn)
      return success(isComplete);
    tokens.addMark(layout::continuationMark);
  }
}

//===----------------------------------------------------------------------===//
// Signatures
//===----------------------------------------------------------------------===//

ParseResult Parser::parsePointer(PointerAttr &pointer) {
  bool isPointer = tokens.consume(".ptr");
  ISA::Modifier pointee = ISA::Modifier::None;
  if (isPointer && tokens.at(Token::Kind::DotWord) &&
      llvm::is_contained(PointerAttr::pointeeNames,
                         tokens.peek().text.drop_front()))
    pointee = ISA::lookupModifier(tokens.take().text.drop_front());
  uint64_t alignment = 0;
  if (tokens.consume(".align")) {
    if (parseIntegerLiteral(tokens, alignment))
      return failure();
    if (alignment == 0)
      return tokens.error(tokens.getPrevious(), "an alignment cannot be 0");
  }
  if (isPointer || alignment)
    pointer = PointerAttr::get(state.context, isPointer, pointee, alignment);
  return success();
}

ParseResult Parser::parseParameter(bool isResult, Signature &signature,
                                   SmallVectorImpl<Token> &names) {
  if (!Qualifiers::startsAt(tokens.peek()))
    return tokens.expected("'.param' or '.reg'");
  Qualifiers qualifiers;
  Parameter parameter;
  ISA::DataType dataType{};
  unsigned lanes = 1;
  Token name;
  SmallVector<uint64_t> shape;
  if (qualifiers.parse(tokens) || parseElementType(dataType, lanes) ||
      parsePointer(parameter.pointer) ||
      parseName("a parameter's name", name) || parseShape(shape) ||
      makeType(name, qualifiers, dataType, lanes, shape, parameter.type))
    return failure();
  if (qualifiers.managed || !qualifiers.unified.empty())
    return tokens.error(name, "a parameter takes no '.attribute'");
  parameter.name = name.is("_") ? "" : name.text;
  parameter.isResult = isResult;
  signature.parameters.push_back(parameter);
  names.push_back(name);
  return success();
}

ParseResult Parser::parseParameters(bool areResults, Signature &signature,
                                    SmallVectorImpl<Token> &names) {
  // An empty list may be left out.
  if (!tokens.at("(") || tokens.peekSecond().is(")")) {
    TokenStream::PhraseStart start = tokens.beginPhrase();
    if (tokens.consume("("))
      tokens.take();
    tokens.endPhrase(start, [&] { return areResults ? "" : "()"; });
    return success();
  }
  tokens.take();
  do {
    if (parseParameter(areResults, signature, names))
      return failure();
  } while (tokens.consume(","));
  return tokens.expect(")");
}

ParseResult Parser::parseDirectives(Signature &signature) {
  while (tokens.at(Token::Kind::DotWord)) {
    const auto *directive =
        ISA::FunctionDirective::lookup(tokens.peek().text.drop_front());
    // After a device function's header, a `.pragma` is a statement of its own.
    if (directive && directive->endsWithSemicolon && !signature.isKernel)
      break;
    if (!directive) {
      SmallVector<StringRef> names;
      for (const ISA::FunctionDirective &known : ISA::FunctionDirective::all())
        names.push_back(known.name);
      std::string meant =
          ISA::suggest(tokens.peek().text.drop_front(), names, ".");
      if (meant.empty())
        break;
      return tokens.error(tokens.peek(), "unknown directive '" +
                                             tokens.peek().text + "'" + meant);
    }
    tokens.take();
    SmallVector<Attribute> arguments;
    while (directive->maxArguments > 0 &&
           (arguments.empty() || tokens.consume(","))) {
      StringRef text;
      uint64_t number = 0;
      bool isString =
          tokens.at(Token::Kind::String) || !directive->takesIntegers;
      if (isString ? tokens.expectString(text)
                   : parseIntegerLiteral(tokens, number))
        return failure();
      if (isString)
        arguments.push_back(builder.getStringAttr(text));
      else
        arguments.push_back(
            builder.getI64IntegerAttr(static_cast<int64_t>(number)));
    }
    if (directive->endsWithSemicolon && tokens.expect(";"))
      return failure();
    signature.directives.push_back(DirectiveAttr::get(
        state.context, directive->name, builder.getArrayAttr(arguments)));
  }
  return success();
}

ParseResult Parser::parseSignature(Signature &signature, Token &name,
                                   SmallVectorImpl<Token> &parameterNames) {
  if (parseParameters(/*areResults=*/true, signature, parameterNames) ||
      parseName("a name", name))
    return failure();
  signature.name = builder.getStringAttr(name.text);
  return failure(
      parseParameters(/*areResults=*/false, signature, parameterNames) ||
      parseDirectives(signature));
}

ParseResult
Parser::parseFunctionHeader(Signature &signature, Token &name,
                            SmallVectorImpl<Token> &parameterNames) {
  signature.isKernel = tokens.take().is(".entry");
  Token first = tokens.peek();
  Qualifiers attributes;
  if (attributes.parse(tokens))
    return failure();
  if (attributes.space || attributes.alignment || attributes.managed)
    return tokens.error(first,
                        "a function takes only the attribute '.unified'");
  if (!attributes.unified.empty())
    signature.unified = builder.getDenseI64ArrayAttr(attributes.unified);
  if (parseSignature(signature, name, parameterNames))
    return failure();
  for (const Token &parameter : parameterNames)
    if (parameter.is("_") && !signature.isKernel)
      return tokens.error(parameter, "a function's parameters need names");
  return success();
}

ForwardFuncOp Parser::createForward(Location loc, const Signature &signature) {
  return ForwardFuncOp::create(builder, loc, signature.name, signature.isKernel,
                               signature.getFunctionType(),
                               signature.getArgAttrs(), signature.getResAttrs(),
                               signature.getDirectivesAttr(),
                               signature.getLinkageAttr(), signature.unified);
}
