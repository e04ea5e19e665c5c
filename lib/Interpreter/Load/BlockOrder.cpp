//===- BlockOrder.cpp - An order in which threads reconverge --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Load/BlockOrder.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SmallPtrSet.h"

using mlir::ptx::interpreter::FlowNode;

// NOLINTBEGIN(readability-identifier-naming): LLVM fixes these names.
template <>
struct llvm::GraphTraits<FlowNode *> {
  using NodeRef = FlowNode *;
  using ChildIteratorType = FlowNode **;
  static NodeRef getEntryNode(NodeRef node) { return node; }
  static FlowNode **child_begin(NodeRef node) {
    return node->successors.begin();
  }
  static FlowNode **child_end(NodeRef node) { return node->successors.end(); }
};
// NOLINTEND(readability-identifier-naming)

namespace mlir::ptx::interpreter {

// Sorts the strongly connected components, and then the inside of each with the
// edges to its first node cut. That works for irreducible loops too.
std::vector<OrderedBlock> orderBlocks(FlowNode &entry) {
  struct Piece {
    std::vector<FlowNode *> nodes;
    enum class Kind : uint8_t { Block, Loop, LoopEnd } kind;
  };
  std::vector<Piece> stack;
  auto split = [&](FlowNode *root) {
    for (auto scc = llvm::scc_begin(root); !scc.isAtEnd(); ++scc)
      stack.push_back(
          {*scc, scc.hasCycle() ? Piece::Kind::Loop : Piece::Kind::Block});
  };

  std::vector<OrderedBlock> order;
  split(&entry);
  while (!stack.empty()) {
    Piece piece = std::move(stack.back());
    stack.pop_back();
    FlowNode *first = piece.nodes.back();
    if (piece.kind != Piece::Kind::Loop) {
      order.push_back({first, piece.kind == Piece::Kind::LoopEnd});
      continue;
    }
    llvm::SmallPtrSet<FlowNode *, 16> inside(llvm::from_range, piece.nodes);
    inside.erase(first);
    for (FlowNode *node : piece.nodes)
      llvm::erase_if(node->successors,
                     [&](FlowNode *next) { return !inside.contains(next); });
    stack.push_back({{first}, Piece::Kind::LoopEnd});
    split(first);
  }
  return order;
}

} // namespace mlir::ptx::interpreter
