//===- Phrases.cpp - Runs of tokens with several spellings ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Phrases.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::StateSpace;

//===----------------------------------------------------------------------===//
// Qualifiers
//===----------------------------------------------------------------------===//

static std::optional<StateSpace> getDeclaredSpace(const Token &token) {
  if (!llvm::is_contained(
          {".reg", ".global", ".shared", ".const", ".local", ".param", ".tex"},
          token.text))
    return std::nullopt;
  return ISA::lookupStateSpace(token.text.drop_front());
}

bool Qualifiers::startsAt(const Token &token) {
  return getDeclaredSpace(token) || token.is(".align") ||
         token.is(".attribute");
}

static ParseResult parseAttributes(TokenStream &tokens, Qualifiers &result) {
  if (tokens.expect("("))
    return failure();
  do {
    if (tokens.consume(".managed")) {
      result.managed = true;
      continue;
    }
    if (!tokens.consume(".unified"))
      return tokens.expected("'.managed' or '.unified'");
    uint64_t high = 0, low = 0;
    if (tokens.expect("(") || parseIntegerLiteral(tokens, high) ||
        tokens.expect(",") || parseIntegerLiteral(tokens, low) ||
        tokens.expect(")"))
      return failure();
    result.unified = {static_cast<int64_t>(high), static_cast<int64_t>(low)};
  } while (tokens.consume(","));
  return tokens.expect(")");
}

ParseResult Qualifiers::parse(TokenStream &tokens) {
  TokenStream::PhraseStart start = tokens.beginPhrase();
  while (startsAt(tokens.peek())) {
    Token word = tokens.take();
    if (word.is(".attribute")) {
      if (parseAttributes(tokens, *this))
        return failure();
    } else if (word.is(".align")) {
      uint64_t stated = 0;
      if (parseIntegerLiteral(tokens, stated))
        return failure();
      if (!llvm::isPowerOf2_64(stated))
        return tokens.error(tokens.getPrevious(),
                            "an alignment must be a power of two; found " +
                                Twine(stated));
      alignment = std::max(alignment, stated);
    } else if (space) {
      return tokens.error(word, "a declaration has only one state space");
    } else {
      space = getDeclaredSpace(word);
      if (word.is(".const") && tokens.consume("[") &&
          (parseIntegerLiteral(tokens, bank.emplace()) || tokens.expect("]")))
        return failure();
    }
  }
  // A register has no address to align.
  if (space == StateSpace::Register)
    alignment = 0;
  tokens.endPhrase(start, [&] { return str(); });
  return success();
}

std::string Qualifiers::str() const {
  SmallVector<std::string> words, attributes;
  if (space)
    words.push_back(("." + ISA::getName(*space)).str() +
                    (bank ? "[" + std::to_string(*bank) + "]" : ""));
  if (managed)
    attributes.push_back(".managed");
  if (unified.size() == 2)
    attributes.push_back(".unified(" + llvm::utostr(unified[0]) + ", " +
                         llvm::utostr(unified[1]) + ")");
  if (!attributes.empty())
    words.push_back(".attribute(" + llvm::join(attributes, ", ") + ")");
  if (alignment)
    words.push_back(".align " + std::to_string(alignment));
  return llvm::join(words, " ");
}

//===----------------------------------------------------------------------===//
// TargetList
//===----------------------------------------------------------------------===//

ParseResult TargetList::parse(TokenStream &tokens) {
  TokenStream::PhraseStart start = tokens.beginPhrase();
  if (tokens.expect(".target"))
    return failure();
  do {
    Token word;
    if (tokens.expect(Token::Kind::Identifier, "a target such as 'sm_80'",
                      word))
      return failure();
    if (!ISA::lookupTargetOption(word.text)) {
      // Keep an unknown architecture, so that a later one cannot hide it.
      if (architecture.text.empty() || ISA::Target::lookup(architecture.text))
        architecture = word;
    } else if (architecture.text.empty()) {
      return tokens.error(word, "the architecture must come first");
    } else if (!llvm::is_contained(options, word.text)) {
      options.push_back(word.text);
    }
  } while (tokens.consume(",") || tokens.consume(".target"));
  tokens.endPhrase(start, [&] { return str(); });
  return success();
}

std::string TargetList::getArchitecture() const {
  const ISA::Target *target = ISA::Target::lookup(architecture.text);
  return target ? target->name.str() : architecture.text.str();
}

std::string TargetList::str() const {
  std::string text = ".target " + getArchitecture();
  for (StringRef option : options)
    text += (", " + option).str();
  return text;
}

//===----------------------------------------------------------------------===//
// LabelList
//===----------------------------------------------------------------------===//

ParseResult ptx::checkRange(TokenStream &tokens, const Token &stem,
                            uint64_t count) {
  if (count > limits::maxRangeMembers)
    return tokens.error(stem,
                        "ranges of variables or labels can have at most " +
                            Twine(limits::maxRangeMembers) + " members");
  if (stem.text.size() > limits::maxRangeStemLength)
    return tokens.error(stem, "the name of such a range can have at most " +
                                  Twine(limits::maxRangeStemLength) +
                                  " characters");
  return success();
}

ParseResult LabelList::parse(TokenStream &tokens) {
  TokenStream::PhraseStart start = tokens.beginPhrase();
  do {
    Token name;
    if (tokens.expect(Token::Kind::Identifier, "a label", name))
      return failure();
    if (!tokens.consume("<")) {
      labels.emplace_back(name.text, name);
      continue;
    }
    uint64_t count = 0;
    if (parseIntegerLiteral(tokens, count) || tokens.expect(">"))
      return failure();
    numImplied = llvm::SaturatingAdd(numImplied, count);
    if (checkRange(tokens, name, numImplied))
      return failure();
    for (uint64_t index = 0; index < count; ++index)
      labels.emplace_back((name.text + Twine(index)).str(), name);
  } while (tokens.consume(","));
  tokens.endPhrase(start, [&] { return str(); });
  return success();
}

std::string LabelList::str() const {
  return llvm::join(llvm::make_first_range(labels), ", ");
}

//===----------------------------------------------------------------------===//
// Masks
//===----------------------------------------------------------------------===//

bool ptx::atMask(const TokenStream &tokens) {
  return tokens.at(Token::Kind::Integer) && tokens.peekSecond().is("(");
}

std::string ptx::formatMask(uint64_t mask) {
  return "0x" + llvm::utohexstr(mask);
}

ParseResult ptx::parseMask(TokenStream &tokens, uint64_t &mask) {
  TokenStream::PhraseStart start = tokens.beginPhrase();
  if (parseIntegerLiteral(tokens, mask))
    return failure();
  if (!ISA::isByteMask(mask))
    return tokens.error(start.first,
                        "a mask must pick one byte, as 0xff00 does");
  tokens.endPhrase(start, [&] { return formatMask(mask); });
  return success();
}

ParseResult ptx::parseInitialNumber(TokenStream &tokens, Constant &result) {
  if (!atMask(tokens))
    return parseConstant(tokens, result);
  TokenStream::PhraseStart start = tokens.beginPhrase();
  uint64_t mask = 0;
  int64_t whole = 0;
  if (parseMask(tokens, mask) || tokens.expect("(") ||
      parseIntegerConstant(tokens, whole) || tokens.expect(")"))
    return failure();
  result = Constant();
  result.bits = static_cast<int64_t>((whole & mask) >> llvm::countr_zero(mask));
  tokens.endPhrase(start, [&] { return std::to_string(result.bits); });
  return success();
}
