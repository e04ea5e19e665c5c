//===- ModifierReader.cpp - Accounts for every modifier -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Semantics/ModifierReader.h"

using namespace mlir::ptx;
using ISA::Modifier;
using semantics::ModifierReader;

bool ModifierReader::take(StringRef modifier) {
  for (Modifier &written : unread)
    if (ISA::getName(written) == modifier)
      written = Modifier::None;
  return variant.has(modifier);
}

Modifier ModifierReader::takeSlot(StringRef slotName) {
  for (auto [slot, written] : llvm::zip_equal(variant.getForm().slots, unread))
    if (slot.name == slotName)
      written = Modifier::None;
  return variant.get(slotName);
}

unsigned ModifierReader::takeCount(StringRef slotName) {
  return ISA::getNumber(takeSlot(slotName)).value_or(1);
}

void ModifierReader::skip(ArrayRef<StringRef> modifiers) {
  for (StringRef modifier : modifiers)
    take(modifier);
}

Modifier ModifierReader::getUnsupported() const {
  if (refused != Modifier::None)
    return refused;
  for (Modifier written : unread)
    if (written != Modifier::None)
      return written;
  return Modifier::None;
}
