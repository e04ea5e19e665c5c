//===- RaceDetector.cpp - Finds accesses that lack an order ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Races/RaceDetector.h"

#include "Check/Races/History.h"
#include "Check/Races/Lifetimes.h"
#include "Check/Races/Roles.h"

namespace mlir::ptx::interpreter::races {

namespace {
/// What lasts as long as the objects of a cluster, which later ones use again.
struct ClusterState {
  Shadow &getShadow(const ThreadBlock &block, StateSpace space);

  std::optional<ClusterOrder> order;
  std::optional<Lifetimes> lifetimes;
  /// The shared and the tensor memory of each block.
  std::vector<std::optional<Shadow>> shadows;
};

/// The lanes of one instruction that do the same to an mbarrier.
struct MbarrierLanes {
  Warp *warp = nullptr;
  LaneMask lanes = 0;
  MbarrierEvent event{};
};

/// An access of an operation that is in progress.
struct OperationAccess {
  uint32_t event;
  StateSpace space;
  const ThreadBlock *owner;
  Word address;
};

/// Watches one launch. The device runs launches and copies one after another,
/// so nothing of it matters to the next.
class RaceDetector : public Observer {
public:
  RaceDetector(const Grid &grid, Checker &checker)
      : reports(grid, checker), history(reports), roles(grid.program) {}

  void onClusterStart(Cluster &cluster) override;
  void onClusterFinish(Cluster &cluster) override {
    getState(cluster).lifetimes->finishCluster();
  }
  void onBlockFinish(ThreadBlock &block) override {
    getState(block.cluster).lifetimes->finishBlock(block);
  }
  void onExit(Warp &warp, LaneMask lanes) override {
    getOrder(warp).exit(warp, lanes);
  }
  void afterInstruction(Warp &warp, const Instruction &instruction,
                        LaneMask lanes) override {
    if (instruction.kind != Behavior::Kind::Compute)
      finishEffect(warp, instruction, lanes);
  }
  void onMeet(Warp &warp, LaneMask lanes) override;
  void onAccess(Warp &warp, const AccessEvent &access) override;

  void onArrive(Warp &warp, LaneMask lanes,
                const Rendezvous &barrier) override {
    getOrder(warp).arrive(warp, lanes, barrier, getRole(warp).order);
  }
  // A barrier opens only in the cluster that has just arrived or exited.
  void onOpen(const Rendezvous &barrier) override {
    latestState->order->open(barrier);
  }
  void onLeave(Warp &warp, LaneMask lanes, const Rendezvous &barrier) override {
    getOrder(warp).leave(warp, lanes, barrier);
  }
  void onMbarrier(Warp &warp, unsigned lane,
                  const MbarrierEvent &event) override;

  void onIssue(const AsyncOperation &issued) override {
    getOrder(*issued.warp)
        .issue(issued,
               reports.internCalls(*issued.warp, getFirstLane(issued.lanes)));
  }
  void onAsyncBegin(const AsyncOperation &begun, LaneMask lanes) override;
  void onAsyncEnd(const AsyncOperation &ended, LaneMask lanes) override;

private:
  ClusterState &getState(const Cluster &cluster) {
    if (std::exchange(latestCluster, &cluster) != &cluster)
      latestState = &clusters[&cluster];
    return *latestState;
  }
  ClusterOrder &getOrder(const Warp &warp) {
    return *getState(warp.cluster).order;
  }
  const Role &getRole(const Warp &warp) {
    return roles[warp.program.code[warp.currentPc]];
  }

  void finishEffect(Warp &warp, const Instruction &instruction, LaneMask lanes);
  void freeTensorMemory(Warp &warp, const Instruction &instruction);
  void applyMbarrierLanes();
  /// Notes the accesses that the operation has made since the last call.
  void settleOperationAccesses(Warp &warp);

  Event makeEvent(Warp &warp, const MemoryAccess &access, unsigned lane);
  uint32_t addEvent(Warp &warp, const AccessEvent &access);
  void collectEvents();
  Shadow &getShadow(const AccessEvent &access, Word &base);

  Reports reports;
  History history;
  Roles roles;
  ReleasedMap released;

  std::unordered_map<const Cluster *, ClusterState> clusters;
  const Cluster *latestCluster = nullptr;
  ClusterState *latestState = nullptr;
  /// By the address of the allocation.
  llvm::DenseMap<Word, std::unique_ptr<Shadow>> globalShadows;

  /// The tensor maps that any acquiring fence has named.
  llvm::DenseSet<Word> acquiredMaps;

