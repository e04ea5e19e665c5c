//===- WarpOrder.h - What the lanes of a warp know ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_CHECK_RACES_WARPORDER_H
#define PTX_LIB_INTERPRETER_CHECK_RACES_WARPORDER_H

#include "Check/Races/Clock.h"
#include "Memory/Access.h"

#include <deque>

namespace mlir::ptx::interpreter::races {

/// How many threads a scope includes, or how far apart two threads are.
enum class Reach : uint8_t { Block, Cluster, Device };
constexpr unsigned numReaches = 3;

Reach getReach(MemoryScope scope);
inline bool releases(MemoryOrder order) {
  return order == MemoryOrder::Release || order == MemoryOrder::AcqRel ||
         order == MemoryOrder::Sc;
}
inline bool acquires(MemoryOrder order) {
  return order == MemoryOrder::Acquire || order == MemoryOrder::AcqRel ||
         order == MemoryOrder::Sc;
}

/// What makes an access, which decides what tells of its end.
enum class Unit : uint8_t {
  // Each of these has a timeline in each warp that uses it.
  Copy,
  BulkRead,
  BulkWrite,
  Wgmma,
  TensorCore,
  TensorLoad,
  TensorStore,
  /// An operation that has ended when a phase of an mbarrier has.
  Signalling,
  Thread
};
constexpr unsigned numStreams = unsigned(Unit::Signalling);

/// The operations that a warp has given to one unit.
struct Stream {
  void commit(LaneMask lanes);
  /// Notes that the lanes wait for all groups but their `pending` latest.
  void waitForGroups(LaneMask lanes, Word pending);
  void waitUntil(LaneMask lanes, Time time);

  Timeline timeline = 0;
  /// The time of the latest operation.
  Time issued = 0;
  /// The time up to which each lane has waited for its own operations.
  NarrowWords awaited{};
  /// The lanes and the time of each recent commit, oldest first.
  std::deque<std::pair<LaneMask, Time>> groups;
};

/// A lane also knows all that it has done or awaited itself. That stays out of
/// its clocks until it tells others, so that lanes in step share their clocks.
class WarpOrder {
public:
  WarpOrder(Timeline timeline, LaneMask present)
      : timeline(timeline), absent(~present) {}

  /// All that the lanes know together. Their later accesses are not part of it.
  Knowledge publish(LaneMask lanes);
  void learn(LaneMask lanes, const Knowledge &knowledge);
  /// The lanes wait for each other, and exchange what they know.
  void meet(LaneMask lanes, LaneMask live, bool ordersMemory);
  /// The lanes come to know that all in the order `from` is before a fence.
  void fence(LaneMask lanes, Order from, Order to);

  void releaseFence(LaneMask lanes, Reach reach);
  void acquireFence(LaneMask lanes, Reach reach);
  /// What a relaxed write would release to threads this far away.
  Knowledge getFenced(LaneMask lanes, Reach reach) const;
  /// The lanes have read, without acquiring, what was released this far away.
  void observe(LaneMask lanes, Reach reach, const Knowledge &released);

  /// Null until the warp has used the unit.
  Stream *getStream(Unit unit) const { return streams[unsigned(unit)].get(); }
  Stream &addStream(Unit unit, Timeline number);
  void noteWait() { hasNewsForMemory = hasNewsForExecution = true; }

  /// The time up to which all lanes know each other's accesses.
  Time getMeeting(Order order) const {
    return order == Order::Memory ? lastSync : lastMeeting;
  }

  /// Also the number of the warp in its cluster.
  const Timeline timeline;
  /// The time of the accesses that it makes now.
  Time time = 1;
  LaneMap<Knowledge> known;
  /// What was known at the latest `tcgen05.fence::after_thread_sync`.
  LaneMap<Clock> beforeTensorFence;
  /// The warp's time at each of its recent `wgmma`, by their own times.
  std::array<Time, 64> wgmmaIssues{};

private:
  struct Fences {
    std::array<LaneMap<Knowledge>, numReaches> released, observed;
  };
  Fences &getFences();
  Knowledge getAsMemoryOrder(LaneMask lanes, Order order) const;

  /// The lanes that a last warp lacks.
  const LaneMask absent;
  Time lastSync = 0, lastMeeting = 0;
  /// Some lanes know more than their clocks, or than other lanes.
  bool hasNewsForMemory = false, hasNewsForExecution = false;
  std::array<std::unique_ptr<Stream>, numStreams> streams;
  std::unique_ptr<Fences> fences;
};

/// Whether a warp issues and awaits the operations of the unit as a whole.
inline bool isWarpWide(Unit unit) {
  return unit >= Unit::Wgmma && unit <= Unit::TensorStore;
}

} // namespace mlir::ptx::interpreter::races

#endif // PTX_LIB_INTERPRETER_CHECK_RACES_WARPORDER_H
