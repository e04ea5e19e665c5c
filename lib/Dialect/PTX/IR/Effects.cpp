//===- Effects.cpp - The side effects of instructions ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// All state spaces share MLIR's default resource. Passes take two resources to
// be disjoint, but generic addresses and other dialects' ops reach every space.
//
//===----------------------------------------------------------------------===//

#include "Simplify/Optimization.h"
#include "ptx/Dialect/PTX/IR/DeclaredEffects.h"
#include "ptx/Dialect/PTX/IR/MemoryAccess.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::Effects;
using ISA::Term;
using EffectList = SmallVectorImpl<MemoryEffects::EffectInstance>;

bool ptx::hasUsedBytesPragma(Operation *load) {
  // Addresses and markers may stand between the two, but no instruction.
  for (Operation *op = load->getPrevNode();
       op && isa_and_nonnull<PTXDialect>(op->getDialect()) &&
       !isa<InstructionOpInterface>(op);
       op = op->getPrevNode())
    if (auto pragma = dyn_cast<PragmaOp>(op))
      for (StringRef text : pragma.getStrings().getAsValueRange<StringAttr>())
        if (text.contains("used_bytes_mask"))
          return true;
  return false;
}

/// Appends a read, a write or both, each made from `arguments`.
template <typename... Arguments>
static void addAccess(EffectList &effects, ISA::Access access,
                      Arguments... arguments) {
  if (ISA::reads(access))
    effects.emplace_back(MemoryEffects::Read::get(), arguments...);
  if (ISA::writes(access))
    effects.emplace_back(MemoryEffects::Write::get(), arguments...);
}

/// Whether alias analyses may take the value for the place that it points to.
/// A register changes, and upstream does not see that an address captures a
/// memref.
static bool canNameMemory(Value value) {
  if (auto address = value.getDefiningOp<AddressOp>())
    return llvm::none_of(address->getOperandTypes(),
                         llvm::IsaPred<RegisterType, BaseMemRefType>);
  return getValueInfo(value.getType()).isAddress;
}

static void addAddressEffects(InstructionOpInterface op,
                              const ISA::Binding &binding,
                              EffectList &effects) {
  const ISA::Operand *previous = nullptr;
  for (auto [term, operand] :
       llvm::zip(op.getSyntaxAttr().getTerms(), binding.operands)) {
    // All the terms of `a[i]` belong to one operand.
    ISA::Access access = operand->spec->memoryAccess;
    if (std::exchange(previous, operand) == operand ||
        access == ISA::Access::None)
      continue;
    Attribute space =
        StringAttr::get(op.getContext(), ISA::getName(operand->space));
    if (term.kind == Term::Kind::Input &&
        canNameMemory(op->getOperand(term.index)))
      addAccess(effects, access, &op->getOpOperand(term.index), space);
    else
      addAccess(effects, access, space);
  }
}

static void addRegisterEffects(InstructionOpInterface op,
                               const ISA::Binding &binding,
                               EffectList &effects) {
  SideEffects::Resource *registers = RegisterResource::get();
  bool hasHiddenFlag = op->getNumResults() == 0;
  if (hasHiddenFlag && binding.variant->hasEffect(Effects::ReadsCarry))
    addAccess(effects, ISA::Access::Read, registers);
  if (hasHiddenFlag && binding.variant->hasEffect(Effects::WritesCarry))
    addAccess(effects, ISA::Access::Write, registers);

  auto addOperand = [&](unsigned index, ISA::Access access) {
    OpOperand &operand = op->getOpOperand(index);
    if (getValueInfo(operand.get()).kind == ISA::ValueInfo::Kind::Register)
      addAccess(effects, access, &operand, registers);
  };
  SyntaxAttr syntax = op.getSyntaxAttr();
  for (auto [term, operand] : llvm::zip(syntax.getTerms(), binding.operands))
    if (term.kind == Term::Kind::Input)
      addOperand(term.index, operand->spec->registerAccess);
  if (syntax.isGuarded())
    addOperand(syntax.getGuardIndex(), ISA::Access::Read);
}

/// Whether the op must stay as and where it is.
static bool isPinned(InstructionOpInterface op, const ISA::Variant &variant) {
  return variant.hasEffect(Effects::Volatile | Effects::Convergent |
                           Effects::AsyncResult | Effects::EndsThread) ||
         hasDeclaredEffects(op) ||
         ISA::readsVolatileRegister(op.getSyntaxAttr().getTerms()) ||
         (variant.readsMemory() && hasUsedBytesPragma(op));
}

void ptx::detail::getInstructionEffects(Operation *op, EffectList &effects) {
  auto instruction = cast<InstructionOpInterface>(op);
  const ISA::Binding *binding = instruction.findBinding();
  // MLIR has no other way to pin an op than to let it touch all memory.
  bool pinned = !binding || isPinned(instruction, *binding->variant);
  if (pinned || binding->variant->hasEffect(Effects::ReadsMemory))
    addAccess(effects, ISA::Access::Read);
  if (pinned || binding->variant->hasEffect(Effects::WritesMemory))
    addAccess(effects, ISA::Access::Write);
  if (!binding)
    return;
  addAddressEffects(instruction, *binding, effects);
  addRegisterEffects(instruction, *binding, effects);
}

Speculation::Speculatability
ptx::detail::getInstructionSpeculatability(Operation *op) {
  // No arithmetic of PTX traps, not even a division by zero.
  return isMemoryEffectFree(op) ? Speculation::Speculatable
                                : Speculation::NotSpeculatable;
}

std::optional<ISA::StateSpace>
ptx::getAccessedSpace(const MemoryEffects::EffectInstance &effect) {
  auto name = dyn_cast_or_null<StringAttr>(effect.getParameters());
  return name ? ISA::lookupStateSpace(name) : std::nullopt;
}
