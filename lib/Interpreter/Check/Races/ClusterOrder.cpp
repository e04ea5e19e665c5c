//===- ClusterOrder.cpp - Synchronisation within a cluster ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Races/ClusterOrder.h"

#include "llvm/ADT/Sequence.h"

namespace mlir::ptx::interpreter::races {

ClusterOrder::ClusterOrder(const Cluster &cluster, ReleasedMap &toDevice)
    : number(cluster.number), cluster(cluster),
      warpsPerBlock(cluster.blocks.front().warps.size()),
      blocks(cluster.blocks.size()), toDevice(toDevice) {
  for (const ThreadBlock &block : cluster.blocks)
    for (const Warp &warp : block.warps)
      warps.emplace_back(numTimelines++, warp.live);
}

bool ClusterOrder::knowsBlock(const Clock &clock, unsigned rank) const {
  return llvm::any_of(llvm::seq(warpsPerBlock), [&](unsigned index) {
    return clock.get(rank * warpsPerBlock + index).ofSome != 0;
  });
}

//===----------------------------------------------------------------------===//
// Barriers
//===----------------------------------------------------------------------===//

void ClusterOrder::exit(const Warp &warp, LaneMask lanes) {
  blocks[warp.block.rank].exited.join((*this)[warp].publish(lanes));
}

void ClusterOrder::arrive(const Warp &warp, LaneMask lanes,
                          const Rendezvous &barrier, MemoryOrder order) {
  WarpOrder &own = (*this)[warp];
  Knowledge &arriving = barriers[&barrier].arriving;
  // A barrier takes the exit of a thread for its arrival.
  Knowledge published = own.publish(lanes | ~warp.live);
  if (releases(order))
    return arriving.join(published);
  arriving.join(published.withoutMemoryOrder());
  arriving.join(own.getFenced(lanes, Reach::Cluster));
}

void ClusterOrder::open(const Rendezvous &barrier) {
  Barrier &state = barriers[&barrier];
  state.opened = std::exchange(state.arriving, {});
  for (auto [block, own] : llvm::zip(cluster.blocks, blocks)) {
    bool isOwner = &barrier >= block.barriers.begin() &&
                   &barrier < block.barriers.end() && barrier.expected == 0;
    if (isOwner || &barrier == &cluster.barrier)
      state.opened.join(own.exited);
  }
}

void ClusterOrder::leave(const Warp &warp, LaneMask lanes,
                         const Rendezvous &barrier) {
  (*this)[warp].learn(lanes == warp.live ? allLanes : lanes,
                      barriers[&barrier].opened);
}

//===----------------------------------------------------------------------===//
// Release and acquire patterns
//===----------------------------------------------------------------------===//

/// Shared memory is out of the reach of other clusters.
static Reach getReach(const AccessEvent &event) {
  return std::min(getReach(event.access.scope),
                  event.owner ? Reach::Cluster : Reach::Device);
}

void ClusterOrder::release(const Warp &warp, const AccessEvent &event,
                           const Operation *operation) {
  WarpOrder &own = (*this)[warp];
  std::pair writer(number, own.timeline);
  bool isRelease = releases(event.access.order);
  Knowledge published;
  if (isRelease)
    published = operation ? operation->knowledge : own.publish(event.lanes);

  std::array maps = {&blocks[warp.block.rank].released, &toCluster, &toDevice};
  for (auto [index, map] : llvm::enumerate(maps)) {
    auto reach = Reach(index);
    Knowledge knowledge;
    if (reach <= getReach(event))
      knowledge = isRelease || operation ? published
                                         : own.getFenced(event.lanes, reach);
    // A relaxed flag still tells that its thread has come this far. Atomics
    // mostly count and do not signal, and are too many to follow.
    if (reach == Reach::Device && reach <= getReach(event) && !isRelease &&
        !operation && event.access.kind == Access::Write)
      knowledge[Order::Execution].join(
          own.publish(event.lanes)[Order::Execution]);
    if (reach == Reach::Device)
      knowledge = knowledge.takeOut(number, getVolume(cluster.grid.clusters));
    // An atomic continues a release sequence, and another's store ends it.
    bool mayEnd = event.access.kind == Access::Write && !map->empty();
    if (!mayEnd && knowledge.isEmpty())
      continue;
    forEachLane(event.lanes, [&, map = map](unsigned lane) {
      if (auto old = mayEnd ? map->find(event.bytes[lane]) : map->end();
          old != map->end() && old->second.writer != writer)
        map->erase(old);
      if (knowledge.isEmpty())
        return;
      Released &released = (*map)[event.bytes[lane]];
      released.knowledge.join(knowledge);
      released.writer = writer;
    });
  }
}

void ClusterOrder::acquire(const Warp &warp, const AccessEvent &event) {
  std::array maps = {&blocks[warp.block.rank].released, &toCluster, &toDevice};
  for (auto [index, map] : llvm::enumerate(maps)) {
    auto reach = Reach(index);
    if (reach > getReach(event) || map->empty())
      continue;
    // The lanes of one instruction pool what they find, which keeps their
    // clocks shared.
    Knowledge found;
    LaneMask lanes = 0;
    forEachLane(event.lanes, [&, map = map](unsigned lane) {
      if (auto entry = map->find(event.bytes[lane]); entry != map->end()) {
        found.join(entry->second.knowledge);
        lanes |= getLaneBit(lane);
      }
    });
    if (lanes == 0)
      continue;
    if (reach == Reach::Device)
      found = found.bringIn(number);
    if (acquires(event.access.order))
      (*this)[warp].learn(lanes, found);
    else
      (*this)[warp].observe(lanes, reach, found);
  }
}

//===----------------------------------------------------------------------===//
// Asynchronous operations
//===----------------------------------------------------------------------===//

static Unit getUnit(const AsyncOperation &operation) {
  switch (operation.stream) {
  case AsyncStream::None:
    // Nothing tells of the end of the others, so they count as the thread's.
    return operation.mbarriers.empty() ? Unit::Thread : Unit::Signalling;
  case AsyncStream::Copy:
    return Unit::Copy;
  case AsyncStream::BulkGroup:
    return Unit::BulkWrite;
  case AsyncStream::Wgmma:
    return Unit::Wgmma;
  case AsyncStream::TensorCore:
    return Unit::TensorCore;
  case AsyncStream::TensorLoad:
    return Unit::TensorLoad;
  case AsyncStream::TensorStore:
    return Unit::TensorStore;
  }
  llvm_unreachable("unknown stream");
}

Stream &ClusterOrder::getStream(WarpOrder &warp, Unit unit) {
  Stream *stream = warp.getStream(unit);
  return stream ? *stream : warp.addStream(unit, numTimelines++);
}

void ClusterOrder::issue(const AsyncOperation &operation, uint32_t calls) {
  WarpOrder &own = (*this)[*operation.warp];
  Unit unit = getUnit(operation);
  Time time = own.time, issueTime = own.time;
  auto enter = [&](Unit streamUnit) {
    Stream &stream = getStream(own, streamUnit);
    if (operation.endsGroup)
      stream.commit(operation.lanes);
    else
      time = ++stream.issued;
  };
  if (unit < Unit::Signalling)
    enter(unit);
  if (unit == Unit::BulkWrite)
    enter(Unit::BulkRead);
  if (!operation.perform)
    return;
  if (unit == Unit::Wgmma)
    own.wgmmaIssues[time % own.wgmmaIssues.size()] = issueTime;
  operations.insert({operation.number,
                     {own.publish(operation.lanes),
                      own.beforeTensorFence.getJoined(operation.lanes), unit,
                      time, issueTime, calls, operation.lanes}});
}

void ClusterOrder::finish(const AsyncOperation &operation, LaneMask lanes) {
  bool hasOnlyRead = operation.unreadLanes & lanes;
  if (!hasOnlyRead && (getOperation(operation).remainingLanes &= ~lanes) == 0)
    operations.erase(operation.number);
}

/// A `wgmma` cannot end before all four warps have issued it.
void ClusterOrder::shareWarpgroupProgress(WarpOrder &warp,
                                          const Stream &stream) {
  Time ended = stream.awaited.front();
  SmallVector<Advance, 4> advances;
  for (const WarpOrder &other : getWarpgroup(warp.timeline)) {
    const Stream *its = other.getStream(Unit::Wgmma);
    if (its && ended != 0 && its->issued - ended < other.wgmmaIssues.size())
      advances.push_back(
          {other.timeline,
           LaneTimes::get(
               other.wgmmaIssues[ended % other.wgmmaIssues.size()])});
  }
  Knowledge knowledge;
  knowledge[Order::Execution].advance(advances);
  warp.learn(allLanes, knowledge);
}

void ClusterOrder::wait(const Warp &warp, LaneMask lanes, Unit unit,
                        std::optional<Word> pending) {
  WarpOrder &own = (*this)[warp];
  Stream *stream = own.getStream(unit);
  if (!stream)
    return;
  if (pending)
    stream->waitForGroups(lanes, *pending);
  else
    stream->waitUntil(lanes, stream->issued);
  own.noteWait();
  if (unit == Unit::Wgmma)
    shareWarpgroupProgress(own, *stream);
}

//===----------------------------------------------------------------------===//
// Mbarriers
//===----------------------------------------------------------------------===//

ClusterOrder::Phases &ClusterOrder::getPhases(Word mbarrier) {
  auto [entry, isNew] = mbarriers.try_emplace(mbarrier);
  if (isNew)
    entry->second.timeline = numTimelines++;
  return entry->second;
}

void ClusterOrder::initialize(Word mbarrier) {
  Phases &phases = getPhases(mbarrier);
  phases.completedBeforeInit = phases.completed;
  phases.arriving = phases.arrived = {};
}

/// An operation tells of its own end, and of those before it in its stream. It
/// does not release what its thread did earlier.
static Knowledge getSignal(const Operation &operation, const WarpOrder &issuer,
                           LaneMask lanes) {
  Knowledge signal = operation.knowledge.withoutMemoryOrder();
  if (operation.unit >= Unit::Signalling)
    return signal;
  Advance ended{issuer.getStream(operation.unit)->timeline,
                LaneTimes::get(operation.time,
                               isWarpWide(operation.unit) ? allLanes : lanes)};
  signal[Order::Memory].advance(ended);
  signal[Order::Execution].advance(ended);
  return signal;
}

void ClusterOrder::update(const Warp &warp, LaneMask lanes,
                          const MbarrierEvent &event,
                          const Operation *operation) {
  Phases &phases = getPhases(event.address);
  auto &[toBlock, toWider] = phases.arriving;
  WarpOrder &own = (*this)[warp];
  const MbarrierUpdate &update = event.update;
  if (operation) {
    toBlock.join(getSignal(*operation, own, lanes));
  } else if (update.arrivals > 0 || update.expectedBytes != 0 ||
             update.completedBytes != 0) {
    bool isRemote = event.address >> rankShift != warp.block.rank;
    Reach needed = isRemote ? Reach::Cluster : Reach::Block;
    Knowledge published = own.publish(lanes);
    if (isRemote || !releases(update.order))
      toBlock.join(published.withoutMemoryOrder());
    if (getReach(update.scope) >= needed)
      (isRemote ? toWider : toBlock)
          .join(releases(update.order) ? published
                                       : own.getFenced(lanes, needed));
  }
  if (event.after.phase != event.before.phase) {
    toBlock[Order::Execution].advance(
        Advance{phases.timeline, LaneTimes::get(++phases.completed)});
    phases.arrived = phases.arriving;
  }
  if (!operation)
    phases.seenByArrival[own.timeline] = phases.completed;
}

bool ClusterOrder::passWait(const Warp &warp, LaneMask lanes,
                            const MbarrierEvent &event) {
  const Phases &phases = getPhases(event.address);
  WarpOrder &own = (*this)[warp];
  Time known = std::max(phases.completedBeforeInit,
                        phases.seenByArrival.lookup(own.timeline));
  own.known.forEach(lanes, [&](const Knowledge &knowledge, LaneMask) {
    known =
        std::max(known, knowledge[Order::Execution].get(phases.timeline).ofAll);
  });

  for (auto [index, arrived] : llvm::enumerate(phases.arrived)) {
    if (arrived.isEmpty() || Reach(index) > getReach(event.update.scope))
      continue;
    if (acquires(event.update.order))
      own.learn(lanes, arrived);
    else
      own.observe(lanes, Reach(index), arrived);
  }
  return known + 2 <= phases.completed;
}

} // namespace mlir::ptx::interpreter::races
