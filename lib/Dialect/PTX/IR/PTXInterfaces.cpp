//===- PTXInterfaces.cpp - What all instructions share --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/PTXInterfaces.h"

using namespace mlir;
using namespace mlir::ptx;

#include "ptx/Dialect/PTX/IR/PTXInterfaces.cpp.inc"

std::string ptx::getOpName(const ISA::Instruction &instruction) {
  // `::` cannot stand in the name of an op.
  auto [name, qualifier] = instruction.mnemonic.split("::");
  return ("ptx." + name + (qualifier.empty() ? "" : ".") + qualifier).str();
}

bool ptx::haveSameFamily(ISA::Opcode first, ISA::Opcode second) {
  return ISA::Instruction::get(first).mnemonic.split('.').first ==
         ISA::Instruction::get(second).mnemonic.split('.').first;
}

Value InstructionOpInterface::getGuard() {
  SyntaxAttr syntax = getSyntaxAttr();
  return syntax.isGuarded() ? (*this)->getOperand(syntax.getGuardIndex())
                            : Value();
}

OperandRange InstructionOpInterface::getImplicitOperands() {
  SyntaxAttr syntax = getSyntaxAttr();
  return (*this)->getOperands().slice(syntax.getNumInputs(),
                                      syntax.getNumImplicit());
}

OperandRange InstructionOpInterface::getOldValues() {
  SyntaxAttr syntax = getSyntaxAttr();
  if ((*this)->hasSuccessors())
    return (*this)->getOperands().take_front(0);
  return (*this)->getOperands().drop_front(syntax.getGuardIndex() +
                                           syntax.isGuarded());
}
