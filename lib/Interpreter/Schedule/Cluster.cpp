//===- Cluster.cpp - Blocks that run together -----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Schedule/Cluster.h"

namespace mlir::ptx::interpreter {

/// A cluster's turn ends after this many steps, or this much polling.
constexpr uint64_t stepsPerTurn = 1 << 18;
constexpr uint64_t pollingPerTurn = 30 * Cluster::repeatedPollWeight;

ThreadBlock::ThreadBlock(Cluster &cluster, unsigned rank)
    : cluster(cluster), rank(rank) {
  uint64_t numThreads = getVolume(cluster.grid.options.block);
  for (unsigned i = 0; i < llvm::divideCeil(numThreads, ISA::warpSize); ++i)
    warps.emplace_back(*this, i);
}

void ThreadBlock::start(const Dim3 &blockIndex) {
  index = blockIndex;
  shared.assign(cluster.grid.getSharedBytes(), 0);
  tensorMemory.clear();
  tensorAllocations = {};
  if (std::exchange(busyBarriers, 0))
    barriers = {};
  steps = savedRegisters = 0;
  liveWarps = warps.size();
  for (Warp &warp : warps)
    warp.start();
}

void ThreadBlock::finish() {
  cluster.async.finishAll(*this);
  for (const TensorAllocations::Range &range : tensorAllocations.ranges) {
    Warp &warp = warps[range.warp];
    warp.currentPc = range.pc;
    warp.fail(0, "the block exits without freeing these " +
                     Twine(range.numColumns) + " columns of tensor memory");
  }
  cluster.grid.notify(&Observer::onBlockFinish, *this);
}

Cluster::Cluster(Grid &grid) : grid(grid) {
  for (unsigned rank = 0; rank < getVolume(grid.clusterSize); ++rank)
    blocks.emplace_back(*this, rank);
}

void Cluster::start(uint64_t clusterNumber, uint64_t time) {
  number = clusterNumber;
  index = unflatten(number, grid.clusters);
  clock = time;
  barrier = {};
  async.clear();
  globalPolling = 0;
  ++events;
  for (ThreadBlock &block : blocks) {
    Dim3 blockIndex = unflatten(block.rank, grid.clusterSize);
    for (auto [at, first, size] :
         llvm::zip(blockIndex, index, grid.clusterSize))
      at += first * size;
    block.start(blockIndex);
  }
  grid.notify(&Observer::onClusterStart, *this);
}

/// Blames the first thread that can run, or else the first that waits.
static void failStepLimit(ThreadBlock &block) {
  for (bool mustBeReady : {true, false}) {
    for (Warp &warp : block.warps) {
      LaneMask waiting = warp.atCollective | warp.atBarrier;
      if (LaneMask lanes = warp.live & (mustBeReady ? ~waiting : waiting)) {
        warp.currentPc = warp.pcs[getFirstLane(lanes)];
        return warp.fail(getFirstLane(lanes),
                         "the block has passed the limit of " +
                             Twine(warp.grid.options.maxSteps) + " steps",
                         Fault::Kind::StepLimit);
      }
    }
  }
}

bool Cluster::runRound() {
  allocations.refresh(grid.device.memory);
  bool hasWorked = false;
  for (ThreadBlock &block : blocks) {
    uint64_t timeBefore = clock;
    for (Warp &warp : block.warps)
      hasWorked |= warp.runSlice();
    block.steps += clock - timeBefore;
    if (block.steps > grid.options.maxSteps)
      failStepLimit(block);
  }
  return hasWorked;
}

Cluster::State Cluster::run(uint64_t gridEvents) {
  uint64_t turnEnd = clock + stepsPerTurn;
  while (!fault) {
    uint64_t timeBefore = clock, eventsBefore = events;
    uint64_t accessesBefore = globalAccesses;
    bool hasWorked = runRound() || events != eventsBefore;
    if (fault)
      break;
    if (llvm::none_of(blocks, std::mem_fn(&ThreadBlock::liveWarps))) {
      grid.notify(&Observer::onClusterFinish, *this);
      return State::Finished;
    }

    bool isStuck =
        clock == timeBefore || detector.isSpinning(*this, events + gridEvents);
    // Threads may also wait for asynchronous work by reading what it writes.
    if ((isStuck || !hasWorked) && async.finishOldest())
      continue;
    if (isStuck && globalAccesses != accessesBefore)
      return State::Stuck;
    if (isStuck) {
      failDeadlock();
    } else if (globalPolling >= pollingPerTurn) {
      globalPolling = 0;
      return State::Waiting;
    } else if (clock >= turnEnd) {
      return State::Running;
    }
  }
  return State::Faulted;
}

} // namespace mlir::ptx::interpreter
