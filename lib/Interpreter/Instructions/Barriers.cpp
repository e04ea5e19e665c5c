//===- Barriers.cpp - Barriers of blocks and clusters ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"

namespace mlir::ptx::interpreter {

template <Word (*Reduce)(const Rendezvous &)>
static void giveResult(Warp &warp, LaneMask lanes, const Rendezvous &barrier) {
  warp.forEachInstruction(lanes, [&](const Instruction &own, LaneMask same) {
    warp.registers.fill(own.operands[0].registers[0], Reduce(barrier), same);
  });
}
static Word countAyes(const Rendezvous &barrier) { return barrier.ayes; }
static Word haveAll(const Rendezvous &barrier) {
  return barrier.ayes == barrier.voters;
}
static Word hasAny(const Rendezvous &barrier) { return barrier.ayes != 0; }

namespace {
/// What a warp does once all of its threads have come to a block's barrier.
class BarrierArrival {
public:
  explicit BarrierArrival(ModifierReader &modifiers)
      : waits(!modifiers.take("arrive")), reduces(modifiers.take("red")),
        release(modifiers.takeOneOf<Rendezvous::Release>(
            {{"popc", giveResult<countAyes>},
             {"and", giveResult<haveAll>},
             {"or", giveResult<hasAny>}},
            nullptr)) {
    modifiers.skip({"cta", "sync", "aligned"});
    modifiers.takeType("t");
  }

  void operator()(Warp &warp, const Instruction &instruction,
                  LaneMask lanes) const;

private:
  bool waits, reduces;
  Rendezvous::Release release;
};
} // namespace

void BarrierArrival::operator()(Warp &warp, const Instruction &instruction,
                                LaneMask lanes) const {
  unsigned first = getFirstLane(lanes);
  uint32_t number = warp.get(instruction.operands[reduces], first);
  const Operand &count = instruction.operands[reduces + 1];
  uint32_t expected = count.isPresent() ? warp.get(count, first) : 0;
  if (number >= warp.block.barriers.size() || expected % ISA::warpSize != 0)
    return warp.fail(first, "a barrier needs a number below 16 and a multiple "
                            "of 32 threads; found " +
                                Twine(number) + " and " + Twine(expected));

  Rendezvous &barrier = warp.block.barriers[number];
  warp.forEachInstruction(lanes, [&](const Instruction &own, LaneMask same) {
    forEachLane(same, [&](unsigned lane) {
      if (uint32_t(warp.get(own.operands[reduces], lane)) != number)
        warp.fail(lane,
                  "deadlock: the threads of a warp wait at different barriers",
                  Fault::Kind::Deadlock);
    });
    if (reduces) {
      barrier.voters += llvm::popcount(same);
      barrier.ayes += llvm::popcount(
          same & warp.registers.readMask(own.operands[3].registers[0]));
    }
  });
  barrier.expected = expected;
  warp.block.busyBarriers |= 1U << number;
  barrier.arrive(warp, lanes);
  if (waits)
    barrier.wait(warp, lanes, release);
}

static void arriveAtCluster(Warp &warp, const Instruction &, LaneMask lanes) {
  if (LaneMask early = lanes & (warp.arrivedAtCluster | warp.mayPassCluster))
    return warp.fail(getFirstLane(early),
                     "the thread arrives at the cluster's barrier again, "
                     "without 'barrier.cluster.wait' between");
  warp.arrivedAtCluster |= lanes;
  warp.cluster.barrier.arrive(warp, lanes);
  warp.cluster.openBarrier();
}

static void waitForCluster(Warp &warp, const Instruction &, LaneMask lanes) {
  Rendezvous &barrier = warp.cluster.barrier;
  if (LaneMask early = lanes & ~warp.mayPassCluster)
    barrier.wait(warp, early);
  if (LaneMask late = lanes & warp.mayPassCluster)
    barrier.leave(warp, late);
  warp.mayPassCluster &= ~lanes;
}

Behavior decodeBarrier(Opcode opcode, ModifierReader &modifiers) {
  if (opcode == Opcode::Bar || opcode == Opcode::Barrier)
    return makeCollective(Behavior::Members::Warp, BarrierArrival(modifiers));
  if (opcode != Opcode::BarrierCluster)
    return {};
  modifiers.skip({"release", "relaxed", "acquire", "aligned"});
  if (modifiers.take("wait"))
    return {Behavior::Kind::Wait, {}, false, waitForCluster};
  modifiers.take("arrive");
  return makeEffect(arriveAtCluster);
}

} // namespace mlir::ptx::interpreter
