//===- Rendezvous.cpp - Where threads of several warps meet ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Schedule/Cluster.h"

namespace mlir::ptx::interpreter {

void Rendezvous::arrive(Warp &warp, LaneMask lanes) {
  ++arrivedWarps;
  ++warp.cluster.events;
  warp.grid.notify(&Observer::onArrive, warp, lanes, *this);
}

void Rendezvous::wait(Warp &warp, LaneMask lanes, Release release) {
  warp.atBarrier |= lanes;
  waiters.push_back({&warp, lanes, release});
}

void Rendezvous::leave(Warp &warp, LaneMask lanes) const {
  warp.grid.notify(&Observer::onLeave, warp, lanes, *this);
  warp.atBarrier &= ~lanes;
  warp.advance(lanes);
}

void Rendezvous::open(const Grid &grid) {
  grid.notify(&Observer::onOpen, *this);
  for (auto [warp, lanes, release] : waiters) {
    if (release)
      release(*warp, lanes, *this);
    leave(*warp, lanes);
  }
  waiters.clear();
  expected = arrivedWarps = voters = ayes = 0;
}

void ThreadBlock::openBarriers() {
  for (unsigned left = busyBarriers; left != 0; left &= left - 1) {
    unsigned number = llvm::countr_zero(left);
    Rendezvous &barrier = barriers[number];
    unsigned needed = barrier.expected / ISA::warpSize;
    if (barrier.arrivedWarps < (needed ? needed : liveWarps))
      continue;
    barrier.open(cluster.grid);
    busyBarriers &= ~(1U << number);
  }
}

void Cluster::openBarrier() {
  if (barrier.arrivedWarps == 0)
    return;
  for (ThreadBlock &block : blocks)
    for (Warp &warp : block.warps)
      if (warp.live & ~warp.arrivedAtCluster)
        return;
  for (ThreadBlock &block : blocks)
    for (Warp &warp : block.warps)
      warp.mayPassCluster = std::exchange(warp.arrivedAtCluster, 0);
  for (const Rendezvous::Waiter &waiter : barrier.waiters)
    waiter.warp->mayPassCluster &= ~waiter.lanes;
  barrier.open(grid);
}

} // namespace mlir::ptx::interpreter
