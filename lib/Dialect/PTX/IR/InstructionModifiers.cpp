//===- InstructionModifiers.cpp - Questions about modifiers ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/InstructionOperand.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::Modifier;

/// The op's modifiers in the order of its slots, with None for an empty slot.
/// All forms that take a chain hold the same ones, so the first form will do.
static ArrayRef<Modifier> getSlots(InstructionOpInterface op) {
  ArrayRef<ISA::Variant> variants = op.getMatch().getVariants();
  return variants.empty() ? ArrayRef<Modifier>() : variants.front().getSlots();
}

/// The first modifier of the kind that `classify` knows.
template <typename KindT>
static KindT findKind(InstructionOpInterface op, KindT (*classify)(Modifier)) {
  for (Modifier modifier : getSlots(op))
    if (KindT kind = classify(modifier); kind != KindT())
      return kind;
  return KindT();
}

bool InstructionOpInterface::has(Modifier modifier) {
  if (modifier == Modifier::None)
    return false;
  // Part of a mnemonic, as the `.sync` of `bar.warp.sync`, fills no slot.
  StringRef inStem = getMatch().getInstruction().stem.split('.').second;
  return llvm::is_contained(getSlots(*this), modifier) ||
         llvm::is_contained(llvm::split(inStem, '.'), ISA::getName(modifier));
}

Modifier InstructionOpInterface::getModifier(ISA::SlotName slot) {
  const ISA::Binding *binding = findBinding();
  return binding ? binding->variant->get(slot) : Modifier::None;
}

SmallVector<ISA::DataType, 4> InstructionOpInterface::getDataTypes() {
  SmallVector<ISA::DataType, 4> types(
      llvm::map_range(getSlots(*this), ISA::getDataType));
  llvm::erase(types, ISA::DataType::None);
  return types;
}

ISA::DataType InstructionOpInterface::getDataType(unsigned index) {
  SmallVector<ISA::DataType, 4> types = getDataTypes();
  return index < types.size() ? types[index] : ISA::DataType::None;
}

ISA::RoundingModifier InstructionOpInterface::getRounding() {
  return findKind(*this, ISA::getRoundingModifier);
}

ISA::MemoryScope InstructionOpInterface::getMemoryScope() {
  return findKind(*this, ISA::getMemoryScope);
}

ISA::MemoryOrder InstructionOpInterface::getMemoryOrder() {
  return findKind(*this, ISA::getMemoryOrder);
}

unsigned InstructionOpInterface::getVectorLength() {
  ISA::VectorSize size = findKind(*this, ISA::getVectorSize);
  return ISA::getNumber(ISA::getModifier(size)).value_or(1);
}

std::optional<ISA::StateSpace> InstructionOpInterface::getStateSpace() {
  std::optional<ISA::StateSpace> space = findKind(*this, ISA::getStateSpace);
  return space ? space : getAddress().getStateSpace();
}
