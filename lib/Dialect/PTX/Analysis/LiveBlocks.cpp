//===- LiveBlocks.cpp - The blocks that a value lives through -------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LiveBlocks.h"

#include "SegmentTree.h"
#include "llvm/ADT/DenseSet.h"

#include <map>

using namespace mlir;
using namespace mlir::ptx;

LiveBlocks::LiveBlocks(Region &body) {
  DenseMap<Block *, unsigned> numbers;
  for (Block &block : body)
    numbers.try_emplace(&block, numbers.size());
  size_t count = numbers.size();
  predecessors.resize(count);
  bounds.assign(2 * count, {UINT_MAX, 0});
  auto widen = [](auto &range, std::pair<unsigned, unsigned> other) {
    range = {std::min(range.first, other.first),
             std::max(range.second, other.second)};
  };

  // The blocks so far whose nearest forward edge is still ahead, with its
  // target.
  SmallVector<std::pair<unsigned, unsigned>> open;
  for (auto [number, block] : llvm::enumerate(body)) {
    while (!open.empty() && open.back().second <= number)
      open.pop_back();
    runStarts.push_back(open.empty() ? 0 : open.back().first + 1);
    unsigned nearest = UINT_MAX;
    for (Block *successor : block.getSuccessors()) {
      unsigned target = numbers[successor];
      predecessors[target].push_back(number);
      widen(bounds[count + target], {number, number});
      if (target > number)
        nearest = std::min(nearest, target);
    }
    open.emplace_back(number, nearest);
  }
  for (size_t at = 2 * count - 1; at > 1; --at)
    widen(bounds[at / 2], bounds[at]);
}

void LiveBlocks::addPredecessorsOutside(
    unsigned first, unsigned last, SmallVectorImpl<unsigned> &found) const {
  auto isOutside = [&](unsigned block) {
    return block < first || block > last;
  };
  searchSegmentTree(
      predecessors.size(), first, last + 1,
      [&](size_t at) {
        return bounds[at].first < first || bounds[at].second > last;
      },
      [&](size_t block) {
        llvm::copy_if(predecessors[block], std::back_inserter(found),
                      isOutside);
      });
}

void LiveBlocks::find(ArrayRef<unsigned> definitions,
                      ArrayRef<unsigned> readers,
                      function_ref<void(unsigned, unsigned)> visit) const {
  SmallVector<unsigned> pending;
  for (unsigned reader : readers)
    pending.append(predecessors[reader]);
  // From the first block of each run to its last.
  std::map<unsigned, unsigned> runs;
  for (unsigned definition : definitions)
    runs.emplace(definition, definition);
  llvm::SmallDenseSet<unsigned> unvisited(definitions.begin(),
                                          definitions.end());
  while (!pending.empty()) {
    unsigned last = pending.pop_back_val(), first = runStarts[last];
    if (unvisited.erase(last))
      visit(last, last);
    if (auto next = runs.upper_bound(last); next != runs.begin())
      first = std::max(first, std::prev(next)->second + 1);
    if (first > last)
      continue;
    runs.emplace(first, last);
    visit(first, last);
    addPredecessorsOutside(first, last, pending);
  }
}
