//===- Profile.h - Counts for each source line ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_INTERPRETER_PROFILE_H
#define PTX_INTERPRETER_PROFILE_H

#include "ptx/Interpreter/Fault.h"

#include <map>

namespace mlir::ptx::interpreter {

/// What the instructions of one line have done. All counts are exact.
struct LineCounts {
  LineCounts &operator+=(const LineCounts &other);

  /// Counted once for each group of a warp's threads that runs together.
  uint64_t warpInstructions = 0;
  /// Counted once for each thread, whether or not its guard holds.
  uint64_t threadInstructions = 0;
  /// Branches after which the threads that ran together are in several places.
  uint64_t divergentBranches = 0;
  /// Accesses of a warp to global memory, and the 32-byte sectors of each.
  uint64_t globalRequests = 0, globalSectors = 0;
  /// Accesses of a warp to shared memory, and the further passes that they need
  /// because threads want different words of one bank.
  uint64_t sharedRequests = 0, bankConflicts = 0;
};

/// The counts of any number of launches.
class Profile {
public:
  /// A file and a line: those of `.loc`, or else of the instruction itself.
  using Line = std::pair<std::string, unsigned>;

  /// Prints a table with a row for each line, and the total.
  void print(raw_ostream &os) const;
  LineCounts getTotal() const;

  std::map<Line, LineCounts> lines;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_INTERPRETER_PROFILE_H
