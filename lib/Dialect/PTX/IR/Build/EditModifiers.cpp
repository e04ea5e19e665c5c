//===- EditModifiers.cpp - Changing an instruction's spelling -------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/InstructionEdit.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::Modifier;

namespace {
/// The forms that could take a spelling if more modifiers were added.
struct PartialMatches {
  explicit PartialMatches(ArrayRef<std::string> segments) {
    std::string spelling = llvm::join(segments, ".");
    const ISA::Instruction *instruction = ISA::Instruction::resolve(spelling);
    if (!instruction)
      return;
    chain = StringRef(spelling).substr(instruction->stem.size() + 1).str();
    forms = ISA::findPartialMatches(*instruction, chain);
  }

  /// Whether the modifiers stand in the order of some form's slots.
  bool isInUsualOrder() const {
    return llvm::any_of(forms, [&](const auto &form) {
      Chain usual;
      for (Modifier modifier : form.second)
        usual = usual + modifier;
      return usual.str() == chain;
    });
  }

  std::string chain;
  SmallVector<std::pair<const ISA::Form *, SmallVector<Modifier, 8>>, 0> forms;
};
} // namespace

/// The segment that is the modifier, after `skipped` others like it. Null if
/// there is none.
static std::string *findSegment(MutableArrayRef<std::string> segments,
                                Modifier modifier, size_t skipped = 0) {
  for (std::string &segment : segments.drop_front())
    if (segment == ISA::getName(modifier) && skipped-- == 0)
      return &segment;
  return nullptr;
}

std::string InstructionEdit::getSpelling() const {
  return llvm::join(segments, ".");
}

InstructionEdit &InstructionEdit::respell(const Chain &spelling) {
  segments.clear();
  for (StringRef segment : llvm::split(spelling.str(), '.'))
    segments.push_back(segment.str());
  if (segments.empty())
    segments.emplace_back();
  return *this;
}

InstructionEdit &InstructionEdit::add(Modifier modifier) {
  if (modifier == Modifier::None)
    return *this;
  StringRef name = ISA::getName(modifier);
  if (findSegment(segments, modifier))
    return fail("'" + getSpelling() + "' already has '." + name + "'");

  // If it fits nowhere, it goes last, and the check says why it does not fit.
  size_t best = segments.size();
  for (size_t at = 1; at <= segments.size(); ++at) {
    SmallVector<std::string> candidate = segments;
    candidate.insert(candidate.begin() + at, name.str());
    PartialMatches matches(candidate);
    if (!matches.forms.empty())
      best = at;
    if (matches.isInUsualOrder())
      break;
  }
  segments.insert(segments.begin() + best, name.str());
  return *this;
}

InstructionEdit &InstructionEdit::remove(Modifier modifier) {
  return replace(modifier, Modifier::None);
}

InstructionEdit &InstructionEdit::replace(Modifier from, Modifier to) {
  std::string *segment = findSegment(segments, from);
  if (!segment)
    return fail("'" + getSpelling() + "' has no '." + ISA::getName(from) + "'");
  if (to == Modifier::None)
    segments.erase(segment);
  else
    *segment = ISA::getName(to);
  return *this;
}

InstructionEdit &InstructionEdit::set(ISA::SlotName name, Modifier modifier) {
  bool fits = modifier == Modifier::None;
  for (const auto &[form, values] : PartialMatches(segments).forms) {
    for (auto [at, slot] : llvm::enumerate(form->slots)) {
      if (!slot.name.equals_insensitive(ISA::getName(name)))
        continue;
      fits |= llvm::is_contained(slot.members, modifier);
      if (values[at] == Modifier::None)
        continue;
      // Two slots may hold the same modifier, as those of `cvt.f32.f32` do.
      size_t skipped = llvm::count(ArrayRef(values).take_front(at), values[at]);
      std::string *segment = findSegment(segments, values[at], skipped);
      assert(segment && "a slot holds only a modifier that is written");
      if (modifier == Modifier::None)
        segments.erase(segment);
      else
        *segment = ISA::getName(modifier);
      return *this;
    }
  }
  if (fits)
    return add(modifier);
  return fail("'" + getSpelling() + "' has no slot '" + ISA::getName(name) +
              "' for '." + ISA::getName(modifier) + "'");
}
