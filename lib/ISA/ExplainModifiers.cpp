//===- ExplainModifiers.cpp - Why no form takes a chain -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Slots.h"

#include "ptx/ISA/Match.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ptx::ISA;

using ModifierSet = llvm::SetVector<Modifier>;

static std::string quote(Modifier modifier) {
  return ("'." + getName(modifier) + "'").str();
}

static std::string listModifiers(ArrayRef<Modifier> modifiers) {
  constexpr size_t mostShown = 24;
  SmallVector<std::string> names;
  for (Modifier modifier : modifiers.take_front(mostShown))
    names.push_back(("." + getName(modifier)).str());
  if (modifiers.size() > mostShown)
    names.push_back(std::to_string(modifiers.size() - mostShown) + " more");
  return joinAlternatives(names);
}

namespace {
class Explainer {
public:
  Explainer(const Instruction &instruction, ArrayRef<StringRef> segments)
      : instruction(instruction), segments(segments),
        written(llvm::map_range(segments, lookupModifier)),
        name(("'" + instruction.mnemonic + "'").str()) {}

  Fault explain() const;

private:
  MaybeFault explainUnknown() const;
  MaybeFault explainMissing() const;
  MaybeFault explainOrder() const;
  Fault explainExtra() const;

  bool someFormTakes(ArrayRef<Modifier> modifiers, bool partial) const {
    return llvm::any_of(instruction.forms, [&](const Form &form) {
      return fillSlots(form, modifiers, partial).has_value();
    });
  }
  SmallVector<Modifier> without(unsigned index) const {
    SmallVector<Modifier> rest = written;
    rest.erase(rest.begin() + index);
    return rest;
  }
  ModifierSet getReplacements(unsigned index) const;
  Fault faultAt(unsigned index, const Twine &message) const;
  std::string adviseOn(unsigned index) const;

  const Instruction &instruction;
  ArrayRef<StringRef> segments;
  SmallVector<Modifier> written;
  std::string name;
};
} // namespace

/// What could stand in place of one modifier, given the others.
ModifierSet Explainer::getReplacements(unsigned index) const {
  ModifierSet replacements;
  SmallVector<Modifier> changed = written;
  for (const Form &form : instruction.forms) {
    if (!fillSlots(form, without(index), /*partial=*/true))
      continue;
    for (const Slot &slot : form.slots) {
      for (Modifier member : slot.members) {
        changed[index] = member;
        std::optional<SlotValues> filled = fillSlots(form, changed, false);
        if (filled && !Variant(form, *filled).getBrokenRule())
          replacements.insert(member);
      }
    }
  }

  // Offer a type for a type and a state space for a state space.
  auto getSort = [](Modifier modifier) {
    return std::pair(getDataType(modifier) != DataType::None,
                     getStateSpace(modifier).has_value());
  };
  ModifierSet alike = replacements;
  alike.remove_if([&](Modifier modifier) {
    return getSort(modifier) != getSort(written[index]);
  });
  if (written[index] != Modifier::None && !alike.empty())
    return alike;
  return replacements;
}

Fault Explainer::faultAt(unsigned index, const Twine &message) const {
  Fault fault(message, Fault::Place::Segment, index);
  ModifierSet replacements = getReplacements(index);
  if (!replacements.empty())
    fault.hint = "allowed here: " + listModifiers(replacements.getArrayRef());
  return fault;
}

/// The likely way out for a real modifier that the instruction never takes.
std::string Explainer::adviseOn(unsigned index) const {
  for (const Instruction &other : Instruction::all())
    if (&other != &instruction && other.stem == instruction.stem &&
        llvm::is_contained(llvm::split(other.mnemonic, '.'), segments[index]))
      return ("it belongs to '" + other.mnemonic + "'").str();

  // Moves and logic take a bit size where the kind of number does not matter.
  DataType type = getDataType(written[index]);
  Modifier bits = getModifier(findDataType(TypeKind::Bits, getBitWidth(type)));
  if (bits != Modifier::None && getReplacements(index).contains(bits))
    return "did you mean " + quote(bits) + "?";
  return "";
}

