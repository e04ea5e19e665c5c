//===- Clock.cpp - What is known to have happened -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Races/Clock.h"

namespace mlir::ptx::interpreter::races {

LaneTimes LaneTimes::join(const LaneTimes &other) const {
  const LaneTimes &later = ofSome >= other.ofSome ? *this : other;
  const LaneTimes &earlier = ofSome >= other.ofSome ? other : *this;
  Time all = std::max(ofAll, other.ofAll);
  if (later.ofSome <= all)
    return get(all);
  if (earlier.ofSome <= all)
    return {all, later.ofSome, later.some};
  if ((some | other.some) != allLanes)
    return {all, later.ofSome, some | other.some};
  return ofSome == other.ofSome
             ? get(ofSome)
             : LaneTimes{earlier.ofSome, later.ofSome, later.some};
}

/// Gives one of the two if it can, so that equal clocks come to share storage.
Clock::TimelinesRef Clock::join(const TimelinesRef &a, const TimelinesRef &b) {
  if (!a || !b || a == b)
    return a ? a : b;
  Timeline count = std::max(a->times.size(), b->times.size());
  SmallVector<LaneTimes, 128> times;
  times.resize_for_overwrite(count);
  bool isA = true, isB = true;
  for (Timeline i = 0; i < count; ++i) {
    LaneTimes ofA = a->get(i), ofB = b->get(i);
    times[i] = ofA == ofB ? ofA : ofA.join(ofB);
    isA &= times[i] == ofA;
    isB &= times[i] == ofB;
  }
  if (isA || isB)
    return isB ? b : a;
  auto joined = llvm::makeIntrusiveRefCnt<Timelines>();
  joined->times.assign(times);
  return joined;
}

Clock::NodeRef Clock::join(const NodeRef &a, const NodeRef &b) {
  if (!a || !b || a == b)
    return a ? a : b;
  assert(a->height == b->height && "the clocks are of different launches");
  TimelinesRef leaf = join(a->leaf, b->leaf);
  std::array<NodeRef, Node::numChildren> children;
  for (unsigned i = 0; i < Node::numChildren; ++i)
    children[i] = join(a->children[i], b->children[i]);
  for (const NodeRef *given : {&b, &a})
    if (leaf == (*given)->leaf && children == (*given)->children)
      return *given;
  auto joined = llvm::makeIntrusiveRefCnt<Node>();
  joined->height = a->height;
  joined->children = std::move(children);
  joined->leaf = std::move(leaf);
  return joined;
}

void Clock::join(const Clock &other) {
  if (other.own && other.own != own)
    own = join(own, other.own);
  if (other.foreign && other.foreign != foreign)
    foreign = join(foreign, other.foreign);
}

void Clock::advance(ArrayRef<Advance> advances) {
  auto advanced = llvm::makeIntrusiveRefCnt<Timelines>();
  if (own)
    advanced->times = own->times;
  for (const auto &[timeline, times] : advances) {
    if (timeline >= advanced->times.size())
      advanced->times.resize(timeline + 1);
    advanced->times[timeline] = advanced->times[timeline].join(times);
  }
  own = std::move(advanced);
}

const Clock::Timelines *Clock::findForeign(uint32_t cluster) const {
  const Node *node = foreign.get();
  while (node && node->height != 0) {
    unsigned shift = (node->height - 1) * Node::bitsPerLevel;
    node = node->children[(cluster >> shift) % Node::numChildren].get();
  }
  return node ? node->leaf.get() : nullptr;
}

LaneTimes Clock::getForeign(uint32_t cluster, Timeline timeline) const {
  const Timelines *found = findForeign(cluster);
  return found ? found->get(timeline) : LaneTimes();
}

Clock Clock::takeOut(uint32_t cluster, uint32_t numClusters) const {
  if (!own)
    return *this;
  auto path = llvm::makeIntrusiveRefCnt<Node>();
  path->leaf = own;
  for (uint32_t last = numClusters - 1; last != 0;
       last >>= Node::bitsPerLevel, cluster >>= Node::bitsPerLevel) {
    auto parent = llvm::makeIntrusiveRefCnt<Node>();
    parent->height = path->height + 1;
    parent->children[cluster % Node::numChildren] = std::move(path);
    path = std::move(parent);
  }
  Clock outside;
  outside.foreign = join(foreign, path);
  return outside;
}

Clock Clock::bringIn(uint32_t cluster) const {
  Clock inside = *this;
  inside.own = findForeign(cluster);
  return inside;
}

// Most kernels keep the first two orders equal, so each of these does the work
// once for neighbouring clocks that are the same.

void Knowledge::join(const Knowledge &other) {
  bool areSame = clocks[0] == clocks[1] && other.clocks[0] == other.clocks[1];
  for (size_t i = 0; i < clocks.size(); ++i) {
    if (i == 1 && areSame)
      clocks[1] = clocks[0];
    else
      clocks[i].join(other.clocks[i]);
  }
}

Knowledge Knowledge::takeOut(uint32_t cluster, uint32_t numClusters) const {
  Knowledge outside;
  for (size_t i = 0; i < clocks.size(); ++i)
    outside.clocks[i] = i != 0 && clocks[i] == clocks[i - 1]
                            ? outside.clocks[i - 1]
                            : clocks[i].takeOut(cluster, numClusters);
  return outside;
}

Knowledge Knowledge::bringIn(uint32_t cluster) const {
  Knowledge inside;
  for (size_t i = 0; i < clocks.size(); ++i)
    inside.clocks[i] = clocks[i].bringIn(cluster);
  return inside;
}

} // namespace mlir::ptx::interpreter::races
