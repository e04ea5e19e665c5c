//===- Rendezvous.h - Where threads of several warps meet -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_SCHEDULE_RENDEZVOUS_H
#define PTX_LIB_INTERPRETER_SCHEDULE_RENDEZVOUS_H

#include "Program.h"

namespace mlir::ptx::interpreter {

struct Grid;

/// A barrier of a block or a cluster. Its owner decides when it opens.
struct Rendezvous {
  /// Writes the results of a waiting warp when the barrier opens.
  using Release = void (*)(Warp &, LaneMask, const Rendezvous &);

  void arrive(Warp &warp, LaneMask lanes);
  /// The lanes stay at their instruction until it opens.
  void wait(Warp &warp, LaneMask lanes, Release release = nullptr);
  /// Moves lanes past their instruction once the barrier has opened for them.
  void leave(Warp &warp, LaneMask lanes) const;
  void open(const Grid &grid);

  /// How many threads must arrive; 0 for all that have not exited.
  uint32_t expected = 0;
  unsigned arrivedWarps = 0;
  /// The threads that have given a predicate, and those for which it holds.
  unsigned voters = 0, ayes = 0;

  struct Waiter {
    Warp *warp;
    LaneMask lanes;
    Release release;
  };
  std::vector<Waiter> waiters;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_SCHEDULE_RENDEZVOUS_H
