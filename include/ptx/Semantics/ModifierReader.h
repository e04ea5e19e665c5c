//===- ModifierReader.h - Accounts for every modifier ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_SEMANTICS_MODIFIERREADER_H
#define PTX_SEMANTICS_MODIFIERREADER_H

#include "ptx/ISA/Match.h"

namespace mlir::ptx::semantics {

/// Hands out the modifiers of an instruction and remembers which were asked
/// for, so that a modifier which a decoder does not know is never ignored.
class ModifierReader {
public:
  explicit ModifierReader(const ISA::Variant &variant)
      : variant(variant), unread(variant.getSlots()) {}

  const ISA::Variant &getVariant() const { return variant; }

  /// Whether the modifier, given without its dot, is written.
  bool take(StringRef modifier);
  /// The value that goes with the first of the modifiers that is written.
  template <typename T>
  T takeOneOf(std::initializer_list<std::pair<StringRef, T>> choices,
              T otherwise) {
    for (const auto &[modifier, value] : choices)
      if (take(modifier))
        return value;
    return otherwise;
  }
  /// What fills the slot of this name, which the caller must understand or
  /// refuse. None if the slot is empty or the form has no such slot.
  ISA::Modifier takeSlot(StringRef slotName);
  ISA::DataType takeType(StringRef slotName) {
    return ISA::getDataType(takeSlot(slotName));
  }
  /// The number in the slot's modifier, as 4 for `.v4`; 1 if it is empty.
  unsigned takeCount(StringRef slotName);

  /// Accepts modifiers that make no difference to the caller.
  void skip(ArrayRef<StringRef> modifiers);
  void skipAll() { unread.assign(unread.size(), ISA::Modifier::None); }

  void refuse(ISA::Modifier modifier) { refused = modifier; }
  void refuse(ISA::DataType type) { refuse(ISA::getModifier(type)); }
  /// A modifier that was refused or never taken, or None.
  ISA::Modifier getUnsupported() const;

private:
  const ISA::Variant &variant;
  SmallVector<ISA::Modifier, 8> unread;
  ISA::Modifier refused = ISA::Modifier::None;
};

} // namespace mlir::ptx::semantics

#endif // PTX_SEMANTICS_MODIFIERREADER_H
