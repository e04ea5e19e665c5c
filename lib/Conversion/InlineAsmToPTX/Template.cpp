//===- Template.cpp - Putting operands into the text ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Operands.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::inline_asm;

/// The length of the `$...` that `text` starts with.
static size_t getEscapeLength(StringRef text) {
  StringRef rest = text.drop_front();
  if (rest.starts_with("{"))
    return std::min(text.find('}'), text.size() - 1) + 1;
  size_t digits = rest.take_while(llvm::isDigit).size();
  return std::min(1 + std::max<size_t>(digits, 1), text.size());
}

void Expansion::append(StringRef piece, TextRange source) {
  text += piece;
  sources.resize(text.size(), source);
}

LogicalResult Expansion::appendEscape(StringRef source, TextRange place,
                                      const Operands &operands, int64_t guess,
                                      Findings &findings) {
  StringRef escape = place.in(source), inner = escape.drop_front();
  auto fail = [&](const Twine &message, const Twine &hint) {
    findings.push_back({AsmFinding::Kind::Operand,
                        ("'" + escape + "' " + message).str(), hint.str(),
                        place});
    return failure();
  };
  if (inner == "$") {
    // `$$0` must not become `$0`, which is our name for an operand.
    StringRef rest = source.substr(place.getEnd());
    append(!rest.empty() && llvm::isDigit(rest.front()) ? "$_" : "$", place);
    return success();
  }
  if (inner == "{:uid}")
    uniqueIds.push_back({text.size(), 1});
  if (inner == "{:uid}" || inner == "{:comment}" || inner == "{:private}") {
    append(inner == "{:uid}"       ? "0"
           : inner == "{:comment}" ? "//"
                                   : "$L__",
           place);
    return success();
  }

  if (inner.ends_with("}") && inner.consume_front("{"))
    inner = inner.drop_back();
  auto [digits, modifier] = inner.split(':');
  unsigned number = 0;
  if (digits.getAsInteger(10, number))
    return fail("is no operand, and LLVM aborts on it",
                "write '$$' for a dollar sign. MLIR 22 makes '$' of each '%' "
                "in 'nvvm.inline_ptx'; use 'llvm.inline_asm' for such a text");
  if (number >= operands.all.size())
    return fail("is out of range: the number of operands is " +
                    Twine(operands.all.size()),
                "operands count from '$0', and outputs come first");
  const Operand &operand = operands.all[number];
  bool isImmediate = operand.kind == Operand::Kind::Immediate;
  if (!llvm::is_contained({"", "r"}, modifier) &&
      !(isImmediate && llvm::is_contained({"c", "n"}, modifier)))
    return fail("has a modifier that does not apply to it", "leave it out");
  if (!isImmediate) {
    append(getOperandName(operand.isOutput ? number
                                           : operand.tie.value_or(number)),
           place);
    return success();
  }

  APInt value =
      operand.value.constant.value_or(APInt(64, guess)).sextOrTrunc(64);
  std::string literal = llvm::toString(modifier == "n" ? -value : value, 10,
                                       /*Signed=*/true);
  if (!operand.value.constant)
    guesses.push_back({text.size(), literal.size()});
  append(literal, place);
  return success();
}

std::optional<Expansion> Expansion::get(StringRef source,
                                        const Operands &operands, int64_t guess,
                                        Findings &findings) {
  Expansion expansion;
  // Of the dialects in `$(a$|b$)`, NVPTX takes the first.
  bool isOtherDialect = false;
  for (TextRange place; place.getEnd() < source.size();) {
    StringRef rest = source.substr(place.getEnd());
    place = {place.getEnd(), rest.front() == '$' ? getEscapeLength(rest) : 1};
    StringRef piece = place.in(source);
    if (llvm::is_contained({"$(", "$|", "$)"}, piece))
      isOtherDialect = piece == "$|";
    else if (isOtherDialect)
      continue;
    else if (rest.front() != '$')
      expansion.append(piece, place);
    else if (failed(expansion.appendEscape(source, place, operands, guess,
                                           findings)))
      return std::nullopt;
  }
  return expansion;
}

TextRange Expansion::getSource(TextRange range) const {
  if (range.offset >= sources.size())
    return {sources.empty() ? 0 : sources.back().getEnd(), 0};
  size_t start = sources[range.offset].offset;
  size_t end = std::min(range.getEnd(), sources.size());
  return {start, range.length == 0 ? 0 : sources[end - 1].getEnd() - start};
}

static bool overlapsAny(TextRange range, ArrayRef<TextRange> others) {
  return llvm::any_of(others, [&](TextRange other) {
    return other.offset < range.getEnd() && range.offset < other.getEnd();
  });
}

bool Expansion::overlapsGuess(TextRange range) const {
  return overlapsAny(range, guesses);
}

bool Expansion::isUnique(TextRange range) const {
  return overlapsAny(range, uniqueIds);
}
