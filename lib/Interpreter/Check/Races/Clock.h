//===- Clock.h - What is known to have happened ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A timeline is something that advances in order: the instructions of a warp,
// one stream of its asynchronous operations, or the phases of an mbarrier. An
// access has a time on one timeline, and is before whoever has a clock that
// reaches that time.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_CHECK_RACES_CLOCK_H
#define PTX_LIB_INTERPRETER_CHECK_RACES_CLOCK_H

#include "Memory/RegisterFile.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"

namespace mlir::ptx::interpreter::races {

/// Counts the steps of a timeline from 1.
using Time = uint32_t;
/// The number of a timeline within its cluster.
using Timeline = uint32_t;

/// How far the lanes of one timeline are known to have come. It tells two times
/// apart. A third is rounded up, which may hide a race but never invents one.
struct LaneTimes {
  static LaneTimes get(Time time, LaneMask lanes = allLanes) {
    return lanes == allLanes ? LaneTimes{time, time, 0}
                             : LaneTimes{0, time, lanes};
  }

  LaneMask getLanesAt(Time time) const {
    if (time <= ofAll)
      return allLanes;
    return time <= ofSome ? some : 0;
  }
  LaneTimes join(const LaneTimes &other) const;
  bool operator==(const LaneTimes &other) const {
    return ofAll == other.ofAll && ofSome == other.ofSome && some == other.some;
  }

  Time ofAll = 0, ofSome = 0;
  LaneMask some = 0;
};

struct Advance {
  bool operator==(const Advance &other) const {
    return timeline == other.timeline && times == other.times;
  }

  Timeline timeline;
  LaneTimes times;
};

/// A vector clock. Copies share their storage, so copying and comparing cost
/// the same for any size.
class Clock {
public:
  /// A timeline of the cluster that holds this clock.
  LaneTimes get(Timeline timeline) const {
    return own ? own->get(timeline) : LaneTimes();
  }
  LaneTimes getForeign(uint32_t cluster, Timeline timeline) const;

  void advance(ArrayRef<Advance> advances);
  void join(const Clock &other);
  /// The same knowledge for a holder outside the cluster, which is one of
  /// `numClusters`.
  Clock takeOut(uint32_t cluster, uint32_t numClusters) const;
  /// The reverse, for a holder in the cluster.
  Clock bringIn(uint32_t cluster) const;

  /// Equal knowledge in different storage counts as different.
  bool operator==(const Clock &other) const {
    return own == other.own && foreign == other.foreign;
  }

private:
  struct Timelines : llvm::RefCountedBase<Timelines> {
    LaneTimes get(Timeline timeline) const {
      return timeline < times.size() ? times[timeline] : LaneTimes();
    }

    SmallVector<LaneTimes, 8> times;
  };
  using TimelinesRef = llvm::IntrusiveRefCntPtr<const Timelines>;

  /// A radix tree by the number of the cluster. All trees of a launch have one
  /// height, and a join visits only the subtrees that differ.
  struct Node : llvm::RefCountedBase<Node> {
    static constexpr unsigned bitsPerLevel = 2, numChildren = 1 << bitsPerLevel;

    unsigned height = 0;
    std::array<llvm::IntrusiveRefCntPtr<const Node>, numChildren> children;
    TimelinesRef leaf;
  };
  using NodeRef = llvm::IntrusiveRefCntPtr<const Node>;

  static TimelinesRef join(const TimelinesRef &a, const TimelinesRef &b);
  static NodeRef join(const NodeRef &a, const NodeRef &b);
  const Timelines *findForeign(uint32_t cluster) const;

  TimelinesRef own;
  NodeRef foreign;
};

/// The senses in which a thread can know that an access has happened.
enum class Order : uint8_t {
  /// The causality order of the memory model.
  Memory,
  /// Also through what waits without ordering memory, such as a shuffle or a
  /// relaxed arrival. The orders below travel with this one.
  Execution,
  /// What a relaxed read has found released.
  Observed,
  // Each holds what came before a fence of its kind.
  DeviceFence,
  SharedProxyFence,
  GlobalProxyFence,
  MbarrierInitFence,
  TensorMapRelease,
  TensorMapAcquire,
  Tcgen05Fence
};

/// A clock for each order.
class Knowledge {
public:
  Clock &operator[](Order order) { return clocks[unsigned(order)]; }
  const Clock &operator[](Order order) const { return clocks[unsigned(order)]; }
  bool operator==(const Knowledge &other) const {
    return clocks == other.clocks;
  }
  bool isEmpty() const { return (*this)[Order::Execution] == Clock(); }

  void join(const Knowledge &other);
  Knowledge withoutMemoryOrder() const {
    Knowledge rest = *this;
    rest[Order::Memory] = {};
    return rest;
  }
  Knowledge takeOut(uint32_t cluster, uint32_t numClusters) const;
  Knowledge bringIn(uint32_t cluster) const;

private:
  std::array<Clock, unsigned(Order::Tcgen05Fence) + 1> clocks;
};

/// A value for each lane, which lanes that agree hold once.
template <typename T>
class LaneMap {
public:
  bool isUniform() const { return groups.size() == 1; }

  /// Calls `visit(value, lanes)` for each value that some of the lanes have.
  template <typename Visitor>
  void forEach(LaneMask lanes, Visitor visit) const {
    for (const Group &group : groups)
      if (group.lanes & lanes)
        visit(group.value, group.lanes & lanes);
  }
  T getJoined(LaneMask lanes) const {
    T joined;
    forEach(lanes, [&](const T &value, LaneMask) { joined.join(value); });
    return joined;
  }

  void join(LaneMask lanes, const T &added) {
    for (size_t i = 0, end = groups.size(); i < end; ++i) {
      if (!(groups[i].lanes & lanes))
        continue;
      if (LaneMask others = groups[i].lanes & ~lanes)
        groups.push_back({others, groups[i].value});
      groups[i].lanes &= lanes;
      groups[i].value.join(added);
    }
    mergeEqualGroups();
  }

private:
  struct Group {
    LaneMask lanes;
    T value;
  };

  void mergeEqualGroups() {
    for (size_t i = groups.size(); i-- > 1;) {
      for (size_t j = 0; j < i; ++j) {
        if (groups[j].value == groups[i].value) {
          groups[j].lanes |= groups[i].lanes;
          groups.erase(groups.begin() + i);
          break;
        }
      }
    }
  }

  SmallVector<Group, 1> groups = {{allLanes, T()}};
};

} // namespace mlir::ptx::interpreter::races

#endif // PTX_LIB_INTERPRETER_CHECK_RACES_CLOCK_H
