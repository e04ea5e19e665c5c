//===- Match.h - Matching modifiers against forms -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_ISA_MATCH_H
#define PTX_ISA_MATCH_H

#include "ptx/ISA/Instruction.h"
#include "llvm/ADT/SmallVector.h"

#include <vector>

namespace mlir::ptx::ISA {

/// An operand of a form, with its expressions worked out for one chain.
struct Operand {
  const OperandSpec *spec = nullptr;
  SmallVector<DataType, 2> types;
  SmallVector<unsigned, 2> lengths;
  StateSpace space = StateSpace::Generic;
  std::vector<Operand> parts;

  /// Whether the instruction writes the registers that stand here.
  bool isWritten() const { return writes(spec->registerAccess); }
};

/// A form with its slots filled.
class Variant {
public:
  /// `slots` has one modifier, or None, for each slot of the form.
  Variant(const Form &form, ArrayRef<Modifier> slots);

  const Form &getForm() const { return *form; }
  ArrayRef<Modifier> getSlots() const { return slots; }
  ArrayRef<Operand> getOperands() const { return operands; }

  /// Whether the modifier, given without its dot, is written.
  bool has(StringRef modifier) const;
  bool has(Modifier modifier) const;
  /// The modifier in the slot of this name; None if there is none.
  Modifier get(StringRef slotName) const;
  Modifier get(SlotName name) const;

  /// Whether it has any of these effects. Ordering counts as Volatile too.
  bool hasEffect(Effects wanted) const { return any(effects & wanted); }
  /// These also count the accesses of address operands.
  bool readsMemory() const { return mayRead; }
  bool writesMemory() const { return mayWrite; }
  /// Whether its results depend on its operands alone, and it does no more.
  bool isPure() const { return !any(effects) && !mayRead && !mayWrite; }

  /// The second source for which the result is the first, if there is one. Only
  /// as many of its low bits count as that source has.
  std::optional<int64_t> getNeutralElement() const;
  /// A value that no result exceeds, if the table states one.
  std::optional<uint64_t> getMaxResult() const;

  /// The first rule that the modifiers break, or null.
  const Rule *getBrokenRule() const { return brokenRule; }
  /// The rules that are still to be checked against operands and platform.
  ArrayRef<const Rule *> getOpenRules() const { return openRules; }

private:
  std::vector<Operand> instantiate(ArrayRef<const OperandSpec *> specs);

  const Form *form;
  SmallVector<Modifier, 8> slots;
  std::vector<Operand> operands;
  SmallVector<const Rule *, 2> openRules;
  const Rule *brokenRule = nullptr;
  Effects effects = Effects::None;
  bool mayRead = false;
  bool mayWrite = false;
};

/// The forms of an instruction that take a chain of modifiers. Making one is
/// slow beside checking operands against it, so keep it for each chain.
class Match {
public:
  Match(const Instruction &instruction, StringRef chain);

  /// A bound on the length of a chain; no form has this many slots.
  static constexpr unsigned maxModifiers = 32;

  const Instruction &getInstruction() const { return *instruction; }
  /// The mnemonic and modifiers as PTX writes them.
  StringRef getSpelling() const { return spelling; }
  /// The spelling that all equal instructions share: modifiers stand in the
  /// order of the form's slots, each by its usual name, and none is ignored.
  StringRef getCanonicalSpelling() const { return canonicalSpelling; }
  /// Empty if, and only if, there is a fault.
  ArrayRef<Variant> getVariants() const { return variants; }
  const MaybeFault &getFault() const { return fault; }

  /// Written modifiers that mean nothing here, but that ptxas lets pass.
  ArrayRef<Modifier> getIgnored() const { return ignored; }

  /// How many segments ptxas reads as one token, with no space between them.
  unsigned getNumJoinedSegments() const;

  /// The index of the modifier among the spelling's segments.
  unsigned getSegmentIndex(Modifier modifier) const;

private:
  const Instruction *instruction;
  std::string spelling, canonicalSpelling;
  std::vector<Variant> variants;
  SmallVector<Modifier, 0> ignored;
  MaybeFault fault;
};

/// The forms that could take `chain` if more modifiers were added, each with
/// the slots that `chain` fills. `chain` is all that follows the stem.
SmallVector<std::pair<const Form *, SmallVector<Modifier, 8>>, 0>
findPartialMatches(const Instruction &instruction, StringRef chain);

} // namespace mlir::ptx::ISA

#endif // PTX_ISA_MATCH_H
