//===- Mbarriers.cpp - The instructions on mbarriers ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "Schedule/Mbarrier.h"

namespace mlir::ptx::interpreter {

/// Calls `function(warp, instruction, lane, address)` for each lane, with the
/// address of its mbarrier.
template <typename Function>
static Behavior makeForEachMbarrier(ModifierReader &modifiers,
                                    Function function) {
  unsigned operand = *findOperand(modifiers.getVariant(), "addr");
  return makeForEachLane(
      [=](Warp &warp, const Instruction &instruction, unsigned lane) {
        if (std::optional<Word> address =
                getSharedAddress(warp, lane, instruction.operands[operand]))
          function(warp, instruction, lane, *address);
      });
}

/// An update with the instruction's order and scope, which counts nothing yet.
static MbarrierUpdate takeUpdate(ModifierReader &modifiers, MemoryOrder order) {
  MemoryAccess access;
  access.order = order;
  access.scope = MemoryScope::Cta;
  access = takeAccess(modifiers, access);
  return {0, 0, 0, 0, access.order, access.scope};
}

/// Updates the mbarrier, or its like in each block that a multicast names.
static std::optional<Mbarrier> updateAll(Warp &warp, unsigned lane,
                                         Word address,
                                         const MbarrierUpdate &update,
                                         const Operand *blockMask) {
  if (!blockMask)
    return updateMbarrier(warp, lane, address, update);
  forEachLane(warp.get(*blockMask, lane), [&](Word rank) {
    updateMbarrier(warp, lane, rank << rankShift | lowBits(address, rankShift),
                   update);
  });
  return std::nullopt;
}

static Behavior decodeArrival(Opcode opcode, ModifierReader &modifiers) {
  bool drops = opcode == Opcode::MbarrierArriveDrop;
  bool expects = modifiers.take("expect_tx");
  bool mustNotComplete = modifiers.take("noComplete");
  bool multicasts = modifiers.take("multicast::cluster::32b");
  MbarrierUpdate base = takeUpdate(modifiers, MemoryOrder::Release);
  return makeForEachMbarrier(
      modifiers,
      [=](Warp &warp, const Instruction &arrive, unsigned lane, Word address) {
        const Operand &given = arrive.operands[2];
        int64_t count = given.isPresent() ? uint32_t(warp.get(given, lane)) : 1;
        MbarrierUpdate update = base;
        update.expectedBytes = expects ? count : 0;
        update.arrivals = expects ? 1 : count;
        update.drops = drops ? update.arrivals : 0;
        std::optional<Mbarrier> before =
            updateAll(warp, lane, address, update,
                      multicasts ? &arrive.operands.back() : nullptr);
        if (!before)
          return;
        warp.set(arrive.operands[0], lane, before->pack());
        if (mustNotComplete && before->pending == count &&
            before->transactions == 0)
          warp.fail(lane, "an arrival with '.noComplete' completes the phase");
      });
}

static Behavior decodeTransactions(bool expects, ModifierReader &modifiers) {
  bool multicasts = modifiers.take("multicast::cluster::32b");
  MbarrierUpdate base = takeUpdate(modifiers, MemoryOrder::Relaxed);
  return makeForEachMbarrier(modifiers, [=](Warp &warp, const Instruction &tx,
                                            unsigned lane, Word address) {
    MbarrierUpdate update = base;
    (expects ? update.expectedBytes : update.completedBytes) =
        uint32_t(warp.get(tx.operands[1], lane));
    updateAll(warp, lane, address, update,
              multicasts ? &tx.operands.back() : nullptr);
  });
}

/// Gives the results of a wait. The value of a report is always zero.
static void answerWait(Warp &warp, ArrayRef<Operand> results, LaneMask lanes,
                       Word address, bool passes) {
  warp.registers.fill(results[0].registers[0], passes, lanes);
  if (results.size() > 1 && !results[1].registers[0].isSink()) {
    std::optional<Mbarrier> barrier =
        readMbarrier(warp, getFirstLane(lanes), address);
    warp.registers.fill(results[1].registers[0],
                        passes && barrier && barrier->hadReport, lanes);
  }
  if (results.size() > 2)
    warp.registers.fill(results[2].registers[0], 0, lanes);
}

static Behavior decodeWait(ModifierReader &modifiers) {
  bool byParity = modifiers.take("parity");
  bool isConditional = modifiers.take("phase_type::conditional");
  modifiers.take("phase_type::primary");
  MbarrierUpdate order = takeUpdate(modifiers, MemoryOrder::Acquire);
  unsigned numResults = *findOperand(modifiers.getVariant(), "addr");
  return makeEffect([=](Warp &warp, const Instruction &wait, LaneMask lanes) {
    const Operand &address = wait.operands[numResults];
    Words addresses = warp.getAddresses(address);
    Words given =
        warp.registers.read(wait.operands[numResults + 1].registers[0]);
    // The lanes that ask the same question get one answer.
    while (lanes != 0) {
      unsigned first = getFirstLane(lanes);
      LaneMask same = 0;
      for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
        same |= ((addresses[lane] ^ addresses[first]) |
                 (given[lane] ^ given[first])) == 0
                    ? getLaneBit(lane)
                    : 0;
      same &= lanes;
      lanes &= ~same;

      std::optional<Word> shared = getSharedAddress(warp, first, address);
      if (!shared)
        return;
      if (*shared >> rankShift != warp.block.rank)
        return warp.fail(first, "a thread can wait only on an mbarrier of its "
                                "own block");
      bool parity =
          byParity ? given[first] & 1 : Mbarrier::unpack(given[first]).phase;
      answerWait(warp, ArrayRef(wait.operands).take_front(numResults), same,
                 *shared,
                 testMbarrier(warp, same, *shared, parity, order.order,
                              order.scope, isConditional));
    }
  });
}

static Behavior decodeByOpcode(Opcode opcode, ModifierReader &modifiers) {
  switch (opcode) {
  case Opcode::MbarrierInit:
    return makeForEachMbarrier(
        modifiers,
        [isLayoutV1 = modifiers.take("layout::v1")](
            Warp &warp, const Instruction &init, unsigned lane, Word address) {
          initializeMbarrier(warp, lane, address,
                             uint32_t(warp.get(init.operands[1], lane)),
                             isLayoutV1);
        });
  case Opcode::MbarrierCheckLayout:
    return makeForEachMbarrier(modifiers, [isLayoutV1 =
                                               modifiers.take("layout::v1")](
                                              Warp &warp,
                                              const Instruction &check,
                                              unsigned lane, Word address) {
      if (std::optional<Mbarrier> barrier = readMbarrier(warp, lane, address))
        warp.set(check.operands[0], lane, barrier->isLayoutV1 == isLayoutV1);
    });
  case Opcode::MbarrierInval:
    return makeForEachMbarrier(modifiers, [](Warp &warp, const Instruction &,
                                             unsigned lane, Word address) {
      invalidateMbarrier(warp, lane, address);
    });
  case Opcode::MbarrierExpectTx:
  case Opcode::MbarrierCompleteTx:
    return decodeTransactions(opcode == Opcode::MbarrierExpectTx, modifiers);
  case Opcode::MbarrierArrive:
  case Opcode::MbarrierArriveDrop:
    return decodeArrival(opcode, modifiers);
  case Opcode::MbarrierTestWait:
  case Opcode::MbarrierTryWait:
    return decodeWait(modifiers);
  case Opcode::MbarrierPendingCount:
    return makeUnary(
        [](Word state) { return Mbarrier::unpack(state).pending; });
  default:
    return {};
  }
}

Behavior decodeMbarrier(Opcode opcode, ModifierReader &modifiers) {
  Behavior behavior = decodeByOpcode(opcode, modifiers);
  if (behavior.kind != Behavior::Kind::Unsupported) {
    takeAccess(modifiers);
    modifiers.skip({"b64", "layout::v0"});
  }
  return behavior;
}

} // namespace mlir::ptx::interpreter
