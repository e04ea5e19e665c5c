//===- AsyncQueue.h - Work that is issued and not yet done ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_SCHEDULE_ASYNCQUEUE_H
#define PTX_LIB_INTERPRETER_SCHEDULE_ASYNCQUEUE_H

#include "Program.h"

#include <list>

namespace mlir::ptx::interpreter {

/// The operations that one kind of commit or wait covers.
enum class AsyncStream : uint8_t {
  /// No wait covers the operation; only its mbarriers show that it has ended.
  None,
  Copy,
  BulkGroup,
  Wgmma,
  /// `tcgen05.mma`, `cp` and `shift`.
  TensorCore,
  TensorLoad,
  TensorStore
};

struct AsyncOperation {
  using Step = std::function<void(Warp &, LaneMask)>;

  AsyncStream stream = AsyncStream::None;
  /// The threads that issued it, and for which it is still to be done.
  LaneMask lanes = 0;
  /// Does the work for some of those. It holds copies of the registers that
  /// were read at the issue, and makes its accesses only now. It may be null.
  Step perform = nullptr;
  /// If set, runs before `perform`, and is all that `wait_group.read` awaits.
  Step readSources = nullptr;
  /// The shared::cluster addresses of the mbarriers that `perform` signals.
  SmallVector<uint32_t, 2> mbarriers = {};
  /// The earlier operations of these threads in the stream end before it.
  bool followsStream = false;

  // The queue sets the rest.
  Warp *warp = nullptr;
  Pc pc = 0;
  /// Counts the operations of the cluster.
  uint64_t number = 0;
  /// The lanes for which `readSources` is still to run.
  LaneMask unreadLanes = 0;
  /// It is no operation, but the mark that a commit leaves.
  bool endsGroup = false;
};

/// The asynchronous work of a cluster. Each operation is done as late as the
/// program allows, so that a missing wait gives a wrong result.
class AsyncQueue {
public:
  /// The operation belongs to the warp's current instruction.
  void issue(Warp &warp, AsyncOperation operation);
  /// Makes a group of the lanes' operations in the stream since the last one.
  void commitGroup(Warp &warp, LaneMask lanes, AsyncStream stream);
  /// Finishes all groups of each lane but its `pending` latest.
  void waitForGroups(Warp &warp, LaneMask lanes, AsyncStream stream,
                     Word pending, bool onlyReads = false);
  /// Finishes all that the lanes have issued to the stream, in groups or not.
  void waitForAll(Warp &warp, LaneMask lanes, AsyncStream stream);
  /// Finishes those of the lanes' operations that have read their sources.
  void waitForStarted(Warp &warp, LaneMask lanes);

  // Each says whether there was an operation to finish.
  /// Finishes the oldest that signals the mbarrier.
  bool finishNextFor(Word mbarrier);
  bool finishOldest();
  /// Finishes all that the block has issued.
  void finishAll(const ThreadBlock &block);

  void clear() { operations.clear(); }

private:
  using Iterator = std::list<AsyncOperation>::iterator;

  /// Gives the next operation.
  Iterator finish(Iterator operation, LaneMask lanes, bool onlyReads = false);
  void finishBefore(Iterator end, const Warp &warp, LaneMask lanes,
                    AsyncStream stream, bool onlyReads = false);

  /// Oldest first.
  std::list<AsyncOperation> operations;
  uint64_t numIssued = 0;
  bool isRunning = false;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_SCHEDULE_ASYNCQUEUE_H
