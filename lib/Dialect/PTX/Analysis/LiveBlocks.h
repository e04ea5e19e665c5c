//===- LiveBlocks.h - The blocks that a value lives through -----*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_DIALECT_PTX_ANALYSIS_LIVEBLOCKS_H
#define PTX_LIB_DIALECT_PTX_ANALYSIS_LIVEBLOCKS_H

#include "mlir/IR/Region.h"

namespace mlir::ptx {

/// Walks back from uses to a definition, over whole runs of blocks at once, so
/// that many long lives do not cost their total length. Blocks are numbered in
/// the order of the text.
class LiveBlocks {
public:
  explicit LiveBlocks(Region &body);

  /// Finds the blocks at whose end a register or value is live, given the
  /// blocks that overwrite it and those at whose start it is read. Visits them
  /// as runs of consecutive blocks; each of `definitions` is a run of its own.
  void find(ArrayRef<unsigned> definitions, ArrayRef<unsigned> readers,
            function_ref<void(unsigned first, unsigned last)> visit) const;

private:
  void addPredecessorsOutside(unsigned first, unsigned last,
                              SmallVectorImpl<unsigned> &found) const;

  std::vector<SmallVector<unsigned, 2>> predecessors;
  /// Each block from `runStarts[b]` to `b` can reach `b` by forward edges.
  std::vector<unsigned> runStarts;
  /// A segment tree with the first and last predecessor of each range of
  /// blocks.
  std::vector<std::pair<unsigned, unsigned>> bounds;
};

} // namespace mlir::ptx

#endif // PTX_LIB_DIALECT_PTX_ANALYSIS_LIVEBLOCKS_H
