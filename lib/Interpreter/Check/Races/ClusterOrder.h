//===- ClusterOrder.h - Synchronisation within a cluster ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_CHECK_RACES_CLUSTERORDER_H
#define PTX_LIB_INTERPRETER_CHECK_RACES_CLUSTERORDER_H

#include "Check/Races/Shadow.h"
#include "Schedule/Cluster.h"
#include "Schedule/Mbarrier.h"

#include <unordered_map>

namespace mlir::ptx::interpreter::races {

/// What has been released through one location to one set of threads.
struct Released {
  Knowledge knowledge;
  /// The cluster and the warp that wrote last.
  std::pair<uint32_t, Timeline> writer;
};

/// By the host's address of the location.
using ReleasedMap = std::unordered_map<const uint8_t *, Released>;

/// An asynchronous operation between its issue and its end.
struct Operation {
  /// What its threads knew when they issued it.
  Knowledge knowledge;
  Clock beforeTensorFence;
  Unit unit;
  /// Its time on its stream, and that of its warp.
  Time time, issueTime;
  uint32_t calls;
  LaneMask remainingLanes;
};

/// Follows what the threads of one cluster learn from each other.
class ClusterOrder {
public:
  /// `toDevice` is shared by all clusters of the launch.
  ClusterOrder(const Cluster &cluster, ReleasedMap &toDevice);

  WarpOrder &operator[](const Warp &warp) {
    return warps[warp.block.rank * warpsPerBlock + warp.index];
  }
  /// The warps of the same warpgroup as the one with this number.
  auto getWarpgroup(unsigned number) const {
    constexpr unsigned size = 4;
    unsigned index = number % warpsPerBlock, first = index - index % size;
    auto block = warps.begin() + (number - index);
    return llvm::make_range(block + first,
                            block + std::min(first + size, warpsPerBlock));
  }
  /// Whether the clock knows of anything that the block has done.
  bool knowsBlock(const Clock &clock, unsigned rank) const;
  /// What the exited threads of the block knew.
  const Knowledge &getExited(unsigned rank) const {
    return blocks[rank].exited;
  }

  void exit(const Warp &warp, LaneMask lanes);
  void arrive(const Warp &warp, LaneMask lanes, const Rendezvous &barrier,
              MemoryOrder order);
  void open(const Rendezvous &barrier);
  void leave(const Warp &warp, LaneMask lanes, const Rendezvous &barrier);

  /// For a strong access. `operation` is null if the warp makes it itself.
  void release(const Warp &warp, const AccessEvent &event,
               const Operation *operation);
  void acquire(const Warp &warp, const AccessEvent &event);

  void issue(const AsyncOperation &operation, uint32_t calls);
  Operation &getOperation(const AsyncOperation &operation) {
    return operations.at(operation.number);
  }
  void finish(const AsyncOperation &operation, LaneMask lanes);
  /// Without `pending`, it also covers what no commit has.
  void wait(const Warp &warp, LaneMask lanes, Unit unit,
            std::optional<Word> pending);

  struct Phases {
    Timeline timeline = 0;
    /// Counts on when the mbarrier is initialized again.
    Time completed = 0, completedBeforeInit = 0;
    /// What arrivals so far have given to waits of each scope, and the same
    /// when the latest phase completed.
    std::array<Knowledge, 2> arriving, arrived;
    /// For each warp, `completed` after its latest arrival.
    llvm::SmallDenseMap<Timeline, Time> seenByArrival;
  };
  /// The address is one in shared::cluster.
  Phases &getPhases(Word mbarrier);
  void initialize(Word mbarrier);
  /// `operation` is null if the lanes themselves make the update.
  void update(const Warp &warp, LaneMask lanes, const MbarrierEvent &event,
              const Operation *operation);
  /// Says whether the lanes could have passed before the latest two phases.
  bool passWait(const Warp &warp, LaneMask lanes, const MbarrierEvent &event);

  const uint32_t number;

private:
  struct Barrier {
    Knowledge arriving, opened;
  };
  struct Block {
    Knowledge exited;
    ReleasedMap released;
  };

  Stream &getStream(WarpOrder &warp, Unit unit);
  void shareWarpgroupProgress(WarpOrder &warp, const Stream &stream);

  const Cluster &cluster;
  const unsigned warpsPerBlock;
  Timeline numTimelines = 0;
  std::deque<WarpOrder> warps;
  std::vector<Block> blocks;
  llvm::SmallDenseMap<const Rendezvous *, Barrier, 4> barriers;
  std::unordered_map<Word, Phases> mbarriers;
  /// By AsyncOperation::number.
  std::unordered_map<uint64_t, Operation> operations;
  ReleasedMap toCluster;
  ReleasedMap &toDevice;
};

} // namespace mlir::ptx::interpreter::races

#endif // PTX_LIB_INTERPRETER_CHECK_RACES_CLUSTERORDER_H
