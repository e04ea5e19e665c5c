//===- AsyncSlots.cpp - What passes through waits and fences --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Slots.h"
#include "ptx/Dialect/PTX/Analysis/AsyncAnalysis.h"
#include "ptx/Dialect/PTX/IR/Ties.h"
#include "llvm/ADT/SparseBitVector.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::to_ssa;
using ISA::Effects;
using ISA::Term;
using SlotSet = llvm::SparseBitVector<>;

static SmallVector<Slot, 0> toList(const SlotSet &set) {
  SmallVector<Slot, 0> list;
  for (Slot slot : set)
    list.push_back(slot);
  return list;
}

static StringRef getFamily(InstructionOpInterface op) {
  return ISA::Instruction::get(op.getOpcode()).asyncFamily;
}

/// Goes back over one instruction. `needed` has the slots whose value an
/// asynchronous instruction of the family will take.
static void stepBackward(InstructionOpInterface op, StringRef family,
                         const Slots &slots, SlotSet &needed,
                         PassedSlots &passed) {
  bool isMember = getFamily(op) == family;
  if (needed.empty() && !isMember)
    return;
  const ISA::Binding &binding = op.getBinding();
  if (isMember && binding.variant->hasEffect(Effects::FencesRegisters)) {
    passed[op] = toList(needed);
    if (!op.getGuard())
      needed.clear();
    return;
  }
  if (!op.getGuard())
    for (Slot slot : slots.getAccesses(op, binding).writes)
      needed.reset(slot);
  if (!isMember || !binding.variant->hasEffect(Effects::AsyncResult))
    return;
  for (auto [term, operand] :
       llvm::zip(op.getSyntaxAttr().getTerms(), binding.operands))
    if (term.kind == Term::Kind::Input &&
        ISA::reads(operand->spec->registerAccess) &&
        operand->spec->shape == ISA::OperandSpec::Shape::Vector)
      for (Slot slot : slots.get(op->getOperand(term.index), term.selector))
        needed.set(slot);
}

static void findFencedSlots(Region &body, StringRef family, const Slots &slots,
                            PassedSlots &passed) {
  DenseMap<Block *, SlotSet> neededAfter;
  SetVector<Block *> pending(llvm::from_range, llvm::make_pointer_range(body));
  while (!pending.empty()) {
    Block *block = pending.pop_back_val();
    SlotSet needed = neededAfter.lookup(block);
    for (Operation &op : llvm::reverse(*block))
      if (auto instruction = dyn_cast<InstructionOpInterface>(op))
        stepBackward(instruction, family, slots, needed, passed);
    for (Block *predecessor : block->getPredecessors())
      if ((neededAfter[predecessor] |= needed))
        pending.insert(predecessor);
  }
}

PassedSlots to_ssa::findPassedSlots(Region &body, const Slots &slots) {
  PassedSlots passed;
  AsyncAnalysis analysis(body.getParentOp());
  for (const auto &[wait, pending] : analysis.getWaits()) {
    SlotSet inFlight;
    for (auto [value, lane] : pending.carriers)
      if (SlotRange lanes = slots.get(value); !lanes.empty())
        inFlight.set(*lanes.begin() + lane);
    passed[wait] = toList(inFlight);
  }

  SetVector<StringRef> fenced;
  for (auto op : body.getOps<InstructionOpInterface>())
    if (mayHaveEffect(op, Effects::FencesRegisters))
      fenced.insert(getFamily(op));
  for (StringRef family : fenced)
    findFencedSlots(body, family, slots, passed);
  return passed;
}
