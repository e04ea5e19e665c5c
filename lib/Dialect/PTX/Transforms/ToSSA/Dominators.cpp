//===- Dominators.cpp - Dominators and their frontiers --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dominators.h"

#include "../../Analysis/SegmentTree.h"
#include "mlir/IR/Dominance.h"
#include "llvm/ADT/DepthFirstIterator.h"

using namespace mlir;
using namespace mlir::ptx::to_ssa;

DominatorTree::DominatorTree(Region &body) {
  if (body.hasOneBlock()) {
    nodes.push_back({&body.front(), 0, 0, 1});
    numbers[&body.front()] = 0;
    return;
  }
  DominanceInfo dominance;
  for (DominanceInfoNode *node :
       llvm::depth_first(dominance.getRootNode(&body))) {
    unsigned number = nodes.size();
    numbers[node->getBlock()] = number;
    nodes.push_back({node->getBlock(),
                     number ? numbers.lookup(node->getIDom()->getBlock()) : 0,
                     node->getLevel(), number + 1});
  }
  for (const Node &node : llvm::reverse(nodes))
    nodes[node.parent].end = std::max(nodes[node.parent].end, node.end);
}

std::optional<unsigned> DominatorTree::getNumber(Block *block) const {
  auto found = numbers.find(block);
  return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

static constexpr unsigned never = ~0u;

Frontiers::Frontiers(const DominatorTree &tree) : nodes(tree.getNodes()) {
  SmallVector<unsigned> dominators;
  std::vector<unsigned> lastSources(nodes.size(), never);
  for (auto [number, node] : llvm::enumerate(nodes)) {
    dominators.truncate(node.depth);
    dominators.push_back(number);
    firstEdges.push_back(edges.size());
    for (Block *successor : node.block->getSuccessors()) {
      unsigned target = *tree.getNumber(successor);
      unsigned depth = nodes[target].depth;
      // An earlier edge to this target covers the dominators that both share.
      if (unsigned last = std::exchange(lastSources[target], number);
          last != never)
        depth = std::max<unsigned>(depth, llvm::upper_bound(dominators, last) -
                                              dominators.begin());
      if (depth <= node.depth)
        edges.push_back({target, depth});
    }
  }
  firstEdges.push_back(edges.size());
  leastDepths.assign(2 * edges.size(), never);
  for (auto [index, edge] : llvm::enumerate(edges))
    setDepth(index, edge.depth);
}

void Frontiers::setDepth(unsigned edge, unsigned depth) {
  size_t at = edges.size() + edge;
  for (leastDepths[at] = depth; at > 1; at /= 2)
    leastDepths[at / 2] = std::min(leastDepths[at], leastDepths[at ^ 1]);
}

void Frontiers::take(unsigned node, function_ref<void(unsigned)> visit) {
  searchSegmentTree(
      edges.size(), firstEdges[node], firstEdges[nodes[node].end],
      [&](size_t at) { return leastDepths[at] <= nodes[node].depth; },
      [&](size_t edge) {
        taken.push_back(edge);
        setDepth(edge, never);
        visit(edges[edge].target);
      });
}

void Frontiers::restore() {
  for (unsigned edge : taken)
    setDepth(edge, edges[edge].depth);
  taken.clear();
}