MaybeFault Explainer::explainUnknown() const {
  ModifierSet known;
  for (const Form &form : instruction.forms)
    for (const Slot &slot : form.slots)
      known.insert_range(slot.members);

  for (auto [index, segment] : llvm::enumerate(segments)) {
    if (known.contains(written[index]))
      continue;
    Fault fault = faultAt(index, name + " has no modifier '." + segment + "'");
    if (std::string advice = adviseOn(index); !advice.empty()) {
      fault.message += "; " + advice;
      fault.hint.clear();
    }
    // A real modifier in the wrong place is no slip of the pen.
    if (written[index] == Modifier::None) {
      SmallVector<StringRef> names(
          llvm::map_range(known, [](Modifier m) { return getName(m); }));
      if (std::string meant = suggest(segment, names, "."); !meant.empty()) {
        fault.message += meant;
        fault.hint.clear();
      }
    }
    return fault;
  }
  return std::nullopt;
}

MaybeFault Explainer::explainMissing() const {
  size_t fewest = SIZE_MAX;
  ModifierSet wanted;
  for (const Form &form : instruction.forms) {
    std::optional<SlotValues> values = fillSlots(form, written, true);
    if (!values)
      continue;
    SmallVector<const Slot *> missing = getMissingSlots(form, *values);
    if (missing.size() < fewest) {
      fewest = missing.size();
      wanted.clear();
    }
    if (missing.size() == fewest)
      wanted.insert_range(missing.front()->members);
  }
  if (wanted.empty())
    return std::nullopt;

  std::string spelling = instruction.stem.str();
  for (StringRef segment : segments)
    spelling += ("." + segment).str();
  if (wanted.size() == 1)
    return Fault("'" + spelling + "' needs the modifier " + quote(wanted[0]));
  bool areTypes = llvm::all_of(wanted, [](Modifier modifier) {
    return getDataType(modifier) != DataType::None;
  });
  return Fault("'" + spelling + "' needs " + (areTypes ? "a type" : "one of") +
               ": " + listModifiers(wanted.getArrayRef()));
}

/// Finds a modifier that would do in an earlier place.
MaybeFault Explainer::explainOrder() const {
  for (unsigned index = 1; index < written.size(); ++index) {
    for (unsigned place = index; place-- > 0;) {
      SmallVector<Modifier> moved = without(index);
      moved.insert(moved.begin() + place, written[index]);
      if (someFormTakes(moved, /*partial=*/false))
        return Fault("in " + name + ", " + quote(written[index]) +
                         " must come before " + quote(written[place]),
                     Fault::Place::Segment, index);
    }
  }
  return std::nullopt;
}

Fault Explainer::explainExtra() const {
  auto sharesSlot = [&](Modifier first, Modifier second) {
    return llvm::any_of(instruction.forms, [&](const Form &form) {
      return llvm::any_of(form.slots, [&](const Slot &slot) {
        return llvm::is_contained(slot.members, first) &&
               llvm::is_contained(slot.members, second);
      });
    });
  };
  auto sharesForm = [&](Modifier first, Modifier second) {
    return llvm::any_of(instruction.forms, [&](const Form &form) {
      for (const Slot &one : form.slots)
        for (const Slot &other : form.slots)
          if (&one != &other && llvm::is_contained(one.members, first) &&
              llvm::is_contained(other.members, second))
            return true;
      return false;
    });
  };

  // Blame a modifier without which the rest is valid, or at least could be.
  auto findCulprit = [&]() -> unsigned {
    for (bool partial : {false, true})
      for (unsigned index = written.size(); index-- > 0;)
        if (someFormTakes(without(index), partial))
          return index;
    unsigned index = 0;
    while (someFormTakes(ArrayRef(written).take_front(index + 1), true))
      ++index;
    return index;
  };
  unsigned index = findCulprit();
  Modifier culprit = written[index];

  for (Modifier other : without(index)) {
    if (sharesForm(culprit, other))
      continue;
    if (other == culprit)
      return Fault(quote(culprit) + " is written twice", Fault::Place::Segment,
                   index);
    if (sharesSlot(culprit, other))
      return Fault(name + " takes only one of " + quote(other) + " and " +
                       quote(culprit),
                   Fault::Place::Segment, index);
    return faultAt(index, name + " does not take " + quote(culprit) +
                              " together with " + quote(other));
  }
  return faultAt(index, name + " does not take " + quote(culprit) +
                            " with these other modifiers");
}

Fault Explainer::explain() const {
  if (MaybeFault fault = explainUnknown())
    return *fault;
  if (MaybeFault fault = explainOrder())
    return *fault;
  if (MaybeFault fault = explainMissing())
    return *fault;
  return explainExtra();
}

Fault ptx::ISA::explainModifiers(const Instruction &instruction,
                                 ArrayRef<StringRef> segments) {
  if (instruction.forms.empty())
    return Fault("'" + instruction.mnemonic + "' has no forms");
  return Explainer(instruction, segments).explain();
}
