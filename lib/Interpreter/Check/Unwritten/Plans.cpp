//===- Plans.cpp - How taint passes through each instruction --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Unwritten/Tracker.h"

namespace mlir::ptx::interpreter::unwritten {

static Role chooseRole(Opcode opcode, const ISA::Variant &variant) {
  switch (variant.getForm().primitive) {
  case ISA::Primitive::Load:
    return Role::Load;
  case ISA::Primitive::Store:
    return Role::Store;
  case ISA::Primitive::Allocate:
    return Role::Allocate;
  default:
    break;
  }
  switch (opcode) {
  case Opcode::Mma:
  case Opcode::MmaSp:
  case Opcode::MmaSpOrderedMetadata:
  case Opcode::WmmaMma:
  case Opcode::Movmatrix:
    return Role::WarpCompute;
  case Opcode::Shfl:
  case Opcode::ShflSync:
    return Role::Shuffle;
  case Opcode::Vote:
  case Opcode::VoteSync:
  case Opcode::MatchSync:
  case Opcode::ReduxSync:
    return Role::Gather;
  case Opcode::Atom:
  case Opcode::Red:
    return Role::Atomic;
  case Opcode::Ldmatrix:
  case Opcode::WmmaLoad:
    return Role::MatrixLoad;
  case Opcode::Stmatrix:
  case Opcode::WmmaStore:
    return Role::MatrixStore;
  case Opcode::Tcgen05Ld:
    return Role::TensorLoad;
  case Opcode::Tcgen05St:
    return Role::TensorStore;
  case Opcode::CpAsync:
  case Opcode::CpAsyncBulk:
  case Opcode::CpReduceAsyncBulk:
  case Opcode::CpAsyncBulkTensor:
  case Opcode::CpReduceAsyncBulkTensor:
    return Role::Copy;
  case Opcode::StAsync:
  case Opcode::RedAsync:
    return Role::AsyncStore;
  case Opcode::WgmmaMmaAsync:
  case Opcode::WgmmaMmaAsyncSp:
    return Role::Wgmma;
  case Opcode::Tcgen05Mma:
  case Opcode::Tcgen05MmaSp:
  case Opcode::Tcgen05MmaWs:
  case Opcode::Tcgen05MmaWsSp:
  case Opcode::Tcgen05Cp:
    return Role::TensorCore;
  case Opcode::Call:
    return Role::Call;
  case Opcode::Ret:
    return Role::Return;
  // These have operands of which some elements or bits may mean nothing.
  case Opcode::Tex:
  case Opcode::Tld4:
  case Opcode::Suld:
  case Opcode::Sust:
  case Opcode::Sured:
  case Opcode::Spcompress:
  case Opcode::Spdecompress:
  case Opcode::MultimemSt:
  case Opcode::MultimemRed:
  case Opcode::MultimemStAsync:
  case Opcode::MultimemRedAsync:
  case Opcode::ClusterlaunchcontrolQueryCancel:
    return Role::Opaque;
  default:
    return Role::Control;
  }
}

bool steers(Role role, const Instruction &instruction, unsigned index) {
  const Operand &operand = instruction.operands[index];
  if (operand.isWritten)
    return false;
  return operand.isAddress || role == Role::Control || role == Role::Copy ||
         role == Role::TensorCore || role == Role::Allocate ||
         (instruction.members == Behavior::Members::Masked &&
          index + 1 == instruction.operands.size());
}

Plan makePlan(const Program &program, const Instruction &instruction) {
  Plan plan;
  if (instruction.kind == Behavior::Kind::Compute)
    plan.role = Role::Compute;
  else if (const ISA::Variant *variant = getVariant(program, instruction))
    plan.role =
        chooseRole(program.sources[instruction.source].opcode, *variant);
  else if (instruction.kind == Behavior::Kind::Control)
    plan.role = Role::Return;

  for (auto [index, operand] : llvm::enumerate(instruction.operands))
    for (Register reg : operand.registers)
      if (operand.isWritten)
        plan.results.push_back(reg.row);
      else if (plan.role == Role::Compute ||
               steers(plan.role, instruction, index))
        plan.sources.push_back(reg.row);
  return plan;
}

} // namespace mlir::ptx::interpreter::unwritten
