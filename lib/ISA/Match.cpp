//===- Match.cpp - Matching modifiers against forms -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/ISA/Match.h"

#include "Expr.h"
#include "Slots.h"
#include "Tables.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ptx::ISA;

Variant::Variant(const Form &form, ArrayRef<Modifier> slots)
    : form(&form), slots(slots) {
  for (const ConditionalEffect &effect : form.effects)
    if (!effect.condition || evaluate(*effect.condition, slots))
      effects |= effect.effect;
  if (hasEffect(Effects::Ordering))
    effects |= Effects::Volatile;
  mayRead = hasEffect(Effects::ReadsMemory | Effects::Ordering);
  mayWrite = hasEffect(Effects::WritesMemory | Effects::Ordering);
  operands = instantiate(form.operands);

  for (const Rule &rule : form.rules) {
    if (rule.readsOperands) {
      openRules.push_back(&rule);
      continue;
    }
    bool holds = evaluate(*rule.condition, slots);
    if (rule.kind != Rule::Kind::Requires && holds)
      openRules.push_back(&rule);
    else if (rule.kind == Rule::Kind::Requires && !holds && !brokenRule)
      brokenRule = &rule;
  }
}

std::optional<int64_t> Variant::getNeutralElement() const {
  if (form->neutralCondition && !evaluate(*form->neutralCondition, slots))
    return std::nullopt;
  return form->neutral;
}

std::optional<uint64_t> Variant::getMaxResult() const {
  if (!form->maxResult)
    return std::nullopt;
  return evaluate(*form->maxResult, slots);
}

std::vector<Operand> Variant::instantiate(ArrayRef<const OperandSpec *> specs) {
  std::vector<Operand> result;
  for (const OperandSpec *spec : specs) {
    if (spec->condition && !evaluate(*spec->condition, slots))
      continue;
    Operand operand;
    operand.spec = spec;
    for (const Expr *type : spec->types) {
      auto modifier = static_cast<Modifier>(evaluate(*type, slots));
      if (spec->shape == OperandSpec::Shape::Address)
        operand.space = getStateSpace(modifier).value_or(StateSpace::Generic);
      else
        operand.types.push_back(getDataType(modifier));
    }
    // A chain that breaks a rule may give a negative length.
    for (const Expr *length : spec->lengths)
      operand.lengths.push_back(std::max<int64_t>(evaluate(*length, slots), 0));
    operand.parts = instantiate(spec->parts);
    mayRead |= reads(spec->memoryAccess);
    mayWrite |= writes(spec->memoryAccess);
    // A pair whose second half this chain lacks is just its first half.
    if (spec->shape == OperandSpec::Shape::Pair && operand.parts.size() == 1)
      result.push_back(std::move(operand.parts.front()));
    else if (spec->shape != OperandSpec::Shape::Pair || !operand.parts.empty())
      result.push_back(std::move(operand));
  }
  return result;
}

bool Variant::has(StringRef modifier) const {
  return llvm::any_of(
      slots, [&](Modifier written) { return getName(written) == modifier; });
}

Modifier Variant::get(StringRef slotName) const {
  for (auto [slot, value] : llvm::zip_equal(form->slots, slots))
    if (slot.name == slotName)
      return value;
  return Modifier::None;
}

bool Variant::has(Modifier modifier) const {
  return modifier != Modifier::None && llvm::is_contained(slots, modifier);
}

Modifier Variant::get(SlotName name) const {
  // One name stands for both `scope` and the slot that is the group `Scope`.
  for (auto [slot, value] : llvm::zip_equal(form->slots, slots))
    if (slot.name.equals_insensitive(getName(name)))
      return value;
  return Modifier::None;
}

static SmallVector<StringRef> splitChain(StringRef chain) {
  SmallVector<StringRef> segments;
  if (!chain.empty())
    chain.split(segments, '.');
  return segments;
}

