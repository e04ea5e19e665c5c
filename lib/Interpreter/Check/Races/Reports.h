//===- Reports.h - Words the hazards of ordering --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_CHECK_RACES_REPORTS_H
#define PTX_LIB_INTERPRETER_CHECK_RACES_REPORTS_H

#include "Check/Races/Shadow.h"
#include "Check/Reporter.h"

namespace mlir::ptx::interpreter::races {

/// One thread's part of an event.
struct ThreadEvent {
  Event event;
  unsigned lane;
};

/// Two accesses to the same byte that are a hazard.
struct Conflict {
  FindingKind kind;
  ThreadEvent current, earlier;
  StateSpace space;
  Word address;
  /// The earlier one is known to have been executed, but not to be visible.
  bool isExecuted;
};

class Reports {
public:
  Reports(const Grid &grid, Checker &checker)
      : grid(grid), reporter(grid, checker) {}

  /// A number for the calls that the lane is inside; 0 if there are none.
  uint32_t internCalls(const Warp &warp, unsigned lane);

  void report(const Conflict &conflict);
  /// An access to the memory of a block that may not be running.
  void reportAbsentBlock(const ThreadEvent &access, const Dim3 &block,
                         StateSpace space, Word address, bool hasExited);
  void reportEarlyWait(const ThreadEvent &wait, Word mbarrier);
  void reportExtraBytes(const ThreadEvent &delivery, Word mbarrier,
                        int64_t count);

private:
  Finding::Access describe(const Twine &action, const ThreadEvent &made) const;

  const Grid &grid;
  Reporter reporter;
  /// The calls outside the innermost, and the place of that.
  std::vector<std::pair<uint32_t, Pc>> calls = {{}};
  llvm::DenseMap<std::pair<uint32_t, Pc>, uint32_t> callIndices;
};

} // namespace mlir::ptx::interpreter::races

#endif // PTX_LIB_INTERPRETER_CHECK_RACES_REPORTS_H
