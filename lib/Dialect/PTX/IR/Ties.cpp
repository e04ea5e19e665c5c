//===- Ties.cpp - Values that share a register ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/Ties.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::Effects;

bool ptx::mayHaveEffect(InstructionOpInterface op, Effects effects) {
  return op && llvm::any_of(op.getMatch().getVariants(),
                            [&](const ISA::Variant &variant) {
                              return variant.hasEffect(effects);
                            });
}

SmallVector<Tie, 2> ptx::getTies(InstructionOpInterface op) {
  SmallVector<Tie, 2> ties;
  SyntaxAttr syntax = op.getSyntaxAttr();
  auto tie = [&](unsigned result, unsigned operand) {
    ties.push_back({op->getOpResult(result), &op->getOpOperand(operand)});
  };
  for (unsigned index : llvm::seq(op.getOldValues().size()))
    tie(index, syntax.getGuardIndex() + 1 + index);

  unsigned next = syntax.getNumResults();
  if (next == op->getNumResults())
    return ties;
  const ISA::Binding &binding = op.getBinding();
  for (auto [term, operand] : llvm::zip(syntax.getTerms(), binding.operands))
    if (term.kind == ISA::Term::Kind::Input && operand->isWritten())
      tie(next++, term.index);
  if (binding.variant->hasEffect(Effects::AwaitsResults |
                                 Effects::FencesRegisters))
    for (unsigned index :
         llvm::seq(syntax.getNumInputs(), syntax.getGuardIndex()))
      tie(next++, index);
  return ties;
}

OpOperand *ptx::getCarryIn(InstructionOpInterface op) {
  SyntaxAttr syntax = op.getSyntaxAttr();
  if (syntax.getNumImplicit() == 0 ||
      !mayHaveEffect(op, Effects::ReadsCarry | Effects::WritesCarry))
    return nullptr;
  return &op->getOpOperand(syntax.getNumInputs());
}

OpResult ptx::getCarryOut(InstructionOpInterface op) {
  if (op->getNumResults() < 2 || !mayHaveEffect(op, Effects::WritesCarry))
    return nullptr;
  return op->getOpResults().back();
}

bool ptx::completesAllResults(InstructionOpInterface wait) {
  SyntaxAttr syntax = wait.getSyntaxAttr();
  return !syntax.isGuarded() &&
         llvm::all_of(syntax.getTerms(),
                      [](const ISA::Term &count) { return count.value == 0; });
}
