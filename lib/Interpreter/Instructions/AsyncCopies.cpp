//===- AsyncCopies.cpp - cp.async and its waits ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "Schedule/Mbarrier.h"

namespace mlir::ptx::interpreter {

namespace {
/// A `cp.async` between its issue and its end.
struct PendingCopy {
  void operator()(Warp &warp, LaneMask lanes) const;

  Words to, from;
  /// How many of each lane's bytes come from the source. The rest are zero.
  NarrowWords filled;
  unsigned size;
};
} // namespace

void PendingCopy::operator()(Warp &warp, LaneMask lanes) const {
  std::array<std::array<uint8_t, 16>, ISA::warpSize> data{};
  HostAddresses bytes;
  for (LaneMask left = lanes; left != 0;) {
    uint32_t count = filled[getFirstLane(left)];
    LaneMask same = 0;
    forEachLane(left, [&](unsigned lane) {
      same |= filled[lane] == count ? getLaneBit(lane) : 0;
    });
    left &= ~same;
    if (count == 0)
      continue;
    if (!accessMemory(warp, {Access::Read, StateSpace::Global, count, size},
                      from, same, bytes))
      return;
    forEachLane(same, [&](unsigned lane) {
      std::copy_n(bytes[lane], count, data[lane].begin());
    });
  }
  if (accessMemory(warp, {Access::Write, StateSpace::Shared, size, size}, to,
                   lanes, bytes))
    forEachLane(lanes, [&](unsigned lane) {
      std::copy_n(data[lane].begin(), size, bytes[lane]);
    });
}

static Behavior decodeCopy(ModifierReader &modifiers) {
  takeAccess(modifiers);
  bool hasPredicate = llvm::is_contained(
      modifiers.getVariant().getOperands()[3].types, DataType::Pred);
  return makeEffect([=](Warp &warp, const Instruction &copy, LaneMask lanes) {
    PendingCopy pending{warp.getAddresses(copy.operands[0]),
                        warp.getAddresses(copy.operands[1]),
                        {},
                        unsigned(warp.get(copy.operands[2], 0))};
    const Operand &limit = copy.operands[3];
    forEachLane(lanes, [&](unsigned lane) {
      uint32_t &filled = pending.filled[lane] = pending.size;
      if (hasPredicate)
        filled = warp.get(limit, lane) & 1 ? 0 : pending.size;
      else if (limit.isPresent())
        filled = warp.get(limit, lane);
      if (filled > pending.size)
        warp.fail(lane, "the source size " + Twine(filled) +
                            " is more than the copy size " +
                            Twine(pending.size));
    });
    warp.cluster.async.issue(warp, {AsyncStream::Copy, lanes, pending});
  });
}

/// Arrives once the thread's earlier copies have finished.
static Behavior decodeArrival(ModifierReader &modifiers) {
  takeAccess(modifiers);
  modifiers.takeType("t");
  bool addsArrival = !modifiers.take("noinc");
  return makeForEachLane(
      [=](Warp &warp, const Instruction &arrive, unsigned lane) {
        std::optional<Word> address =
            getSharedAddress(warp, lane, arrive.operands[0]);
        if (!address)
          return;
        MbarrierUpdate now{addsArrival ? -1 : 0};
        now.order = MemoryOrder::Relaxed;
        if (!updateMbarrier(warp, lane, *address, now))
          return;
        AsyncOperation arrival{AsyncStream::Copy, getLaneBit(lane),
                               [at = *address, lane](Warp &warp, LaneMask) {
                                 updateMbarrier(warp, lane, at, {1});
                               }};
        arrival.mbarriers = {uint32_t(*address)};
        arrival.followsStream = true;
        warp.cluster.async.issue(warp, std::move(arrival));
      });
}

Behavior decodeAsyncCopy(Opcode opcode, ModifierReader &modifiers) {
  constexpr AsyncStream stream = AsyncStream::Copy;
  switch (opcode) {
  case Opcode::CpAsync:
    return decodeCopy(modifiers);
  case Opcode::CpAsyncMbarrierArrive:
    return decodeArrival(modifiers);
  case Opcode::CpAsyncCommitGroup:
    return makeEffect([](Warp &warp, const Instruction &, LaneMask lanes) {
      warp.cluster.async.commitGroup(warp, lanes, stream);
    });
  case Opcode::CpAsyncWaitGroup:
    return makeEffect([](Warp &warp, const Instruction &wait, LaneMask lanes) {
      warp.cluster.async.waitForGroups(warp, lanes, stream,
                                       warp.get(wait.operands[0], 0));
    });
  case Opcode::CpAsyncWaitAll:
    return makeEffect([](Warp &warp, const Instruction &, LaneMask lanes) {
      warp.cluster.async.waitForAll(warp, lanes, stream);
    });
  default:
    return {};
  }
}

} // namespace mlir::ptx::interpreter