  MbarrierLanes mbarrierLanes;
  /// Null unless an operation is making its accesses.
  const Operation *operation = nullptr;
  LaneMask operationLanes = 0;
  SmallVector<OperationAccess> operationAccesses;
};
} // namespace

Shadow &ClusterState::getShadow(const ThreadBlock &block, StateSpace space) {
  bool isShared = space == StateSpace::Shared;
  std::optional<Shadow> &shadow = shadows[2 * block.rank + isShared];
  if (!shadow)
    shadow.emplace(isShared ? segmentStart + block.shared.size()
                            : block.tensorMemory.size());
  return *shadow;
}

void RaceDetector::onClusterStart(Cluster &cluster) {
  ClusterState &state = getState(cluster);
  state.order.emplace(cluster, released);
  state.lifetimes.emplace(cluster, *state.order, reports);
  state.shadows.resize(2 * cluster.blocks.size());
  for (std::optional<Shadow> &shadow : state.shadows)
    if (shadow)
      shadow->clear();
}

void RaceDetector::onMeet(Warp &warp, LaneMask lanes) {
  getOrder(warp)[warp].meet(lanes, warp.live,
                            getRole(warp).kind == Role::Kind::SyncWarp);
}

void RaceDetector::finishEffect(Warp &warp, const Instruction &instruction,
                                LaneMask lanes) {
  if (mbarrierLanes.lanes != 0)
    applyMbarrierLanes();
  if (history.awaitsValues())
    history.compareValues();
  const Role &role = roles[instruction];
  if (role.kind == Role::Kind::None)
    return;

  ClusterOrder &cluster = getOrder(warp);
  WarpOrder &own = cluster[warp];
  switch (role.kind) {
  case Role::Kind::Unknown:
  case Role::Kind::None:
    return;
  case Role::Kind::Collective:
  case Role::Kind::SyncWarp:
    // The lanes of a `bar.warp.sync` may come here in several groups.
    if (lanes == warp.live)
      own.meet(lanes, lanes, role.kind == Role::Kind::SyncWarp);
    return;
  case Role::Kind::Fence:
    if (acquires(role.order))
      own.acquireFence(lanes, role.reach);
    if (releases(role.order))
      own.releaseFence(lanes, role.reach);
    return;
  case Role::Kind::OrderFence:
    if (role.to == Order::TensorMapAcquire)
      forEachLane(lanes, [&](unsigned lane) {
        acquiredMaps.insert(warp.getAddress(instruction.operands[0], lane));
      });
    return own.fence(lanes, role.from, role.to);
  case Role::Kind::AsyncProxyFence:
    own.fence(lanes, Order::Memory, Order::SharedProxyFence);
    return own.fence(lanes, Order::Memory, Order::GlobalProxyFence);
  case Role::Kind::TensorFenceAfter:
    return own.beforeTensorFence.join(lanes,
                                      own.publish(lanes)[Order::Execution]);
  case Role::Kind::WaitForGroups: {
    Word pending = warp.get(instruction.operands[0], 0);
    if (role.unit == Unit::BulkWrite)
      cluster.wait(warp, lanes, Unit::BulkRead, pending);
    return cluster.wait(warp, lanes, role.unit, pending);
  }
  case Role::Kind::WaitForAll:
    return cluster.wait(warp, lanes, role.unit, std::nullopt);
  case Role::Kind::FreeTensorMemory:
    return freeTensorMemory(warp, instruction);
  }
}

/// Freeing columns counts as a write to them, after the warp's own accesses.
void RaceDetector::freeTensorMemory(Warp &warp,
                                    const Instruction &instruction) {
  constexpr Word columnBytes = 4, laneBytes = 512 * columnBytes;
  ClusterState &state = getState(warp.cluster);
  ClusterOrder &cluster = *state.order;
  for (Unit unit : {Unit::TensorLoad, Unit::TensorStore})
    cluster.wait(warp, allLanes, unit, std::nullopt);
  Word first = uint16_t(warp.get(instruction.operands[0], 0)) * columnBytes;
  Word size = uint32_t(warp.get(instruction.operands[1], 0)) * columnBytes;
  if (first + size > laneBytes)
    return;
  Event event = makeEvent(warp, {Access::Write, StateSpace::Tensor, size}, 0);
  Knowledge knowledge = cluster[warp].publish(allLanes);
  Judge judge{event, StateSpace::Tensor, knowledge, cluster, &cluster[warp]};
  Shadow &shadow = state.getShadow(warp.block, StateSpace::Tensor);
  for (Word at = first; at < warp.block.tensorMemory.size(); at += laneBytes)
    history.erase(shadow, at, at + size, judge);
}

void RaceDetector::applyMbarrierLanes() {
  auto [warp, lanes, event] = std::exchange(mbarrierLanes, {});
  ClusterOrder &cluster = getOrder(*warp);
  if (event.kind == MbarrierEvent::Kind::Update)
    return cluster.update(*warp, lanes, event, nullptr);
  unsigned lane = getFirstLane(lanes);
  if (cluster.passWait(*warp, lanes, event))
    reports.reportEarlyWait({makeEvent(*warp, {}, lane), lane}, event.address);
}

void RaceDetector::onMbarrier(Warp &warp, unsigned lane,
                              const MbarrierEvent &event) {
  using Kind = MbarrierEvent::Kind;
  if (event.kind == Kind::FailedWait)
    return;
  if (mbarrierLanes.lanes != 0 && mbarrierLanes.event.address != event.address)
    applyMbarrierLanes();
  ClusterState &state = getState(warp.cluster);
  if (event.kind != Kind::PassedWait)
    state.lifetimes->countBytes(
        event, [&] { return ThreadEvent{makeEvent(warp, {}, lane), lane}; });
  if (event.kind == Kind::Init)
    return state.order->initialize(event.address);
  if (event.kind == Kind::Invalidate)
    return;

  if (!operation) {
    mbarrierLanes = {&warp, mbarrierLanes.lanes | getLaneBit(lane), event};
    if (event.after.phase != event.before.phase)
      applyMbarrierLanes();
    return;
  }
  const ClusterOrder::Phases &phases = state.order->getPhases(event.address);
  for (const OperationAccess &access : operationAccesses) {
    if (Event &made = history.events[access.event];
        made.timeline == Event::unsignalled) {
      made.timeline = phases.timeline;
      made.time = phases.completed + 1;
    }
  }
  settleOperationAccesses(warp);
  state.order->update(warp, getLaneBit(lane), event, operation);
}

void RaceDetector::onAsyncBegin(const AsyncOperation &begun, LaneMask lanes) {
  if (mbarrierLanes.lanes != 0)
    applyMbarrierLanes();
  operation = &getOrder(*begun.warp).getOperation(begun);
  operationLanes = lanes;
}

void RaceDetector::settleOperationAccesses(Warp &warp) {
  for (const auto &[event, space, owner, address] : operationAccesses)
    if (owner)
      getState(warp.cluster)
          .lifetimes->noteAccess(
              {history.events[event], getFirstLane(operationLanes)},
              getLaneBit(getFirstLane(operationLanes)), operation->knowledge,
              *owner, space, address);
  operationAccesses.clear();
}

void RaceDetector::onAsyncEnd(const AsyncOperation &ended, LaneMask lanes) {
  settleOperationAccesses(*ended.warp);
  history.compareValues();
  operation = nullptr;
  getOrder(*ended.warp).finish(ended, lanes);
}

Event RaceDetector::makeEvent(Warp &warp, const MemoryAccess &access,
                              unsigned lane) {
  ClusterOrder &cluster = getOrder(warp);
  const WarpOrder &own = cluster[warp];
  Event event;
  event.cluster = cluster.number;
  event.warp = event.timeline = own.timeline;
  event.rank = warp.block.rank;
  event.pc = warp.currentPc;
  event.size = access.size;
  event.kind = access.kind;
  event.proxy = access.proxy;
  event.isOnMbarrier = access.isOnMbarrier;
  if (access.isStrong())
    event.scope = getReach(access.scope);
  if (!operation) {
    event.time = event.issueTime = own.time;
    event.calls = warp.depths[lane] ? reports.internCalls(warp, lane) : 0;
    event.isCollective =
        warp.program.code[event.pc].kind == Behavior::Kind::Collective;
    return event;
  }

  event.unit = operation->unit;
  if (event.unit == Unit::BulkWrite && !event.writes())
    event.unit = Unit::BulkRead;
  if (event.unit == Unit::Signalling)
    event.timeline = Event::unsignalled;
  else if (event.isAsync())
    event.timeline = own.getStream(event.unit)->timeline;
  event.time = operation->time;
  event.issueTime = operation->issueTime;
  event.calls = operation->calls;
  return event;
}

void RaceDetector::collectEvents() {
  SmallVector<Shadow *> shadows;
  for (auto &[address, shadow] : globalShadows)
    shadows.push_back(shadow.get());
  for (auto &[cluster, state] : clusters)
    for (std::optional<Shadow> &shadow : state.shadows)
      if (shadow)
        shadows.push_back(&*shadow);
  history.events.collect(shadows);
}

/// The many like accesses of an operation share one event.
uint32_t RaceDetector::addEvent(Warp &warp, const AccessEvent &access) {
  for (const OperationAccess &made : llvm::reverse(operationAccesses)) {
    const Event &event = history.events[made.event];
    if (made.space != access.space || made.owner != access.owner ||
        event.kind != access.access.kind ||
        event.isOnMbarrier != access.access.isOnMbarrier)
      continue;
    if (&made != &operationAccesses.back()) {
      std::swap(operationAccesses[&made - operationAccesses.data()],
                operationAccesses.back());
      history.forgetJudgements();
    }
    return operationAccesses.back().event;
  }
  if (history.events.isFull() && operationAccesses.empty() &&
      !history.awaitsValues())
    collectEvents();
  unsigned lane = getFirstLane(access.lanes);
  uint32_t index = history.events.add(makeEvent(warp, access.access, lane));
  history.forgetJudgements();
  if (operation)
    operationAccesses.push_back(
        {index, access.space, access.owner, access.getAddress(lane)});
  return index;
}

Shadow &RaceDetector::getShadow(const AccessEvent &access, Word &base) {
  if (access.owner)
    return getState(access.owner->cluster)
        .getShadow(*access.owner, access.space);
  const Allocation &allocation = *access.allocation;
  base = llvm::alignDown(allocation.address, Shadow::pageBytes);
  std::unique_ptr<Shadow> &shadow = globalShadows[allocation.address];
  if (!shadow)
    shadow =
        std::make_unique<Shadow>(allocation.address - base + allocation.size);
  return *shadow;
}

void RaceDetector::onAccess(Warp &warp, const AccessEvent &access) {
  const MemoryAccess &how = access.access;
  // The memory model does not cover textures and surfaces.
  if ((!access.owner && !access.allocation) || how.size == 0 ||
      how.proxy == Proxy::Texture || how.proxy == Proxy::Surface)
    return;
  ClusterState &state = getState(warp.cluster);
  ClusterOrder &cluster = *state.order;
  const Role &role = getRole(warp);
  uint32_t index = addEvent(warp, access);
  const Event &event = history.events[index];
  Word base = 0;
  Shadow &shadow = getShadow(access, base);
  ShadowedAccess part{access,
                      access.lanes,
                      shadow,
                      base,
                      std::nullopt,
                      role.hasUsedResult,
                      role.isStore ? &warp : nullptr};
  bool bypassesCache = role.bypassesCache || how.isStrong();
  bool isUnacquiredMap =
      how.proxy == Proxy::TensorMap &&
      !acquiredMaps.contains(access.getAddress(getFirstLane(access.lanes)));

  if (operation) {
    if (operation->unit != Unit::Copy)
      part.thread = getFirstLane(operationLanes);
    history.add(part, index,
                {event, access.space, operation->knowledge, cluster, nullptr,
                 operation, bypassesCache, isUnacquiredMap});
  } else {
    const WarpOrder &own = cluster[warp];
    own.known.forEach(access.lanes, [&](const Knowledge &known,
                                        LaneMask lanes) {
      part.lanes = lanes;
      history.add(part, index,
                  {event, access.space, known, cluster, &own, nullptr,
                   bypassesCache, isUnacquiredMap});
      history.forgetJudgements();
      if (unsigned lane = getFirstLane(lanes);
          access.owner && access.owner != &warp.block)
        state.lifetimes->noteAccess({event, lane}, lanes, known, *access.owner,
                                    access.space, access.getAddress(lane));
    });
  }

  if (how.isStrong() && ISA::writes(how.kind))
    cluster.release(warp, access, operation);
  // A `red` reads too, but is no part of an acquire pattern.
  if (how.isStrong() && role.hasResult)
    cluster.acquire(warp, access);
}

namespace {
class RaceCheck : public DeviceObserver {
public:
  explicit RaceCheck(Checker &checker) : checker(checker) {}

  void onLaunch(Grid &grid) override {
    grid.observers.push_back(std::make_unique<RaceDetector>(grid, checker));
  }

private:
  Checker &checker;
};
} // namespace

} // namespace mlir::ptx::interpreter::races

using namespace mlir::ptx;

std::unique_ptr<interpreter::DeviceObserver>
interpreter::makeRaceDetector(Checker &checker) {
  // FindingKinds.def lists the kinds of this check first.
  for (unsigned kind = 0; kind <= unsigned(FindingKind::Tcgen05Fence); ++kind)
    if (checker.getOptions().wants(FindingKind(kind)))
      return std::make_unique<races::RaceCheck>(checker);
  return nullptr;
}
