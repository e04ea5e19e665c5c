//===- AsyncQueue.cpp - Work that is issued and not yet done --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Schedule/Cluster.h"

namespace mlir::ptx::interpreter {

/// Bounds the queue's memory. Past it the oldest operation finishes early,
/// which the manual allows at any time.
constexpr size_t maxPendingOperations = 4096;

void AsyncQueue::issue(Warp &warp, AsyncOperation operation) {
  if (operations.size() >= maxPendingOperations)
    finishOldest();
  operation.warp = &warp;
  operation.pc = warp.currentPc;
  operation.number = numIssued++;
  operation.unreadLanes = operation.readSources ? operation.lanes : 0;
  ++warp.cluster.events;
  warp.grid.notify(&Observer::onIssue,
                   operations.emplace_back(std::move(operation)));
}

void AsyncQueue::commitGroup(Warp &warp, LaneMask lanes, AsyncStream stream) {
  AsyncOperation mark{stream, lanes};
  mark.endsGroup = true;
  issue(warp, std::move(mark));
}

AsyncQueue::Iterator AsyncQueue::finish(Iterator operation, LaneMask lanes,
                                        bool onlyReads) {
  Warp &warp = *operation->warp;
  // The threads of a pair of blocks share one pipeline of their tensor cores.
  if (operation->stream == AsyncStream::TensorCore)
    for (auto at = operations.begin(); at != operation;)
      at = at->stream == AsyncStream::TensorCore &&
                   at->warp->block.rank / 2 == warp.block.rank / 2
               ? finish(at, at->lanes)
               : std::next(at);
  else if (operation->followsStream)
    finishBefore(operation, warp, lanes, operation->stream);

  auto run = [&](const AsyncOperation::Step &step, LaneMask stepLanes) {
    if (!step || stepLanes == 0 || warp.hasFaulted())
      return;
    // A fault names the instruction that issued the operation.
    Pc waitingPc = std::exchange(warp.currentPc, operation->pc);
    warp.grid.notify(&Observer::onAsyncBegin, *operation, stepLanes);
    isRunning = true;
    step(warp, stepLanes);
    isRunning = false;
    warp.grid.notify(&Observer::onAsyncEnd, *operation, stepLanes);
    warp.currentPc = waitingPc;
    ++warp.cluster.events;
  };
  run(operation->readSources, operation->unreadLanes & lanes);
  operation->unreadLanes &= ~lanes;
  if (onlyReads)
    return std::next(operation);
  run(operation->perform, lanes);
  operation->lanes &= ~lanes;
  return operation->lanes ? std::next(operation) : operations.erase(operation);
}

void AsyncQueue::finishBefore(Iterator end, const Warp &warp, LaneMask lanes,
                              AsyncStream stream, bool onlyReads) {
  for (auto at = operations.begin(); at != end;) {
    if (at->warp != &warp || at->stream != stream || !(at->lanes & lanes)) {
      ++at;
      continue;
    }
    // An operation that cannot read its sources apart is done whole.
    at = finish(at, at->lanes & lanes,
                onlyReads && (at->readSources || at->endsGroup));
  }
}

void AsyncQueue::waitForGroups(Warp &warp, LaneMask lanes, AsyncStream stream,
                               Word pending, bool onlyReads) {
  // Each lane skips its `pending` newest groups, and finishes the older ones.
  NarrowWords marks{};
  for (auto at = operations.end(); lanes != 0 && at != operations.begin();) {
    --at;
    if (!at->endsGroup || at->warp != &warp || at->stream != stream)
      continue;
    LaneMask due = 0;
    forEachLane(at->lanes & lanes, [&](unsigned lane) {
      due |= marks[lane]++ == pending ? getLaneBit(lane) : 0;
    });
    if (due == 0)
      continue;
    finishBefore(at, warp, due, stream, onlyReads);
    lanes &= ~due;
    if (!onlyReads && (at->lanes &= ~due) == 0)
      at = operations.erase(at);
  }
}

void AsyncQueue::waitForAll(Warp &warp, LaneMask lanes, AsyncStream stream) {
  finishBefore(operations.end(), warp, lanes, stream);
}

void AsyncQueue::waitForStarted(Warp &warp, LaneMask lanes) {
  for (auto at = operations.begin(); at != operations.end();) {
    LaneMask started = at->warp == &warp && at->readSources
                           ? at->lanes & lanes & ~at->unreadLanes
                           : 0;
    at = started ? finish(at, started) : std::next(at);
  }
}

bool AsyncQueue::finishNextFor(Word mbarrier) {
  auto found = llvm::find_if(operations, [&](const AsyncOperation &operation) {
    return llvm::is_contained(operation.mbarriers, mbarrier);
  });
  // One operation does not run inside another.
  if (found == operations.end() || isRunning)
    return false;
  finish(found, found->lanes);
  return true;
}

bool AsyncQueue::finishOldest() {
  if (operations.empty())
    return false;
  finish(operations.begin(), operations.front().lanes);
  return true;
}

void AsyncQueue::finishAll(const ThreadBlock &block) {
  for (auto at = operations.begin(); at != operations.end();)
    at = &at->warp->block == &block ? finish(at, at->lanes) : std::next(at);
}

} // namespace mlir::ptx::interpreter
