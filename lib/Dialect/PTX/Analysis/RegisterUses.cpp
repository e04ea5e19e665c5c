//===- RegisterUses.cpp - What reads and writes each register -------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/Analysis/RegisterUses.h"

using namespace mlir;
using namespace mlir::ptx;

static void addRead(RegisterAccesses &accesses, Value value) {
  if (auto address = value.getDefiningOp<AddressOp>())
    accesses.reads.insert_range(address->getOperands());
  else
    accesses.reads.insert(value);
}

/// Adds the operands that the instruction's text has, and gives their number.
static unsigned addInputs(RegisterAccesses &accesses, InstructionOpInterface op,
                          const ISA::Binding &binding) {
  SyntaxAttr syntax = op.getSyntaxAttr();
  for (auto [term, operand] : llvm::zip(syntax.getTerms(), binding.operands)) {
    if (term.kind != ISA::Term::Kind::Input)
      continue;
    Value value = op->getOperand(term.index);
    auto type = dyn_cast<RegisterType>(value.getType());
    if (!type || operand->spec->registerAccess != ISA::Access::Write)
      addRead(accesses, value);
    if (!type || !operand->isWritten())
      continue;
    accesses.writes.insert(value);
    bool isLane = type.getLanes() > 1 && term.selector != ISA::Modifier::None;
    if (!isLane && !syntax.isGuarded())
      accesses.overwrites.push_back(value);
  }
  return syntax.getNumInputs();
}

/// The caller reads the return parameters.
static void addReturned(RegisterAccesses &accesses, Operation *op) {
  auto function = dyn_cast<FuncOp>(op->getParentOp());
  if (!function)
    return;
  for (BlockArgument argument : function.getArguments())
    if (isa<RegisterType>(argument.getType()) &&
        function.getArgAttr(argument.getArgNumber(),
                            PTXDialect::ResultAttrHelper::getNameStr()))
      accesses.reads.insert(argument);
}

RegisterAccesses RegisterAccesses::of(Operation *op) {
  RegisterAccesses accesses;
  if (isa<AddressOp, DeclaredHereOp, RegOp, SymbolOp, VarOp>(op))
    return accesses;
  auto instruction = dyn_cast<InstructionOpInterface>(op);
  const ISA::Binding *binding =
      instruction ? instruction.findBinding() : nullptr;
  unsigned numInputs = binding ? addInputs(accesses, instruction, *binding) : 0;
  for (Value operand : op->getOperands().drop_front(numInputs)) {
    addRead(accesses, operand);
    if (isa<UnknownOp>(op) && isa<RegisterType>(operand.getType()))
      accesses.writes.insert(operand);
  }
  accesses.writes.insert_range(op->getResults());
  llvm::append_range(accesses.overwrites, op->getResults());
  if (isa<RetOp, EndOp>(op))
    addReturned(accesses, op);
  return accesses;
}

bool ptx::needsRegister(Value value) {
  Operation *op = value.getDefiningOp();
  if (op &&
      (isa<SymbolOp, UndefOp>(op) || op->hasTrait<OpTrait::ConstantLike>()))
    return false;
  return !isa<VariableType, CalleesType>(value.getType());
}

RegisterUses::RegisterUses(FunctionOpInterface function) {
  function.getFunctionBody().walk<WalkOrder::PreOrder>([&](Operation *op) {
    RegisterAccesses accesses = RegisterAccesses::of(op);
    for (Value value : accesses.reads)
      readers[value].push_back(op);
    for (Value value : accesses.writes)
      writers[value].push_back(op);
  });
}

ArrayRef<Operation *> RegisterUses::getReaders(Value value) const {
  auto found = readers.find(value);
  return found == readers.end() ? ArrayRef<Operation *>() : found->second;
}

ArrayRef<Operation *> RegisterUses::getWriters(Value value) const {
  auto found = writers.find(value);
  return found == writers.end() ? ArrayRef<Operation *>() : found->second;
}
