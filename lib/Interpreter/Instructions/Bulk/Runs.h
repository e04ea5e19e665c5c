//===- Runs.h - The bytes that one side of a copy covers ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_INSTRUCTIONS_BULK_RUNS_H
#define PTX_LIB_INTERPRETER_INSTRUCTIONS_BULK_RUNS_H

#include "ptx/Semantics/Numbers.h"

#include <vector>

namespace mlir::ptx::interpreter {

using semantics::Word;

/// A copy reads its source into a buffer, and writes its target from that.
using Buffer = std::vector<uint8_t>;

/// Bulk copies move multiples of this many bytes.
constexpr unsigned chunkBytes = 16;

/// Bytes that are consecutive both in memory and in the buffer.
struct Run {
  bool operator==(const Run &other) const {
    return address == other.address && offset == other.offset &&
           size == other.size;
  }

  Word address;
  uint32_t offset, size;
};
using Runs = SmallVector<Run, 1>;

/// Lengthens the last run if `run` continues it.
inline void appendRun(Runs &runs, const Run &run) {
  if (!runs.empty() && runs.back().address + runs.back().size == run.address &&
      runs.back().offset + runs.back().size == run.offset)
    runs.back().size += run.size;
  else if (run.size != 0)
    runs.push_back(run);
}

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_INSTRUCTIONS_BULK_RUNS_H
