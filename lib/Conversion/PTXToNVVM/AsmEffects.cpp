//===- AsmEffects.cpp - What assembly must declare ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Conversion/PTXToNVVM/AsmEffects.h"

#include "ptx/Dialect/PTX/IR/Convergence.h"
#include "ptx/Dialect/PTX/IR/DeclaredEffects.h"
#include "llvm/IR/InstrTypes.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::Effects;

AsmEffects AsmEffects::of(InstructionOpInterface op,
                          const ISA::Variant &variant) {
  AsmEffects effects;
  effects.readsMemory = variant.readsMemory() || clobbersMemory(op);
  effects.writesMemory = variant.writesMemory() || clobbersMemory(op);
  effects.isConvergent = variant.hasEffect(Effects::Convergent);
  effects.isVolatile =
      variant.hasEffect(Effects::Volatile | Effects::EndsThread) ||
      ISA::readsVolatileRegister(op.getSyntaxAttr().getTerms()) ||
      hasDeclaredEffects(op);
  return effects;
}

AsmEffects &AsmEffects::operator|=(const AsmEffects &other) {
  readsMemory |= other.readsMemory;
  writesMemory |= other.writesMemory;
  isVolatile |= other.isVolatile;
  isConvergent |= other.isConvergent;
  writesEarly |= other.writesEarly;
  return *this;
}

StringRef AsmEffects::describeMemory() const {
  if (writesMemory || (readsMemory && isPinned()))
    return "";
  return readsMemory ? "read" : isPinned() ? "inaccessible" : "none";
}

void ptx::markConvergent(Operation *statement) {
  statement->setDiscardableAttr(PTXDialect::ConvergentAttrHelper::getNameStr(),
                                UnitAttr::get(statement->getContext()));
  ensureIdentity(statement);
}

void ptx::setMemoryEffects(llvm::CallBase &call, StringRef memory) {
  call.setDoesNotThrow();
  if (memory == "inaccessible")
    return call.setOnlyAccessesInaccessibleMemory();
  // With this, LLVM may drop the statement if its results are unused.
  call.addFnAttr(llvm::Attribute::WillReturn);
  if (memory == "read")
    call.setOnlyReadsMemory();
  else
    call.setDoesNotAccessMemory();
}
