//===- BarrierBehaviors.cpp - Block barriers and mbarriers ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Behaviors.h"

namespace mlir::ptx::interpreter {

//===----------------------------------------------------------------------===//
// bar, barrier
//===----------------------------------------------------------------------===//

void Machine::releaseBarriers() {
  for (Barrier &barrier : barriers) {
    if (barrier.arrivedWarps == 0)
      continue;
    size_t needed = barrier.expected / ISA::warpSize;
    if (needed == 0)
      needed =
          llvm::count_if(warps, [](const Warp &warp) { return warp.live; });
    if (barrier.arrivedWarps < needed)
      continue;
    for (const auto &release : barrier.releases)
      release(barrier);
    barrier = {};
  }
}

namespace {
/// What a warp does once all of its threads have come to a barrier.
class BarrierArrival {
public:
  explicit BarrierArrival(ModifierReader &modifiers)
      : waits(!modifiers.take("arrive")), reduces(modifiers.take("red")),
        reduction(modifiers.takeOneOf(
            {{"popc", Count}, {"and", All}, {"or", Any}}, Count)) {
    modifiers.skip({"cta", "sync", "aligned"});
    modifiers.takeType("t");
  }

  void operator()(Warp &warp, const Instruction &instruction,
                  LaneMask lanes) const {
    unsigned first = llvm::countr_zero(lanes);
    uint32_t number = warp.atOperand(reduces, first);
    const Operand &count = instruction.operands[reduces + 1];
    uint32_t expected = count.rows.empty() ? 0 : warp.at(count, first);
    if (number >= warp.machine.barriers.size() || expected % ISA::warpSize != 0)
      return warp.fail(first,
                       "a barrier needs a number below 16 and a multiple "
                       "of 32 threads; found " +
                           Twine(number) + " and " + Twine(expected));

    Barrier &barrier = warp.machine.barriers[number];
    forEachLane(lanes, [&](unsigned lane) {
      if (uint32_t(warp.atOperand(reduces, lane)) != number)
        warp.fail(lane, "deadlock: the threads of a warp wait at different "
                        "barriers");
      if (reduces) {
        ++barrier.voters;
        barrier.ayes += warp.atOperand(3, lane) & 1;
      }
    });
    barrier.expected = expected;
    ++barrier.arrivedWarps;
    ++warp.machine.events;
    if (!waits)
      return;
    warp.atBarrier = lanes;
    barrier.releases.emplace_back(
        [this, &warp](const Barrier &done) { release(warp, done); });
  }

private:
  enum Reduction : uint8_t { Count, All, Any };

  void release(Warp &warp, const Barrier &barrier) const {
    Word result = barrier.ayes;
    if (reduction != Count)
      result = reduction == All ? result == barrier.voters : result != 0;
    forEachLane(std::exchange(warp.atBarrier, 0), [&](unsigned lane) {
      if (reduces)
        warp.atOperand(0, lane) = result;
      warp.trace(warp.getInstruction(lane), LaneMask(1) << lane);
      ++warp.pcs[lane];
    });
  }

  bool waits, reduces;
  Reduction reduction;
};
} // namespace

//===----------------------------------------------------------------------===//
// mbarrier
//===----------------------------------------------------------------------===//

namespace {
/// The 64 bits of an mbarrier, which are also the state that an arrival gives.
struct Mbarrier {
  static constexpr int64_t maxCount = (1 << 20) - 1;

  static Mbarrier unpack(Word bits) {
    return {int64_t(lowBits(bits, 20)),
            int64_t(lowBits(bits >> 20, 20)),
            llvm::SignExtend64<21>(bits >> 40),
            bool((bits >> 61) & 1),
            bool((bits >> 62) & 1),
            bool(bits >> 63)};
  }
  Word pack() const {
    return Word(expected) | Word(pending) << 20 |
           lowBits(transactions, 21) << 40 | Word(phase) << 61 |
           Word(isLayoutV1) << 62 | Word(isValid) << 63;
  }
  int64_t getMaxArrivals() const { return isLayoutV1 ? 511 : maxCount; }
  bool isInRange() const {
    return expected >= 0 && expected <= getMaxArrivals() && pending >= 0 &&
           pending <= getMaxArrivals() && std::abs(transactions) <= maxCount;
  }

