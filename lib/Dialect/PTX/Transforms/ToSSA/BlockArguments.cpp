//===- BlockArguments.cpp - Where the values of a slot merge --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The iterated dominance frontier of a slot's writers has the candidates, and
// each read asks for the nearest one above it. Unlike a liveness analysis for
// each slot, this does not visit the blocks that a value only passes through.
//
//===----------------------------------------------------------------------===//

#include "BlockArguments.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::to_ssa;

namespace {
/// Works on the numbers of the tree's nodes.
class ArgumentPlacer {
public:
  explicit ArgumentPlacer(const DominatorTree &tree)
      : tree(tree), nodes(tree.getNodes()), frontiers(tree),
        roles(nodes.size()) {}
  void place(Slot slot, const SlotBlocks &blocks);

  DenseMap<Block *, SmallVector<Slot, 2>> arguments;

private:
  enum Role : uint8_t { Writes = 1, Merges = 2, HasArgument = 4 };
  static constexpr unsigned none = ~0u;

  void markDefinitions(ArrayRef<Block *> writers);
  void findRuns();
  /// The nearest marked node that dominates this one, or is it.
  unsigned findDefinition(unsigned node) const;

  const DominatorTree &tree;
  ArrayRef<DominatorTree::Node> nodes;
  Frontiers frontiers;
  std::vector<uint8_t> roles;
  /// The nodes that have a role for the current slot.
  SmallVector<unsigned> marked;
  /// From each first node on, the answer of `findDefinition`.
  SmallVector<std::pair<unsigned, unsigned>> runs;
};
} // namespace

void ArgumentPlacer::markDefinitions(ArrayRef<Block *> writers) {
  for (unsigned node : marked)
    roles[node] = 0;
  marked.clear();
  auto mark = [&](unsigned node, Role role) {
    if (!roles[node])
      marked.push_back(node);
    roles[node] |= role;
  };
  for (Block *writer : writers)
    if (std::optional<unsigned> node = tree.getNumber(writer))
      mark(*node, Writes);
  for (size_t index = 0; index < marked.size(); ++index)
    frontiers.take(marked[index], [&](unsigned node) { mark(node, Merges); });
  frontiers.restore();
}

void ArgumentPlacer::findRuns() {
  llvm::sort(marked);
  runs.assign(1, {0, none});
  SmallVector<unsigned> open;
  auto closeUpTo = [&](unsigned node) {
    while (!open.empty() && nodes[open.back()].end <= node) {
      unsigned end = nodes[open.pop_back_val()].end;
      runs.emplace_back(end, open.empty() ? none : open.back());
    }
  };
  for (unsigned node : marked) {
    closeUpTo(node);
    open.push_back(node);
    runs.emplace_back(node, node);
  }
  closeUpTo(nodes.size());
}

unsigned ArgumentPlacer::findDefinition(unsigned node) const {
  return std::prev(llvm::partition_point(
                       runs, [&](auto run) { return run.first <= node; }))
      ->second;
}

void ArgumentPlacer::place(Slot slot, const SlotBlocks &blocks) {
  SmallVector<unsigned> pending;
  for (Block *reader : blocks.readers)
    if (std::optional<unsigned> node = tree.getNumber(reader);
        node.value_or(0) > 0)
      pending.push_back(*node);
  // Most registers are written once, above all reads.
  std::optional<unsigned> only = blocks.writers.size() == 1
                                     ? tree.getNumber(blocks.writers.front())
                                     : std::nullopt;
  if (llvm::all_of(pending, [&](unsigned node) {
        return only && *only < node && node < nodes[*only].end;
      }))
    return;

  markDefinitions(blocks.writers);
  findRuns();
  auto readAtEndOf = [&](unsigned node) {
    unsigned definition = findDefinition(node);
    if (definition != none && !(roles[definition] & Writes))
      pending.push_back(definition);
  };
  while (!pending.empty()) {
    unsigned node = pending.pop_back_val();
    if (!(roles[node] & Merges)) {
      readAtEndOf(nodes[node].parent);
    } else if (!(roles[node] & HasArgument)) {
      roles[node] |= HasArgument;
      arguments[nodes[node].block].push_back(slot);
      for (Block *predecessor : nodes[node].block->getPredecessors())
        if (std::optional<unsigned> source = tree.getNumber(predecessor))
          readAtEndOf(*source);
    }
  }
}

DenseMap<Block *, SmallVector<Slot, 2>>
to_ssa::placeArguments(const DominatorTree &tree, ArrayRef<SlotBlocks> slots) {
  ArgumentPlacer placer(tree);
  for (auto [slot, blocks] : llvm::enumerate(slots))
    placer.place(slot, blocks);
  return std::move(placer.arguments);
}
