//===- ParseDebug.cpp - Debug directives ----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BodyParser.h"
#include "ModuleParser.h"

#include "../Syntax/Layout.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlir::ptx;

static ParseResult parseIntegerAttr(TokenStream &tokens, Builder &builder,
                                    IntegerAttr &result) {
  uint64_t value = 0;
  if (parseIntegerLiteral(tokens, value))
    return failure();
  result = builder.getI64IntegerAttr(static_cast<int64_t>(value));
  return success();
}

/// A label, or the name of a section, and an optional offset.
static ParseResult parseReference(TokenStream &tokens, Builder &builder,
                                  StringAttr &name, IntegerAttr &offset) {
  if (!isName(tokens.peek()) && !tokens.at(Token::Kind::DotWord))
    return tokens.expected("a label");
  name = builder.getStringAttr(tokens.take().text);
  return failure(tokens.consume("+") &&
                 parseIntegerAttr(tokens, builder, offset));
}

ParseResult ModuleParser::parseFile() {
  tokens.take();
  Token number = tokens.peek();
  IntegerAttr index, timestamp, size;
  StringRef path;
  if (parseIntegerAttr(tokens, builder, index) || tokens.expectString(path) ||
      (tokens.consume(",") && parseIntegerAttr(tokens, builder, timestamp)) ||
      (tokens.consume(",") && parseIntegerAttr(tokens, builder, size)))
    return failure();
  if (auto [entry, isNew] = fileIndices.try_emplace(index.getInt(), number);
      !isNew)
    tokens.reject(number, "another file has the index " + number.text)
        .note(entry->second, "it is here");
  finish(FileOp::create(builder, getLoc(statementStart), index,
                        builder.getStringAttr(path), timestamp, size));
  return success();
}

ParseResult ModuleParser::parseSectionLine(llvm::StringMap<Token> &labels) {
  Location loc = getLoc(statementStart);
  if (isName(tokens.peek())) {
    Token name = tokens.take();
    if (tokens.expect(":"))
      return failure();
    if (auto [entry, isNew] = labels.try_emplace(name.text, name); !isNew)
      reportDuplicate(name, entry->second);
    else
      finish(LabelOp::create(builder, loc, name.text));
    return success();
  }

  unsigned width = llvm::StringSwitch<unsigned>(tokens.peek().text)
                       .Case(".b8", 8)
                       .Case(".b16", 16)
                       .Case(".b32", 32)
                       .Case(".b64", 64)
                       .Default(0);
  if (width == 0)
    return tokens.expected("'.b8', '.b16', '.b32', '.b64' or a label");
  tokens.take();
  if (isName(tokens.peek()) || tokens.at(Token::Kind::DotWord)) {
    StringAttr name, minus;
    IntegerAttr offset;
    if (parseReference(tokens, builder, name, offset))
      return failure();
    if (tokens.consume("-")) {
      Token other;
      if (parseName("a label", other))
        return failure();
      minus = builder.getStringAttr(other.text);
    }
    finish(DataRefOp::create(builder, loc, width, name, offset, minus));
    return success();
  }

  SmallVector<int64_t, 64> values;
  do {
    if (parseSignedLiteral(tokens, values.emplace_back()))
      return failure();
  } while (tokens.consume(","));
  DataOp::Properties data;
  data.width = getInteger(builder.getI32Type(), width);
  data.values = getArray(values);
  finish(create<DataOp>(loc, data));
  return success();
}

ParseResult ModuleParser::parseSection() {
  tokens.take();
  Token name;
  if (tokens.expect(Token::Kind::DotWord, "a name such as '.debug_info'",
                    name) ||
      tokens.expect("{"))
    return failure();
  tokens.takeLineEnd();
  tokens.addMark(layout::partMark);
  std::string header = tokens.getLayout().str();

  auto section =
      SectionOp::create(builder, getKeptLoc(statementStart), name.text);
  OpBuilder::InsertionGuard guard(builder);
  builder.createBlock(&section.getBodyRegion());
  llvm::StringMap<Token> labels;
  parseStatements([&] { return tokens.at("}"); },
                  [&] { return parseSectionLine(labels); });
  tokens.resetLayout(header);
  if (tokens.expect("}"))
    return failure();
  finish(section, name);
  return success();
}

ParseResult ModuleParser::parseIntermediateSource() {
  tokens.take();
  if (tokens.expect("{"))
    return failure();
  SmallVector<Attribute> blocks;
  while (tokens.consume(".code_block")) {
    StringRef language;
    uint64_t file = 0;
    Token source;
    if (tokens.expect("{") || tokens.expect(".ir_name") || tokens.expect(":") ||
        tokens.expectString(language) || tokens.expect(".sourceFileName") ||
        tokens.expect(":") || parseIntegerLiteral(tokens, file) ||
        tokens.expect(Token::Kind::SourceText, "'.source_begin'", source) ||
        tokens.expect("}"))
      return failure();
    StringRef text = source.text.drop_front(strlen(".source_begin"))
                         .drop_back(strlen(".source_end"));
    blocks.push_back(CodeBlockAttr::get(state.context, language, file, text));
  }
  if (tokens.expect("}"))
    return failure();
  finish(IntermediateSourceOp::create(builder, getKeptLoc(statementStart),
                                      builder.getArrayAttr(blocks)),
         statementStart);
  return success();
}

static ParseResult parsePosition(TokenStream &tokens, Builder &builder,
                                 DenseI64ArrayAttr &result) {
  std::array<int64_t, 3> position = {};
  for (int64_t &part : position) {
    uint64_t value = 0;
    if (parseIntegerLiteral(tokens, value))
      return failure();
    if (value > UINT32_MAX)
      return tokens.error(tokens.getPrevious(), "this does not fit in 32 bits");
    part = static_cast<int64_t>(value);
  }
  result = builder.getDenseI64ArrayAttr(position);
  return success();
}

ParseResult BodyParser::parseLoc() {
  bool isIntermediate = tokens.take().is(".loc_intermediate");
  DenseI64ArrayAttr position, inlinedAt;
  StringAttr name;
  IntegerAttr offset;
  if (parsePosition(tokens, builder, position))
    return failure();
  if (isIntermediate) {
    finish(
        LocIntermediateOp::create(builder, getLoc(statementStart), position));
    return success();
  }
  if (tokens.consume(",") &&
      (tokens.expect("function_name") ||
       parseReference(tokens, builder, name, offset) || tokens.expect(",") ||
       tokens.expect("inlined_at") ||
       parsePosition(tokens, builder, inlinedAt)))
    return failure();
  finish(LocOp::create(builder, getLoc(statementStart), position, name, offset,
                       inlinedAt));
  return success();
}
