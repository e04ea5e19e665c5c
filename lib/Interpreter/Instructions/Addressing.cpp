//===- Addressing.cpp - Address windows, block ranks and the stack --------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "Schedule/Mbarrier.h"

namespace mlir::ptx::interpreter {

static StateSpace takeWindow(ModifierReader &modifiers) {
  return ISA::getStateSpace(modifiers.takeSlot("space"))
      .value_or(StateSpace::Generic);
}

static Behavior decodeConversion(ModifierReader &modifiers) {
  unsigned width = ISA::getBitWidth(modifiers.takeType("t"));
  StateSpace space = takeWindow(modifiers);
  bool leavesGeneric = modifiers.take("to");
  return makeCompute([=](Warp &warp, const Instruction &cvta, LaneMask lanes) {
    Word base = warp.program.addressMap.getWindowBase(space);
    Word mask = lowBits(~Word(0), base && !leavesGeneric ? 32 : width);
    Word offset = leavesGeneric ? -base : base;
    mapLanes(warp, cvta, lanes,
             [=](Word address) { return (address & mask) + offset; });
  });
}

static Behavior decodeSpaceTest(ModifierReader &modifiers) {
  StateSpace space = takeWindow(modifiers);
  return makeCompute([=](Warp &warp, const Instruction &test, LaneMask lanes) {
    const AddressMap &map = warp.program.addressMap;
    mapLanes(warp, test, lanes, [&](Word address) {
      StateSpace found = map.getSpaceOf(address);
      if (found == StateSpace::Shared) {
        Word rank = (address - map.getWindowBase(found)) >> rankShift;
        return space == StateSpace::SharedCluster ||
               (space == found && rank == warp.block.rank);
      }
      // The window of a kernel's parameters lies in that of global memory.
      return found == space ||
             (found == StateSpace::Param && space == StateSpace::Global);
    });
  });
}

/// `mapa` and `getctarank`.
static Behavior decodeRank(bool maps, ModifierReader &modifiers) {
  modifiers.takeType("t");
  StateSpace space = takeWindow(modifiers);
  return makeForEachLane(
      [=](Warp &warp, const Instruction &instruction, unsigned lane) {
        Operand given = instruction.operands[1];
        given.space = space;
        std::optional<Word> address =
            getSharedAddress(warp, lane, given, "the address");
        if (!address)
          return;
        if (!maps)
          return warp.set(instruction.operands[0], lane, *address >> rankShift);
        // A rank outside the cluster is a fault only if the address is used.
        Word rank =
            std::min<Word>(uint32_t(warp.get(instruction.operands[2], lane)),
                           UINT32_MAX >> rankShift);
        Word window =
            space == StateSpace::Generic
                ? warp.program.addressMap.getWindowBase(StateSpace::Shared)
                : 0;
        warp.set(instruction.operands[0], lane,
                 window + (rank << rankShift) + lowBits(*address, rankShift));
      });
}

static void allocateOnStack(Warp &warp, const Instruction &alloca,
                            unsigned lane, unsigned width) {
  const Operand &alignment = alloca.operands[2];
  if (auto address = warp.growStack(
          lane, lowBits(warp.get(alloca.operands[1], lane), width),
          std::max<Word>(alignment.isPresent() ? warp.get(alignment, lane) : 0,
                         8)))
    warp.set(alloca.operands[0], lane, *address);
}

static void restoreStack(Warp &warp, const Instruction &restore,
                         unsigned lane) {
  std::vector<uint8_t> &stack = warp.threads[lane].stack;
  Word size = uint32_t(warp.get(restore.operands[0], lane)) - segmentStart;
  if (size > stack.size())
    return warp.fail(lane, "the stack pointer to restore is not in the stack");
  stack.resize(size);
}

Behavior decodeAddressing(Opcode opcode, ModifierReader &modifiers) {
  switch (opcode) {
  case Opcode::Cvta:
    return decodeConversion(modifiers);
  case Opcode::Isspacep:
    return decodeSpaceTest(modifiers);
  case Opcode::Mapa:
  case Opcode::Getctarank:
    return decodeRank(opcode == Opcode::Mapa, modifiers);
  case Opcode::Alloca:
    return makeForEachLane(
        [width = ISA::getBitWidth(modifiers.takeType("t"))](
            Warp &warp, const Instruction &alloca, unsigned lane) {
          allocateOnStack(warp, alloca, lane, width);
        });
  case Opcode::Stacksave:
    modifiers.takeType("t");
    return makeForEachLane(
        [](Warp &warp, const Instruction &save, unsigned lane) {
          warp.set(save.operands[0], lane,
                   segmentStart + warp.threads[lane].stack.size());
        });
  case Opcode::Stackrestore:
    modifiers.takeType("t");
    return makeForEachLane(restoreStack);
  default:
    return {};
  }
}

} // namespace mlir::ptx::interpreter
