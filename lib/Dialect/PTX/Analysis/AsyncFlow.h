//===- AsyncFlow.h - Where control and values go ----------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_DIALECT_PTX_ANALYSIS_ASYNCFLOW_H
#define PTX_LIB_DIALECT_PTX_ANALYSIS_ASYNCFLOW_H

#include "mlir/IR/Operation.h"

namespace mlir::ptx {

/// The control flow of blocks, regions and calls as one graph of ops.
class AsyncFlow {
public:
  /// Control goes on at `next`, where `to[i]` has the value of `from[i]`.
  struct Edge {
    Operation *next;
    ValueRange from, to;
  };

  /// A graph that does not follow calls.
  AsyncFlow() = default;
  /// Calls in `root` lead into each function in it that may reach an op of
  /// `interesting`, and its returns lead back to all of those calls.
  AsyncFlow(Operation *root, ArrayRef<Operation *> interesting);

  /// Whether control does more after `op` than go on at the next op.
  bool transfersControl(Operation *op) const {
    return op->getNumRegions() > 0 || !op->getNextNode() ||
           callees.contains(op);
  }
  SmallVector<Edge, 2> getEdges(Operation *op) const;

private:
  void addReturnEdges(Operation *terminator,
                      SmallVectorImpl<Edge> &edges) const;

  /// For each call that is followed, the body that it enters.
  DenseMap<Operation *, Region *> callees;
  /// For each function, its calls.
  DenseMap<Operation *, SmallVector<Operation *, 1>> callers;
};

} // namespace mlir::ptx

#endif // PTX_LIB_DIALECT_PTX_ANALYSIS_ASYNCFLOW_H
