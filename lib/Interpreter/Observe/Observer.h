//===- Observer.h - Watches a launch --------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_OBSERVE_OBSERVER_H
#define PTX_LIB_INTERPRETER_OBSERVE_OBSERVER_H

#include "Program.h"

namespace mlir::ptx::interpreter {

struct AsyncOperation;
class Cluster;
struct Grid;
struct MbarrierEvent;
struct Rendezvous;

/// Sees what a launch does, and changes nothing of it. A launch that has
/// observers runs on one host thread.
class Observer {
public:
  virtual ~Observer() = default;

  /// The objects of a cluster that has finished are used again for a later one.
  virtual void onClusterStart(Cluster &) {}
  virtual void onClusterFinish(Cluster &) {}
  virtual void onBlockFinish(ThreadBlock &) {}
  virtual void onExit(Warp &, LaneMask) {}

  /// The lanes `reached` come to an instruction together, and its guard holds
  /// in `lanes`, which may be none.
  virtual void beforeInstruction(Warp &, const Instruction &, LaneMask reached,
                                 LaneMask lanes) {}
  /// The instruction has had its effect in these lanes. For a collective or a
  /// barrier this may come much later, after other instructions of the warp.
  virtual void afterInstruction(Warp &, const Instruction &, LaneMask) {}
  /// All members of a collective have come, and it is about to run.
  virtual void onMeet(Warp &, LaneMask) {}
  /// Each of the lanes is about to get the value of its source lane.
  virtual void onShuffle(Warp &, LaneMask, const NarrowWords &sources) {}

  /// The bytes have not yet been read or written.
  virtual void onAccess(Warp &, const AccessEvent &) {}

  virtual void onArrive(Warp &, LaneMask, const Rendezvous &) {}
  virtual void onOpen(const Rendezvous &) {}
  /// The lanes pass the latest opening.
  virtual void onLeave(Warp &, LaneMask, const Rendezvous &) {}
  virtual void onMbarrier(Warp &, unsigned lane, const MbarrierEvent &) {}

  virtual void onIssue(const AsyncOperation &) {}
  /// The accesses between these two are those of the operation.
  virtual void onAsyncBegin(const AsyncOperation &, LaneMask) {}
  virtual void onAsyncEnd(const AsyncOperation &, LaneMask) {}
};

/// Reports each instruction of the thread that the launch's options name.
std::unique_ptr<Observer> makeTracer(const Grid &grid);
/// Adds its counts to the profile of the launch's options when it is destroyed.
std::unique_ptr<Observer> makeProfiler(const Grid &grid);

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_OBSERVE_OBSERVER_H