  int64_t expected, pending, transactions;
  bool phase, isLayoutV1, isValid;
};
} // namespace

/// Null after a fault.
static uint8_t *accessMbarrier(Warp &warp, unsigned lane,
                               const Operand &address, Access access) {
  if (address.space == StateSpace::Generic &&
      getSpaceOf(warp.getAddress(address, lane)) != StateSpace::Shared) {
    warp.fail(lane, "an mbarrier must be in shared memory");
    return nullptr;
  }
  return warp.access(lane, address, sizeof(Word), access);
}

/// Applies `change`, and completes the phase if nothing is left to wait for.
static void updateMbarrier(Warp &warp, unsigned lane, const Operand &address,
                           function_ref<void(Mbarrier &)> change) {
  uint8_t *bytes = accessMbarrier(warp, lane, address, Access::Update);
  if (!bytes)
    return;
  Word before = readBytes(bytes, sizeof(Word));
  Mbarrier barrier = Mbarrier::unpack(before);
  if (!barrier.isValid)
    return warp.fail(lane, "the mbarrier is not initialized");
  change(barrier);
  if (!barrier.isInRange())
    return warp.fail(
        lane,
        "the mbarrier's counts are out of range: " + Twine(barrier.pending) +
            " of " + Twine(barrier.expected) + " arrivals and " +
            Twine(barrier.transactions) + " transactions are pending");
  if (barrier.pack() == before)
    return;
  if (barrier.pending == 0 && barrier.transactions == 0) {
    barrier.phase = !barrier.phase;
    barrier.pending = barrier.expected;
  }
  writeBytes(bytes, sizeof(Word), barrier.pack());
  ++warp.machine.events;
}

static Behavior decodeInitialization(ModifierReader &modifiers) {
  bool isLayoutV1 = modifiers.take("layout::v1");
  return makeForEachLane(
      [=](Warp &warp, const Instruction &init, unsigned lane) {
        int64_t count = uint32_t(warp.at(init.operands[1], lane));
        Mbarrier barrier{count, count, 0, false, isLayoutV1, true};
        if (count == 0 || !barrier.isInRange())
          return warp.fail(lane, "an mbarrier cannot expect " + Twine(count) +
                                     " arrivals");
        if (uint8_t *bytes =
                accessMbarrier(warp, lane, init.operands[0], Access::Write))
          writeBytes(bytes, sizeof(Word), barrier.pack());
      });
}

static Behavior decodeArrival(Opcode opcode, ModifierReader &modifiers) {
  bool drops = opcode == Opcode::MbarrierArriveDrop;
  bool expects = modifiers.take("expect_tx");
  bool mustNotComplete = modifiers.take("noComplete");
  return makeForEachLane([=](Warp &warp, const Instruction &arrive,
                             unsigned lane) {
    const Operand &given = arrive.operands[2];
    int64_t count = given.rows.empty() ? 1 : uint32_t(warp.at(given, lane));
    updateMbarrier(warp, lane, arrive.operands[1], [&](Mbarrier &barrier) {
      warp.at(arrive.operands[0], lane) = barrier.pack();
      if (expects)
        barrier.transactions += std::exchange(count, 1);
      barrier.pending -= count;
      barrier.expected -= drops ? count : 0;
      if (mustNotComplete && barrier.pending == 0 && barrier.transactions == 0)
        warp.fail(lane, "an arrival with '.noComplete' completes the phase");
    });
  });
}

/// No instruction that runs here reports to an mbarrier, so its two phases
/// advance together and every report is zero.
static Behavior decodeWait(ModifierReader &modifiers) {
  bool byParity = modifiers.take("parity");
  modifiers.skip({"phase_type::primary", "phase_type::conditional"});
  size_t numResults = 0;
  for (const ISA::Operand &operand : modifiers.getVariant().getOperands()) {
    if (operand.spec->shape == ISA::OperandSpec::Shape::Address)
      break;
    numResults += std::max<size_t>(operand.parts.size(), 1);
  }
  return makeForEachLane([=](Warp &warp, const Instruction &wait,
                             unsigned lane) {
    Word given = warp.at(wait.operands[numResults + 1], lane);
    bool awaited = byParity ? given & 1 : Mbarrier::unpack(given).phase;
    updateMbarrier(warp, lane, wait.operands[numResults],
                   [&](Mbarrier &barrier) {
                     for (size_t report = 1; report < numResults; ++report)
                       warp.at(wait.operands[report], lane) = 0;
                     warp.at(wait.operands[0], lane) = barrier.phase != awaited;
                     if (barrier.phase == awaited)
                       warp.notePoll();
                   });
  });
}

static Behavior decodeLayoutCheck(ModifierReader &modifiers) {
  bool isLayoutV1 = modifiers.take("layout::v1");
  return makeForEachLane(
      [=](Warp &warp, const Instruction &check, unsigned lane) {
        updateMbarrier(warp, lane, check.operands[1], [&](Mbarrier &barrier) {
          warp.at(check.operands[0], lane) = barrier.isLayoutV1 == isLayoutV1;
        });
      });
}

static Behavior decodeMbarrier(Opcode opcode, ModifierReader &modifiers) {
  switch (opcode) {
  case Opcode::MbarrierInit:
    return decodeInitialization(modifiers);
  case Opcode::MbarrierCheckLayout:
    return decodeLayoutCheck(modifiers);
  case Opcode::MbarrierInval:
    return makeForEachLane(
        [](Warp &warp, const Instruction &inval, unsigned lane) {
          updateMbarrier(warp, lane, inval.operands[0],
                         [](Mbarrier &barrier) { barrier.isValid = false; });
        });
  case Opcode::MbarrierExpectTx:
  case Opcode::MbarrierCompleteTx:
    return makeForEachLane(
        [sign = opcode == Opcode::MbarrierExpectTx ? 1 : -1](
            Warp &warp, const Instruction &tx, unsigned lane) {
          int64_t count = uint32_t(warp.at(tx.operands[1], lane));
          updateMbarrier(warp, lane, tx.operands[0], [&](Mbarrier &barrier) {
            barrier.transactions += sign * count;
          });
        });
  case Opcode::MbarrierArrive:
  case Opcode::MbarrierArriveDrop:
    return decodeArrival(opcode, modifiers);
  case Opcode::CpAsyncMbarrierArrive:
    return makeForEachLane(
        [counts = modifiers.take("noinc")](
            Warp &warp, const Instruction &arrive, unsigned lane) {
          warp.finishCopies(lane);
          updateMbarrier(warp, lane, arrive.operands[0],
                         [&](Mbarrier &barrier) { barrier.pending -= counts; });
        });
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

Behavior decodeBarrier(Opcode opcode, ModifierReader &modifiers) {
  if (opcode == Opcode::Bar || opcode == Opcode::Barrier)
    return makeCollective(Behavior::Members::Warp, BarrierArrival(modifiers));
  Behavior behavior = decodeMbarrier(opcode, modifiers);
  if (behavior.kind != Behavior::Kind::Unsupported) {
    skipAccessModifiers(modifiers);
    modifiers.skip({"b64", "layout::v0"});
  }
  return behavior;
}

} // namespace mlir::ptx::interpreter
