//===- SegmentTree.h - Searching a range of leaves --------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_DIALECT_PTX_ANALYSIS_SEGMENTTREE_H
#define PTX_LIB_DIALECT_PTX_ANALYSIS_SEGMENTTREE_H

#include "llvm/ADT/SmallVector.h"

namespace mlir::ptx {

/// In a segment tree, node `i` sums up the nodes `2i` and `2i + 1`, and the
/// leaves are the nodes from `numLeaves` on. This visits those leaves from
/// `begin` up to `end` that match, and skips all below a node that does not.
template <typename Matches, typename Visit>
void searchSegmentTree(size_t numLeaves, size_t begin, size_t end,
                       Matches matches, Visit visit) {
  llvm::SmallVector<size_t, 32> pending;
  for (begin += numLeaves, end += numLeaves; begin < end;
       begin /= 2, end /= 2) {
    if (begin % 2)
      pending.push_back(begin++);
    if (end % 2)
      pending.push_back(--end);
  }
  while (!pending.empty()) {
    size_t node = pending.pop_back_val();
    if (!matches(node))
      continue;
    if (node < numLeaves)
      pending.append({2 * node, 2 * node + 1});
    else
      visit(node - numLeaves);
  }
}

} // namespace mlir::ptx

#endif // PTX_LIB_DIALECT_PTX_ANALYSIS_SEGMENTTREE_H
