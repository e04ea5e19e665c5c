//===- Deadlock.cpp - Says who waits for what -----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Schedule/Cluster.h"
#include "Schedule/Mbarrier.h"
#include "Wording.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::ptx::interpreter {

namespace {
/// Threads of one warp that cannot go on.
struct Waiter {
  Warp *warp;
  unsigned lane;
  Pc pc;
  std::string reason;
};
} // namespace

static std::string explainBarrier(Warp &warp, unsigned lane) {
  auto holdsLane = [&](const Rendezvous::Waiter &waiter) {
    return waiter.warp == &warp && (waiter.lanes & getLaneBit(lane));
  };
  for (auto [number, barrier] : llvm::enumerate(warp.block.barriers))
    if (llvm::any_of(barrier.waiters, holdsLane))
      return llvm::formatv(
          "this barrier can never complete; barrier {0} has {1} of {2} threads",
          number, barrier.arrivedWarps * ISA::warpSize,
          barrier.expected ? std::to_string(barrier.expected) : "the block's");
  for (const auto &request : warp.block.tensorAllocations.requests)
    if (request.range.warp == warp.index)
      return request.frees
                 ? "the peer block never frees its tensor memory"
                 : llvm::formatv(
                       "{0} columns of tensor memory never become free{1}",
                       request.range.numColumns,
                       request.isForPair
                           ? ", or the peer block never asks for them"
                           : "")
                       .str();
  return "not all threads of the cluster arrive at its barrier";
}

static std::string explainMbarrier(Cluster &cluster, Word address) {
  const ThreadBlock &owner = cluster.blocks[address >> rankShift];
  Mbarrier barrier = Mbarrier::unpack(readBytes(
      &owner.shared[lowBits(address, rankShift) - segmentStart], sizeof(Word)));
  return llvm::formatv(
      "the mbarrier at {0:x} is in a phase of parity {1}, and {2}", address,
      int(barrier.phase), barrier.describeCounts());
}

/// Names the threads that could have ended a spin loop, for the report.
static std::string getCompany(const Cluster &cluster) {
  if (getVolume(cluster.grid.clusters) > 1 && cluster.globalAccesses != 0)
    return "running blocks";
  return cluster.blocks.size() > 1 ? "cluster" : "block";
}

static void findWaiters(Warp &warp, std::vector<Waiter> &waiters) {
  auto add = [&](LaneMask lanes, auto explain) {
    unsigned lane = getFirstLane(lanes);
    if (lanes != 0)
      waiters.push_back({&warp, lane, warp.pcs[lane], explain(lane)});
  };
  LaneMask spinning = warp.live & ~warp.atCollective & ~warp.atBarrier;
  std::string loops = "the thread loops here, and no thread of the " +
                      getCompany(warp.cluster) +
                      " can change what it waits for";
  if (auto wait = warp.failedWait;
      spinning && wait && wait->events == warp.cluster.events)
    waiters.push_back(
        {&warp, wait->lane, wait->pc,
         loops + ": " + explainMbarrier(warp.cluster, wait->mbarrier)});
  else
    add(spinning, [&](unsigned) { return loops; });
  add(warp.atCollective, [&](unsigned lane) {
    return "the lanes " + formatHex(warp.members[lane] & warp.live) +
           " of the warp never all come here";
  });
  add(warp.atBarrier,
      [&](unsigned lane) { return explainBarrier(warp, lane); });
}

void Cluster::failDeadlock() {
  std::vector<Waiter> waiters;
  for (ThreadBlock &block : blocks)
    for (Warp &warp : block.warps)
      findWaiters(warp, waiters);
  // Threads at a barrier are the least likely to be at fault.
  auto culprit = llvm::find_if(waiters, [](const Waiter &waiter) {
    return !(waiter.warp->atBarrier & getLaneBit(waiter.lane));
  });
  const Waiter &first = culprit == waiters.end() ? waiters.front() : *culprit;
  first.warp->currentPc = first.pc;
  first.warp->fail(first.lane, "deadlock: " + first.reason,
                   Fault::Kind::Deadlock);
  llvm::SmallDenseSet<Pc> places = {first.pc};
  for (const auto &[warp, lane, pc, reason] : waiters)
    if (places.insert(pc).second)
      fault->notes.push_back(
          {warp->getThreadId(lane).str() + " also waits: " + reason,
           warp->getStack(lane, pc)});
}

} // namespace mlir::ptx::interpreter
