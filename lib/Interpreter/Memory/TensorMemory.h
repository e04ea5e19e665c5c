//===- TensorMemory.h - The allocations of tensor memory ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_MEMORY_TENSORMEMORY_H
#define PTX_LIB_INTERPRETER_MEMORY_TENSORMEMORY_H

#include "Program.h"

namespace mlir::ptx::interpreter {

/// Tensor memory has cells of 32 bits, which are stored lane by lane.
constexpr unsigned tensorLanes = 128, tensorColumns = 512, cellBytes = 4;

/// Which columns of its tensor memory a block has allocated.
struct TensorAllocations {
  struct Range {
    unsigned firstColumn, numColumns;
    bool isExclusive;
    /// The `tcgen05.alloc`, and the number of the warp that ran it.
    Pc pc;
    unsigned warp;
  };
  /// A `tcgen05.alloc` or `tcgen05.dealloc` at which a warp waits.
  struct Request {
    Range range;
    bool frees, isForPair;
    /// The shared address to which an allocation's address goes.
    Word result;
  };

  /// Whether all these columns are allocated.
  bool covers(unsigned firstColumn, unsigned numColumns) const {
    for (const Range &range : ranges)
      if (firstColumn - range.firstColumn < range.numColumns) {
        unsigned end = range.firstColumn + range.numColumns;
        return firstColumn + numColumns <= end ||
               covers(end, firstColumn + numColumns - end);
      }
    return false;
  }

  SmallVector<Range, 2> ranges;
  /// Oldest first.
  SmallVector<Request, 1> requests;
  bool hasPermit = true;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_MEMORY_TENSORMEMORY_H
