//===- Instruction.cpp - Mnemonics and spellings --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/ISA/Instruction.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ptx::ISA;

/// Removes `prefix` and the dot after it, if they are whole segments.
static bool consumeSegments(StringRef &text, StringRef prefix) {
  StringRef rest = text;
  if (!rest.consume_front(prefix) || !(rest.empty() || rest.consume_front(".")))
    return false;
  text = rest;
  return true;
}

/// Whether `chain` has each segment of the mnemonic that follows the stem.
static bool hasMovableSegments(const Instruction &instruction,
                               StringRef chain) {
  StringRef movable = instruction.mnemonic.substr(instruction.stem.size() + 1);
  if (movable.empty())
    return true;
  bool qualified = instruction.pattern.ends_with("::*");
  return llvm::all_of(llvm::split(movable, '.'), [&](StringRef wanted) {
    return llvm::any_of(llvm::split(chain, '.'), [&](StringRef segment) {
      return (qualified ? segment.split("::").first : segment) == wanted;
    });
  });
}

static std::string joinSegments(StringRef first, StringRef second) {
  return (first + (first.empty() || second.empty() ? "" : ".") + second).str();
}

const Instruction *Instruction::lookup(StringRef mnemonic) {
  for (const Instruction &instruction : all())
    if (instruction.mnemonic == mnemonic)
      return &instruction;
  return nullptr;
}

const Instruction *Instruction::resolve(StringRef spelling) {
  const Instruction *best = nullptr;
  for (const Instruction &instruction : all()) {
    StringRef chain = spelling;
    if (consumeSegments(chain, instruction.stem) &&
        hasMovableSegments(instruction, chain) &&
        (!best || instruction.mnemonic.size() > best->mnemonic.size()))
      best = &instruction;
  }
  return best;
}

std::string Instruction::getChain(StringRef spelling) const {
  StringRef written = spelling;
  consumeSegments(written, stem);
  if (stem == mnemonic)
    return written.str();

  auto [before, after] = pattern.split('*');
  StringRef rest = spelling.substr(before.size());
  std::string chain = rest.substr(1).str();
  if (pattern.contains('*')) {
    StringRef first = rest.split('.').first;
    chain = joinSegments(first, rest.substr(first.size() + after.size() + 1));
  }
  return getSpelling(chain) == spelling ? chain : written.str();
}

std::string Instruction::getSpelling(StringRef chain) const {
  if (hasMovableSegments(*this, chain))
    return joinSegments(stem, chain);
  if (!pattern.contains('*') || chain.empty())
    return joinSegments(mnemonic, chain);
  auto [before, after] = pattern.split('*');
  auto [first, rest] = chain.split('.');
  return joinSegments((before + first + after).str(), rest);
}

Fault ptx::ISA::explainUnknownInstruction(StringRef spelling) {
  // Compare as many segments as each mnemonic has, the most first.
  SmallVector<StringRef> segments(llvm::split(spelling, '.'));
  SmallVector<StringRef> similar;
  StringRef name = segments.front();
  for (size_t count = std::min<size_t>(segments.size(), 5);
       count > 0 && similar.empty(); --count) {
    SmallVector<StringRef> mnemonics;
    for (const Instruction &instruction : Instruction::all())
      if (instruction.mnemonic.count('.') + 1 == count)
        mnemonics.push_back(instruction.mnemonic);
    StringRef start =
        spelling.take_front(segments[count - 1].end() - spelling.begin());
    similar = findSimilar(start, mnemonics);
    if (!similar.empty())
      name = start;
  }
  // Failing that, offer the family: `mbarrier` alone is no instruction.
  SmallVector<StringRef> family;
  for (const Instruction &instruction : Instruction::all())
    if (instruction.mnemonic.split('.').first == segments.front())
      family.push_back(instruction.mnemonic);
  SmallVector<StringRef> holding(
      llvm::make_filter_range(family, [&](StringRef mnemonic) {
        return segments.size() > 1 && segments[1].size() > 3 &&
               mnemonic.contains(segments[1]);
      }));
  if (!holding.empty() && name.count('.') < 2) {
    similar = holding;
    name = spelling.take_front(segments[1].end() - spelling.begin());
  } else if (!family.empty() && name == segments.front()) {
    similar = family;
    name = spelling;
  }

  Fault fault("unknown instruction '" + name + "'");
  SmallVector<std::string> quoted;
  for (StringRef mnemonic : similar)
    quoted.push_back(("'" + mnemonic + "'").str());
  if (!quoted.empty())
    fault.message += "; did you mean " + joinAlternatives(quoted) + "?";
  return fault;
}
