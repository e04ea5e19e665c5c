//===- AsyncSlots.cpp - What passes through waits and fences --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Slots.h"
#include "ptx/Dialect/PTX/IR/InstructionParts.h"
#include "ptx/Dialect/PTX/IR/Ties.h"
#include "llvm/ADT/SparseBitVector.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::to_ssa;
using ISA::Effects;
using ISA::Term;

namespace {
using SlotSet = llvm::SparseBitVector<>;

/// The data flow of one family of asynchronous instructions.
class AsyncFlow {
public:
  AsyncFlow(Region &body, const Slots &slots, ISA::Opcode family,
            PassedSlots &passed)
      : body(body), slots(slots), family(family), passed(passed) {}

  void run() {
    solve(/*isForward=*/true);
    solve(/*isForward=*/false);
  }

private:
  void solve(bool isForward);
  /// `inFlight` has the slots whose value may not have arrived.
  void stepForward(InstructionOpInterface op, const ISA::Binding &binding,
                   SlotSet &inFlight);
  /// `needed` has the slots whose value an instruction of the family will take.
  void stepBackward(InstructionOpInterface op, const ISA::Binding &binding,
                    SlotSet &needed);

  bool does(InstructionOpInterface op, const ISA::Binding &binding,
            Effects effect) const {
    return binding.variant->hasEffect(effect) &&
           haveSameFamily(op.getOpcode(), family);
  }
  void pass(Operation *op, const SlotSet &set) {
    SmallVector<Slot, 0> &list = passed[op];
    list.clear();
    for (Slot slot : set)
      list.push_back(slot);
  }

  Region &body;
  const Slots &slots;
  ISA::Opcode family;
  PassedSlots &passed;
};
} // namespace

void AsyncFlow::stepForward(InstructionOpInterface op,
                            const ISA::Binding &binding, SlotSet &inFlight) {
  if (does(op, binding, Effects::AwaitsResults)) {
    pass(op, inFlight);
    if (completesAllResults(op))
      inFlight.clear();
    return;
  }
  Accesses accesses = slots.getAccesses(op, binding);
  // ptxas sees through a copy, so that it is in flight too.
  Value source = getCopySource(op);
  bool starts = does(op, binding, Effects::AsyncResult) ||
                (source && llvm::any_of(slots.get(source), [&](Slot slot) {
                   return inFlight.test(slot);
                 }));
  for (Slot slot : accesses.writes) {
    if (starts)
      inFlight.set(slot);
    else if (!op.getGuard())
      inFlight.reset(slot);
  }
}

void AsyncFlow::stepBackward(InstructionOpInterface op,
                             const ISA::Binding &binding, SlotSet &needed) {
  if (does(op, binding, Effects::FencesRegisters)) {
    pass(op, needed);
    if (!op.getGuard())
      needed.clear();
    return;
  }
  if (!op.getGuard())
    for (Slot slot : slots.getAccesses(op, binding).writes)
      needed.reset(slot);
  if (!does(op, binding, Effects::AsyncResult))
    return;
  for (auto [term, operand] :
       llvm::zip(op.getSyntaxAttr().getTerms(), binding.operands))
    if (term.kind == Term::Kind::Input &&
        ISA::reads(operand->spec->registerAccess) &&
        operand->spec->shape == ISA::OperandSpec::Shape::Vector)
      for (Slot slot : slots.get(op->getOperand(term.index), term.selector))
        needed.set(slot);
}

void AsyncFlow::solve(bool isForward) {
  DenseMap<Block *, SlotSet> incoming;
  SetVector<Block *> pending;
  for (Block &block : llvm::reverse_conditionally(body, isForward))
    pending.insert(&block);
  while (!pending.empty()) {
    Block *block = pending.pop_back_val();
    SlotSet set = incoming.lookup(block);
    for (Operation &op : llvm::reverse_conditionally(*block, !isForward)) {
      auto instruction = dyn_cast<InstructionOpInterface>(op);
      if (!instruction ||
          (set.empty() && !haveSameFamily(instruction.getOpcode(), family)))
        continue;
      ISA::Binding binding = *instruction.bind();
      if (isForward)
        stepForward(instruction, binding, set);
      else
        stepBackward(instruction, binding, set);
    }
    auto flowInto = [&](Block *next) {
      if ((incoming[next] |= set))
        pending.insert(next);
    };
    if (isForward)
      llvm::for_each(block->getSuccessors(), flowInto);
    else
      llvm::for_each(block->getPredecessors(), flowInto);
  }
}

PassedSlots to_ssa::findPassedSlots(Region &body, const Slots &slots) {
  PassedSlots passed;
  SmallVector<ISA::Opcode, 2> families;
  for (auto op : body.getOps<InstructionOpInterface>()) {
    ISA::Opcode opcode = op.getOpcode();
    if (mayHaveEffect(op, Effects::AsyncResult) &&
        llvm::none_of(families, [&](ISA::Opcode family) {
          return haveSameFamily(family, opcode);
        }))
      families.push_back(opcode);
  }
  for (ISA::Opcode family : families)
    AsyncFlow(body, slots, family, passed).run();
  return passed;
}
