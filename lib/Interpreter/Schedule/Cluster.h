//===- Cluster.h - Blocks that run together -------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_SCHEDULE_CLUSTER_H
#define PTX_LIB_INTERPRETER_SCHEDULE_CLUSTER_H

#include "Memory/TensorMemory.h"
#include "Schedule/AsyncQueue.h"
#include "Schedule/Rendezvous.h"
#include "Schedule/SpinDetector.h"
#include "Schedule/Warp.h"

namespace mlir::ptx::interpreter {

struct ThreadBlock {
  ThreadBlock(Cluster &cluster, unsigned rank);

  void start(const Dim3 &blockIndex);
  /// Opens each barrier at which all expected threads have arrived.
  void openBarriers();
  /// Called when its last thread has exited.
  void finish();

  Cluster &cluster;
  /// Its number in the cluster, and its position in the grid.
  const unsigned rank;
  Dim3 index{};

  std::deque<Warp> warps;
  unsigned liveWarps = 0;
  /// Both stay until the whole cluster has finished.
  std::vector<uint8_t> shared, tensorMemory;
  TensorAllocations tensorAllocations;
  std::array<Rendezvous, 16> barriers;
  /// A bit for each barrier at which a warp has arrived.
  unsigned busyBarriers = 0;

  /// The instructions that its warps have issued.
  uint64_t steps = 0;
  /// How many words recursive calls have saved.
  Word savedRegisters = 0;
};

/// The unit of work of a host thread. A launch without clusters has one for
/// each block.
class Cluster {
public:
  explicit Cluster(Grid &grid);

  enum class State : uint8_t {
    /// It has had a fair share of time.
    Running,
    /// It seems to wait for another cluster.
    Waiting,
    /// It loops for ever, unless another cluster writes global memory.
    Stuck,
    Finished,
    Faulted
  };

  /// Resets this object to run the grid's cluster with this number.
  void start(uint64_t clusterNumber, uint64_t time);
  /// `gridEvents` changes whenever another cluster may have written memory.
  State run(uint64_t gridEvents);
  /// Opens the cluster's barrier if all expected threads have arrived.
  void openBarrier();
  /// Faults, and says who waits for what.
  void failDeadlock();

  Grid &grid;
  uint64_t number = 0;
  Dim3 index{};
  std::deque<ThreadBlock> blocks;
  Rendezvous barrier;
  AsyncQueue async;
  AllocationCache allocations;
  std::optional<Fault> fault;

  /// The device's clock, which advances with each instruction that a warp
  /// issues.
  uint64_t clock = 0;
  uint64_t threadInstructions = 0;
  /// Counts whatever may let a waiting thread go on, such as stores.
  uint64_t events = 0;
  uint64_t globalAccesses = 0;
  /// Grows while threads seem to wait for global memory to change.
  uint64_t globalPolling = 0;
  /// What a poll adds to that if it reads the same address as the warp's last.
  static constexpr uint64_t repeatedPollWeight = 1024;

private:
  /// Gives each warp a slice, and says whether any has done more than wait.
  bool runRound();

  SpinDetector detector;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_SCHEDULE_CLUSTER_H
