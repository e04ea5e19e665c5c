//===- Dominators.h - Dominators and their frontiers ------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_DIALECT_PTX_TRANSFORMS_TOSSA_DOMINATORS_H
#define PTX_LIB_DIALECT_PTX_TRANSFORMS_TOSSA_DOMINATORS_H

#include "mlir/IR/Region.h"

namespace mlir::ptx::to_ssa {

class DominatorTree {
public:
  explicit DominatorTree(Region &body);

  struct Node {
    Block *block;
    unsigned parent, depth;
    /// One more than the number of the last node that it dominates.
    unsigned end;
  };
  /// The reachable blocks, each before those that it dominates.
  ArrayRef<Node> getNodes() const { return nodes; }
  /// Empty if the block is unreachable.
  std::optional<unsigned> getNumber(Block *block) const;

private:
  std::vector<Node> nodes;
  DenseMap<Block *, unsigned> numbers;
};

/// Finds dominance frontiers in time that depends on the answer. Lists of them
/// would grow with the square of the depth of nested loops, and LLVM's
/// IDFCalculator walks all that a block dominates.
class Frontiers {
public:
  explicit Frontiers(const DominatorTree &tree);

  /// Visits the frontier of a node, but not through the edges that an earlier
  /// call has taken.
  void take(unsigned node, function_ref<void(unsigned)> visit);
  /// Makes all edges available again.
  void restore();

private:
  void setDepth(unsigned edge, unsigned depth);

  /// An edge puts its target in the frontier of its source, and of the
  /// dominators of that up to `depth`.
  struct Edge {
    unsigned target, depth;
  };
  ArrayRef<DominatorTree::Node> nodes;
  /// By source, so that those below a node are a range.
  std::vector<Edge> edges;
  std::vector<unsigned> firstEdges;
  /// A segment tree with the least depth of each range of edges.
  std::vector<unsigned> leastDepths;
  SmallVector<unsigned> taken;
};

} // namespace mlir::ptx::to_ssa

#endif // PTX_LIB_DIALECT_PTX_TRANSFORMS_TOSSA_DOMINATORS_H
