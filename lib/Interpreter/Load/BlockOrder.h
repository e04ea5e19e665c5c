//===- BlockOrder.h - An order in which threads reconverge ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_LOAD_BLOCKORDER_H
#define PTX_LIB_INTERPRETER_LOAD_BLOCKORDER_H

#include "llvm/ADT/SmallVector.h"

#include <vector>

namespace mlir::ptx::interpreter {

struct FlowNode {
  llvm::SmallVector<FlowNode *, 2> successors;
};

struct OrderedBlock {
  FlowNode *node;
  /// This is the end of the loop that starts at `node`, and not the node.
  bool isLoopEnd;
};

/// Orders the nodes that `entry` reaches, so that each loop is in one piece and
/// only the edges to the start of a loop go back. Uses up the edges.
std::vector<OrderedBlock> orderBlocks(FlowNode &entry);

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_LOAD_BLOCKORDER_H
