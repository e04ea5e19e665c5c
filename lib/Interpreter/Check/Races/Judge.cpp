//===- Judge.cpp - Whether two accesses are a hazard ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Races/Judge.h"

namespace mlir::ptx::interpreter::races {

bool Judge::isMorallyStrong(const Event &earlier) const {
  return earlier.scope && current.scope && earlier.proxy == current.proxy &&
         std::min(*earlier.scope, *current.scope) >=
             earlier.getDistance(current);
}

LaneMask Judge::getKnownLanes(const Event &earlier, const Clock &clock) const {
  return (earlier.cluster == current.cluster
              ? clock.get(earlier.timeline)
              : clock.getForeign(earlier.cluster, earlier.timeline))
      .getLanesAt(earlier.time);
}

LaneMask Judge::getKnownLanes(const Event &earlier, Order order) const {
  if (warp && order <= Order::Execution && earlier.isInWarpOf(current)) {
    if (!earlier.isAsync() && earlier.time <= warp->getMeeting(order))
      return allLanes;
    if (isWarpWide(earlier.unit) && getOwnLanes(earlier) != 0)
      return allLanes;
  }
  return getKnownLanes(earlier, knowledge[order]);
}

/// The lanes of the event that have made it, or awaited it, themselves.
LaneMask Judge::getOwnLanes(const Event &earlier) const {
  if (!warp || !earlier.isInWarpOf(current) || earlier.unit == Unit::Signalling)
    return 0;
  if (!earlier.isAsync())
    return allLanes;
  const NarrowWords &awaited = warp->getStream(earlier.unit)->awaited;
  LaneMask lanes = 0;
  for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
    lanes |= awaited[lane] >= earlier.time ? getLaneBit(lane) : 0;
  return lanes;
}

/// What the units other than that of `cp.async` write is in no thread's cache,
/// so within a cluster it is enough to hear of their end.
Order Judge::getNeededOrder(const Event &earlier) const {
  if (earlier.cluster != current.cluster)
    return Order::Memory;
  return space == StateSpace::Tensor ||
                 (earlier.isAsync() && earlier.unit != Unit::Copy)
             ? Order::Execution
             : Order::Memory;
}

/// The end of an operation implies the fence in the other direction.
std::optional<Order> Judge::getNeededFence(const Event &earlier) const {
  if (earlier.proxy != Proxy::Generic || earlier.isOnMbarrier ||
      space == StateSpace::Tensor)
    return std::nullopt;
  if (current.proxy == Proxy::TensorMap)
    return Order::TensorMapAcquire;
  if (current.proxy != Proxy::Async)
    return std::nullopt;
  return space == StateSpace::Global ? Order::GlobalProxyFence
                                     : Order::SharedProxyFence;
}

LaneMask Judge::getTensorFencedLanes(const Event &earlier) const {
  if (space != StateSpace::Tensor || !operation)
    return allLanes;
  // A commit implies the fence before it.
  if (earlier.unit == Unit::TensorCore)
    return current.unit == Unit::TensorCore
               ? allLanes
               : getKnownLanes(earlier, operation->beforeTensorFence);
  if (earlier.isInWarpOf(current))
    return allLanes;
  return getKnownLanes(earlier, operation->beforeTensorFence) &
         getKnownLanes(earlier, Order::Tcgen05Fence);
}

static Cell::Slot chooseSlot(const Event &earlier, const Event &current) {
  if (earlier.getDistance(current) != Reach::Block ||
      earlier.unit != current.unit)
    return Cell::OtherBlock;
  if (earlier.unit == Unit::Wgmma && earlier.warp / 4 == current.warp / 4)
    return Cell::OtherLane;
  return earlier.warp == current.warp && earlier.writes() <= current.writes()
             ? Cell::OtherLane
             : Cell::OtherWarp;
}

void Judge::assess(Event &earlier) const {
  earlier.slot = chooseSlot(earlier, current);
  earlier.harmless = allLanes;
  earlier.harmlessToSelf = 0;
  if ((!earlier.writes() && !current.writes()) || isMorallyStrong(earlier))
    return;
  earlier.harmless = getKnownLanes(earlier, getNeededOrder(earlier)) &
                     getTensorFencedLanes(earlier);
  if (std::optional<Order> fence = getNeededFence(earlier))
    earlier.harmless &= getFencedLanes(earlier, *fence);
  else if (earlier.harmless != allLanes)
    earlier.harmlessToSelf = getOwnLanes(earlier);
}

/// The orders that hold although no thread knows of the event's end.
bool Judge::isOrderedByHardware(const Event &earlier, LaneMask lane) const {
  // Both are parts of one operation.
  if (earlier.timeline == Event::unsignalled ||
      (operation && earlier.isInWarpOf(current) &&
       earlier.issueTime == current.issueTime && earlier.pc == current.pc))
    return true;
  const Clock &clock = knowledge[Order::Execution];
  if (earlier.unit == Unit::TensorCore && current.unit == Unit::TensorCore)
    return earlier.isInWarpOf(current) ||
           clock.get(earlier.warp).getLanesAt(earlier.issueTime) != 0;
  // A `wgmma` is one operation of four warps, and libraries let one thread
  // release its operands to the next bulk copy.
  if (earlier.unit == Unit::Wgmma && current.proxy == Proxy::Async)
    return llvm::any_of(
        cluster.getWarpgroup(earlier.warp), [&](const WarpOrder &member) {
          const Stream *stream = member.getStream(Unit::Wgmma);
          return stream && clock.get(stream->timeline).ofAll >= earlier.time;
        });
  return earlier.isOnMbarrier && earlier.writes() && current.isOnMbarrier &&
         (getKnownLanes(earlier, Order::MbarrierInitFence) & lane);
}

FindingKind Judge::classifyUnordered(const Event &earlier,
                                     LaneMask lane) const {
  bool isSameWarp = earlier.isInWarpOf(current);
  bool isExecuted = getKnownLanes(earlier, Order::Execution) & lane;
  if (earlier.isOnMbarrier && earlier.writes() && !current.writes() &&
      current.isOnMbarrier)
    return isExecuted ? FindingKind::WeakOrder : FindingKind::MbarrierInit;
  // A pipeline is taken down without a wait for its last commits.
  if (earlier.isOnMbarrier && earlier.unit == Unit::TensorCore &&
      current.isOnMbarrier)
    return FindingKind::WeakOrder;
  // A store that follows a load usually depends on the loaded registers. The
  // queue may have done either first.
  bool isInOrder = earlier.issueTime < current.issueTime;
  if (isSameWarp && (isInOrder ? earlier : current).unit == Unit::TensorLoad &&
      (isInOrder ? current : earlier).unit == Unit::TensorStore)
    return FindingKind::Tcgen05Fence;
  if (isExecuted) {
    bool lacksOnlyAcquire = getKnownLanes(earlier, Order::Observed) & lane;
    bool isSameCluster = earlier.cluster == current.cluster;
    if (!earlier.writes() || (current.proxy == Proxy::Async && isSameCluster) ||
        (lacksOnlyAcquire && bypassesCache && !isSameCluster) ||
        (isSameWarp && (earlier.isCollective || current.isCollective)))
      return FindingKind::WeakOrder;
  }
  return (earlier.isAsync() && !isExecuted) || current.isAsync()
             ? FindingKind::AsyncRace
             : FindingKind::Race;
}

std::optional<FindingKind>
Judge::decide(const Event &earlier, unsigned earlierLane, unsigned lane) const {
  LaneMask bit = getLaneBit(earlierLane);
  LaneMask ordered = getKnownLanes(earlier, getNeededOrder(earlier)) |
                     (getOwnLanes(earlier) & getLaneBit(lane));
  std::optional<FindingKind> kind;
  if (!(ordered & bit)) {
    if (isOrderedByHardware(earlier, bit))
      return std::nullopt;
    kind = classifyUnordered(earlier, bit);
    if (kind != FindingKind::WeakOrder)
      return kind;
  }
  if (std::optional<Order> fence = getNeededFence(earlier);
      fence && !(getFencedLanes(earlier, *fence) & bit)) {
    if (!earlier.writes())
      return FindingKind::Refill;
    return earlier.unit == Unit::Copy ? FindingKind::CopyProxy
                                      : FindingKind::ProxyFence;
  }
  if (!(getTensorFencedLanes(earlier) & bit))
    return FindingKind::Tcgen05Fence;
  return kind;
}

} // namespace mlir::ptx::interpreter::races
