//===- Multimem.cpp - Accesses to all copies of a location ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// There is one device, so any global address stands for one copy, and these are
// plain loads, stores and reductions.
//
//===----------------------------------------------------------------------===//

#include "Instructions/Bulk/Bulk.h"
#include "Instructions/Bulk/Transfer.h"

namespace mlir::ptx::interpreter {

/// Makes an access fault unless its address is in global memory.
static Behavior restrictToGlobal(Behavior access, unsigned addressOperand) {
  access.action = [addressOperand, action = std::move(access.action)](
                      Warp &warp, const Instruction &instruction,
                      LaneMask lanes) {
    forEachLane(lanes, [&](unsigned lane) {
      checkGlobal(warp, lane, instruction.operands[addressOperand]);
    });
    if (!warp.hasFaulted())
      action(warp, instruction, lanes);
  };
  return access;
}

Behavior decodeMultimem(Opcode opcode, ModifierReader &modifiers) {
  switch (opcode) {
  case Opcode::MultimemLdReduce:
    modifiers.skip(
        {"add", "min", "max", "and", "or", "xor", "acc::f32", "acc::f16"});
    return restrictToGlobal(decodeLoadOrStore(Opcode::Ld, modifiers), 1);
  case Opcode::MultimemSt:
    return restrictToGlobal(decodeLoadOrStore(Opcode::St, modifiers), 0);
  case Opcode::MultimemRed:
    return restrictToGlobal(decodeAtomic(Opcode::Red, modifiers), 0);
  default:
    return {};
  }
}

} // namespace mlir::ptx::interpreter
