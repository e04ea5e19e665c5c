//===- Judge.h - Whether two accesses are a hazard ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_CHECK_RACES_JUDGE_H
#define PTX_LIB_INTERPRETER_CHECK_RACES_JUDGE_H

#include "Check/Races/ClusterOrder.h"
#include "ptx/Interpreter/Check.h"

namespace mlir::ptx::interpreter::races {

/// Compares earlier accesses with the current one, for lanes of it that know
/// the same. These are the rules of the memory model, and the exceptions that
/// hardware makes.
struct Judge {
  /// Sets the lanes of the event that are plainly harmless, and its slot.
  void assess(Event &earlier) const;
  /// The hazard that a lane of the event is to a lane of the current access.
  std::optional<FindingKind> decide(const Event &earlier, unsigned earlierLane,
                                    unsigned lane) const;

  bool isMorallyStrong(const Event &earlier) const;
  /// The lanes of the event that all lanes of the current access know to have
  /// ended, in the order.
  LaneMask getKnownLanes(const Event &earlier, Order order) const;

  const Event &current;
  StateSpace space;
  const Knowledge &knowledge;
  const ClusterOrder &cluster;
  /// Just one of these is set.
  const WarpOrder *warp = nullptr;
  const Operation *operation = nullptr;
  /// The instruction does not read through the first level of cache.
  bool bypassesCache = false;
  /// The access reads a tensor map that no fence has named.
  bool isUnacquiredMap = false;

private:
  LaneMask getKnownLanes(const Event &earlier, const Clock &clock) const;
  LaneMask getOwnLanes(const Event &earlier) const;
  Order getNeededOrder(const Event &earlier) const;
  std::optional<Order> getNeededFence(const Event &earlier) const;
  LaneMask getFencedLanes(const Event &earlier, Order fence) const {
    return isUnacquiredMap ? 0 : getKnownLanes(earlier, fence);
  }
  LaneMask getTensorFencedLanes(const Event &earlier) const;
  bool isOrderedByHardware(const Event &earlier, LaneMask lane) const;
  FindingKind classifyUnordered(const Event &earlier, LaneMask lane) const;
};

} // namespace mlir::ptx::interpreter::races

#endif // PTX_LIB_INTERPRETER_CHECK_RACES_JUDGE_H
