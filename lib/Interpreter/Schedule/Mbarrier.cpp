//===- Mbarrier.cpp - Barriers in shared memory ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Schedule/Mbarrier.h"

#include "Schedule/Cluster.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::ptx::interpreter {

/// The layout v1 has smaller counts, which leaves the bits from here on free.
constexpr unsigned reportShift = 17;

Mbarrier Mbarrier::unpack(Word bits) {
  bool isLayoutV1 = (bits >> 62) & 1;
  Word report = isLayoutV1 ? bits >> reportShift : 0;
  return {int64_t(lowBits(bits, isLayoutV1 ? reportShift : 20)),
          int64_t(lowBits(bits >> 20, 20)),
          llvm::SignExtend64<21>(bits >> 40),
          bool((bits >> 61) & 1),
          isLayoutV1,
          bool(bits >> 63),
          bool(report & 1),
          bool(report & 2),
          bool(report & 4)};
}

Word Mbarrier::pack() const {
  Word report = Word(hasReport) | Word(hadReport) << 1 | Word(lags) << 2;
  return Word(expected) | report << reportShift | Word(pending) << 20 |
         lowBits(transactions, 21) << 40 | Word(phase) << 61 |
         Word(isLayoutV1) << 62 | Word(isValid) << 63;
}

bool Mbarrier::isInRange() const {
  return expected >= 0 && expected <= getMaxArrivals() && pending >= 0 &&
         pending <= getMaxArrivals() && std::abs(transactions) <= maxCount;
}

std::string Mbarrier::describeCounts() const {
  return llvm::formatv("{0} of {1} arrivals and {2} transactions are pending",
                       pending, expected, transactions);
}

std::optional<Word> getSharedAddress(Warp &warp, unsigned lane,
                                     const Operand &operand,
                                     StringRef subject) {
  Word address = warp.getAddress(operand, lane);
  if (operand.space != StateSpace::Generic)
    return uint32_t(address);
  const AddressMap &map = warp.program.addressMap;
  if (map.getSpaceOf(address) == StateSpace::Shared)
    return address - map.getWindowBase(StateSpace::Shared);
  warp.fail(lane, subject + " must be in shared memory",
            Fault::Kind::IllegalAddress);
  return std::nullopt;
}

/// Null after a fault. The order of an operation is in its MbarrierEvent.
static uint8_t *accessBits(Warp &warp, unsigned lane, Word address,
                           Access kind) {
  MemoryAccess access{kind, StateSpace::SharedCluster, 8, 8};
  access.isOnMbarrier = true;
  return accessMemory(warp, access, address, lane);
}

static std::optional<Mbarrier> readValid(Warp &warp, unsigned lane,
                                         const uint8_t *bytes) {
  if (!bytes)
    return std::nullopt;
  Mbarrier barrier = Mbarrier::unpack(readBytes(bytes, sizeof(Word)));
  if (barrier.isValid)
    return barrier;
  warp.fail(lane, "the mbarrier is not initialized");
  return std::nullopt;
}

static void store(Warp &warp, unsigned lane, uint8_t *bytes,
                  const MbarrierEvent &event) {
  writeBytes(bytes, sizeof(Word), event.after.pack());
  warp.cluster.events += event.after.pack() != event.before.pack();
  warp.grid.notify(&Observer::onMbarrier, warp, lane, event);
}

void initializeMbarrier(Warp &warp, unsigned lane, Word address, int64_t count,
                        bool isLayoutV1) {
  Mbarrier barrier{count, count, 0, false, isLayoutV1, true};
  if (count == 0 || !barrier.isInRange())
    return warp.fail(lane,
                     "an mbarrier cannot expect " + Twine(count) + " arrivals");
  if (uint8_t *bytes = accessBits(warp, lane, address, Access::Write))
    store(warp, lane, bytes,
          {MbarrierEvent::Kind::Init, address, {}, barrier, {}});
}

void invalidateMbarrier(Warp &warp, unsigned lane, Word address) {
  // Pipelines often do not wait for their last arrivals, so finish those first.
  while (warp.cluster.async.finishNextFor(address))
    ;
  uint8_t *bytes = accessBits(warp, lane, address, Access::Write);
  if (std::optional<Mbarrier> before = readValid(warp, lane, bytes)) {
    Mbarrier after = *before;
    after.isValid = false;
    store(warp, lane, bytes,
          {MbarrierEvent::Kind::Invalidate, address, *before, after, {}});
  }
}

std::optional<Mbarrier> readMbarrier(Warp &warp, unsigned lane, Word address) {
  return readValid(warp, lane, accessBits(warp, lane, address, Access::Read));
}

std::optional<Mbarrier> updateMbarrier(Warp &warp, unsigned lane, Word address,
                                       const MbarrierUpdate &update) {
  uint8_t *bytes = accessBits(warp, lane, address, Access::Update);
  std::optional<Mbarrier> before = readValid(warp, lane, bytes);
  if (!before)
    return std::nullopt;
  Mbarrier after = *before;
  after.pending -= update.arrivals;
  after.expected -= update.drops;
  after.transactions += update.expectedBytes - update.completedBytes;
  after.hasReport |= update.reports && after.isLayoutV1;
  // Too many arrivals may belong to the next phase, once pending work has run.
  if (after.pending < 0 && warp.cluster.async.finishNextFor(address))
    return warp.hasFaulted() ? std::nullopt
                             : updateMbarrier(warp, lane, address, update);
  if (!after.isInRange()) {
    warp.fail(lane, "the mbarrier's counts are out of range: " +
                        after.describeCounts());
    return std::nullopt;
  }
  if (after.pack() != before->pack() && after.pending == 0 &&
      after.transactions == 0) {
    after.phase = !after.phase;
    after.pending = after.expected;
    after.hadReport = std::exchange(after.hasReport, false);
    after.lags ^= after.hadReport;
  }
  store(warp, lane, bytes,
        {MbarrierEvent::Kind::Update, address, *before, after, update});
  return before;
}

bool testMbarrier(Warp &warp, LaneMask lanes, Word address, bool parity,
                  MemoryOrder order, MemoryScope scope, bool isConditional) {
  unsigned first = getFirstLane(lanes);
  std::optional<Mbarrier> barrier;
  auto hasEnded = [&] {
    return (barrier->phase != (isConditional && barrier->lags)) != parity;
  };
  do
    barrier = readMbarrier(warp, first, address);
  while (barrier && !hasEnded() && !warp.hasFaulted() &&
         warp.cluster.async.finishNextFor(address));
  if (!barrier)
    return false;

  bool passes = hasEnded();
  if (warp.grid.isObserved()) {
    MbarrierEvent event{passes ? MbarrierEvent::Kind::PassedWait
                               : MbarrierEvent::Kind::FailedWait,
                        address,
                        *barrier,
                        *barrier,
                        {0, 0, 0, 0, order, scope}};
    forEachLane(lanes, [&](unsigned lane) {
      warp.grid.notify(&Observer::onMbarrier, warp, lane, event);
    });
  }
  if (!passes)
    warp.noteFailedWait(lanes, address);
  return passes;
}

} // namespace mlir::ptx::interpreter
