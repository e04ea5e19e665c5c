//===- RegisterLiveness.cpp - Where registers and values are live ---------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/Analysis/RegisterLiveness.h"

#include "LiveBlocks.h"
#include "ptx/Dialect/PTX/Analysis/AsyncAnalysis.h"
#include "ptx/Dialect/PTX/Analysis/RegisterUses.h"

using namespace mlir;
using namespace mlir::ptx;

namespace {
/// A register is read at a point, or is new from that point on.
struct Event {
  unsigned block, point;
  bool isRead;
};
/// The first and last point.
using PointRange = std::pair<unsigned, unsigned>;
} // namespace

/// What must be live before `op`: what it and its regions read, and what is in
/// flight if it is a wait.
static SetVector<Value> getNeeded(Operation *op,
                                  const RegisterAccesses &accesses,
                                  const AsyncAnalysis &inFlight,
                                  const DominanceInfo &dominance) {
  SetVector<Value> needed(accesses.reads.begin(), accesses.reads.end());
  for (Region &region : op->getRegions())
    region.walk([&](Operation *inner) {
      for (Value value : RegisterAccesses::of(inner).reads)
        if (value.getParentRegion() == op->getParentRegion())
          needed.insert(value);
    });
  if (const auto *wait = inFlight.getWaits().find(op);
      wait != inFlight.getWaits().end()) {
    needed.insert_range(inFlight.getValuesToKeep(op, dominance));
    for (auto [value, lane] : wait->second.carriers)
      if (isa<RegisterType>(value.getType()))
        needed.insert(value);
  }
  return needed;
}

/// Sorts the ranges, and joins those that overlap or touch.
static SmallVector<PointRange> join(SmallVector<PointRange> ranges) {
  llvm::sort(ranges);
  SmallVector<PointRange> joined;
  for (auto [first, last] : ranges) {
    if (!joined.empty() && first <= joined.back().second + 1)
      joined.back().second = std::max(joined.back().second, last);
    else
      joined.emplace_back(first, last);
  }
  return joined;
}

/// `blockStarts` has the first point of each block, and the number of points.
static SmallVector<PointRange> findRanges(ArrayRef<Event> events,
                                          ArrayRef<unsigned> blockStarts,
                                          const LiveBlocks &liveBlocks) {
  SmallVector<PointRange> ranges;
  SmallVector<unsigned> readers, writers;
  llvm::SmallDenseMap<unsigned, unsigned> lastWrites;
  auto getStart = [&](unsigned block) {
    return lastWrites.lookup_or(block, blockStarts[block]);
  };
  for (auto [block, point, isRead] : events) {
    if (!isRead) {
      if (lastWrites.insert_or_assign(block, point).second)
        writers.push_back(block);
      continue;
    }
    ranges.emplace_back(getStart(block), point);
    if (!lastWrites.contains(block) &&
        (readers.empty() || readers.back() != block))
      readers.push_back(block);
  }
  liveBlocks.find(writers, readers, [&](unsigned first, unsigned last) {
    ranges.emplace_back(getStart(first), blockStarts[last + 1] - 1);
  });
  return join(std::move(ranges));
}

RegisterLiveness::RegisterLiveness(FunctionOpInterface function) {
  assert(!function.isExternal() && "expected a function with a body");
  Region &body = function.getFunctionBody();
  AsyncAnalysis inFlight(function);
  DominanceInfo dominance;
  llvm::MapVector<Value, SmallVector<Event, 2>> events;
  SmallVector<unsigned> blockStarts;
  unsigned point = 0;
  auto note = [&](auto &&named, bool isRead) {
    for (Value value : named)
      if (needsRegister(value))
        events[value].push_back(
            {static_cast<unsigned>(blockStarts.size() - 1), point, isRead});
  };
  for (Block &block : body) {
    blockStarts.push_back(point);
    note(block.getArguments(), /*isRead=*/false);
    for (Operation &op : block) {
      RegisterAccesses accesses = RegisterAccesses::of(&op);
      note(getNeeded(&op, accesses, inFlight, dominance), /*isRead=*/true);
      pointBefore[&op] = point++;
      note(accesses.overwrites, /*isRead=*/false);
    }
    ++point;
  }
  blockStarts.push_back(point);

  LiveBlocks liveBlocks(body);
  for (const auto &[value, itsEvents] : events) {
    for (auto [first, last] : findRanges(itsEvents, blockStarts, liveBlocks))
      ranges.insert(first, last, values.size());
    values.push_back(value);
  }
  ranges.create();
}

SmallVector<Value> RegisterLiveness::getLiveAt(unsigned point) const {
  if (ranges.empty())
    return {};
  auto indices = llvm::map_to_vector(
      ranges.getContaining(point), [](auto *range) { return range->value(); });
  llvm::sort(indices);
  return llvm::map_to_vector(indices,
                             [&](unsigned index) { return values[index]; });
}

SmallVector<Value> RegisterLiveness::getLiveIn(Operation *op) const {
  return getLiveAt(pointBefore.at(op));
}

SmallVector<Value> RegisterLiveness::getLiveOut(Operation *op) const {
  return getLiveAt(pointBefore.at(op) + 1);
}

SmallVector<Value> RegisterLiveness::getLiveIn(Block *block) const {
  return getLiveIn(&block->front());
}

SmallVector<Value> RegisterLiveness::getLiveOut(Block *block) const {
  return getLiveOut(&block->back());
}