static bool isIgnored(const Instruction &instruction, Modifier modifier) {
  return llvm::is_contained(ptx::ISA::detail::strayModifiers, modifier) &&
         llvm::none_of(instruction.forms, [&](const Form &form) {
           return llvm::any_of(form.slots, [&](const Slot &slot) {
             return llvm::is_contained(slot.members, modifier);
           });
         });
}

static std::string spellCanonically(const Instruction &instruction,
                                    const Variant &variant) {
  std::string spelling = instruction.stem.str();
  for (Modifier modifier : variant.getSlots()) {
    StringRef name = getName(modifier);
    for (const auto &synonym : ptx::ISA::detail::synonyms)
      if (synonym.opcode == instruction.opcode && synonym.name == name)
        name = synonym.usual;
    if (!name.empty())
      spelling += ("." + name).str();
  }
  return spelling;
}

Match::Match(const Instruction &instruction, StringRef chain)
    : instruction(&instruction), spelling(instruction.getSpelling(chain)) {
  SmallVector<StringRef> segments =
      splitChain(StringRef(spelling).substr(instruction.stem.size() + 1));
  if (segments.size() > maxModifiers) {
    fault.emplace("an instruction has at most " + Twine(maxModifiers) +
                  " modifiers; found " + Twine(segments.size()));
    return;
  }
  const Instruction *owner = Instruction::resolve(spelling);
  if (owner && owner != &instruction) {
    fault.emplace("'" + spelling + "' is the instruction '" + owner->mnemonic +
                  "' with the modifiers \"" + owner->getChain(spelling) + "\"");
    return;
  }

  SmallVector<Modifier> written;
  for (Modifier modifier : llvm::map_range(segments, lookupModifier)) {
    if (isIgnored(instruction, modifier))
      ignored.push_back(modifier);
    else
      written.push_back(modifier);
  }
  for (const Form &form : instruction.forms) {
    std::optional<SlotValues> values = fillSlots(form, written, false);
    if (!values)
      continue;
    Variant variant(form, *values);
    const Rule *broken = variant.getBrokenRule();
    if (!broken) {
      variants.push_back(std::move(variant));
    } else if (!fault) {
      fault.emplace(broken->text);
      SmallVector<Modifier> mentioned;
      collectMentioned(*broken->condition, *values, mentioned);
      if (!mentioned.empty()) {
        fault->place = Fault::Place::Segment;
        fault->index = getSegmentIndex(mentioned.front());
      }
    }
  }

  // A stray modifier may not split what ptxas reads as one token.
  if (!ignored.empty() &&
      getSegmentIndex(ignored.front()) < getNumJoinedSegments())
    variants.clear();

  if (!variants.empty()) {
    fault.reset();
    canonicalSpelling = spellCanonically(instruction, variants.front());
  } else if (!fault) {
    fault = explainModifiers(instruction, segments);
    fault->index += instruction.stem.count('.') + 1;
  }
}

unsigned Match::getNumJoinedSegments() const {
  unsigned count = instruction->stem.count('.') + 1;
  if (variants.empty())
    return count;
  const Variant &variant = variants.front();
  for (auto [slot, value] :
       llvm::zip_equal(variant.getForm().slots, variant.getSlots()))
    count += slot.attached && value != Modifier::None;
  return count;
}

unsigned Match::getSegmentIndex(Modifier modifier) const {
  SmallVector<StringRef> segments = splitChain(spelling);
  return std::find(segments.begin() + instruction->stem.count('.') + 1,
                   segments.end(), getName(modifier)) -
         segments.begin();
}

SmallVector<std::pair<const Form *, SlotValues>, 0>
ptx::ISA::findPartialMatches(const Instruction &instruction, StringRef chain) {
  SmallVector<std::pair<const Form *, SlotValues>, 0> matches;
  SmallVector<Modifier> written(
      llvm::map_range(splitChain(chain), lookupModifier));
  for (const Form &form : instruction.forms)
    if (std::optional<SlotValues> values = fillSlots(form, written, true))
      matches.emplace_back(&form, std::move(*values));
  return matches;
}
