//===- Lifetimes.h - What must end before a block does --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_CHECK_RACES_LIFETIMES_H
#define PTX_LIB_INTERPRETER_CHECK_RACES_LIFETIMES_H

#include "Check/Races/ClusterOrder.h"
#include "Check/Races/Reports.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::ptx::interpreter::races {

/// Finds accesses to the memory of a block that may not be running, and bytes
/// that an mbarrier is left with. It serves one cluster.
class Lifetimes {
public:
  Lifetimes(const Cluster &cluster, const ClusterOrder &order, Reports &reports)
      : order(order), reports(reports), blocks(cluster.blocks.size()) {}

  /// For an access of an operation, or one to another block.
  void noteAccess(const ThreadEvent &access, LaneMask lanes,
                  const Knowledge &knowledge, const ThreadBlock &owner,
                  StateSpace space, Word address);
  /// `describe` gives the instruction that causes the event.
  void countBytes(const MbarrierEvent &event,
                  function_ref<ThreadEvent()> describe);
  void finishBlock(const ThreadBlock &block);
  void finishCluster();

private:
  struct Visit {
    ThreadEvent access;
    LaneMask lanes;
    StateSpace space;
    Word address;
  };
  struct Block {
    bool hasExited = false;
    /// The latest access of each instruction on each timeline.
    llvm::MapVector<std::pair<Timeline, Pc>, Visit> visits;
  };
  struct Surplus {
    ThreadEvent delivery;
    int64_t bytes;
  };

  const ClusterOrder &order;
  Reports &reports;
  std::vector<Block> blocks;
  /// The mbarriers that have got more bytes than they expect so far.
  std::map<Word, Surplus> surpluses;
};

} // namespace mlir::ptx::interpreter::races

#endif // PTX_LIB_INTERPRETER_CHECK_RACES_LIFETIMES_H
