//===- AsyncFlow.cpp - Where control and values go ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AsyncFlow.h"

#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Support/LLVMVersion.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::ptx;
using Edge = AsyncFlow::Edge;

AsyncFlow::AsyncFlow(Operation *root, ArrayRef<Operation *> interesting) {
  if (isa<FunctionOpInterface>(root))
    return;
  SymbolTableCollection symbols;
  root->walk([&](CallOpInterface call) {
    auto callee = dyn_cast_or_null<FunctionOpInterface>(
        call.resolveCallableInTable(&symbols));
    if (callee && !callee.isExternal() && root->isAncestor(callee))
      callers[callee].push_back(call);
  });

  SetVector<Operation *> functions;
  auto addFunctionOf = [&](Operation *op) {
    if (auto function = op->getParentOfType<FunctionOpInterface>())
      functions.insert(function);
  };
  llvm::for_each(interesting, addFunctionOf);
  for (size_t index = 0; index < functions.size(); ++index) {
    Operation *function = functions[index];
    for (Operation *call : callers.lookup(function)) {
      callees[call] = &function->getRegion(0);
      addFunctionOf(call);
    }
  }
}

static void addEdge(SmallVectorImpl<Edge> &edges, Operation *next,
                    ValueRange from = {}, ValueRange to = {}) {
  if (from.size() != to.size())
    from = to = {};
  if (next)
    edges.push_back({next, from, to});
}

static Operation *getFirstOp(Region &region) {
  return region.empty() || region.front().empty() ? nullptr
                                                  : &region.front().front();
}

/// The edges from `owner` itself, or from a terminator of one of its regions.
static void addRegionEdges(Operation *owner, Operation *source,
                           SmallVectorImpl<Edge> &edges) {
  auto branch = dyn_cast<RegionBranchOpInterface>(owner);
  auto terminator = dyn_cast<RegionBranchTerminatorOpInterface>(source);
  if (!branch || (source != owner && !terminator)) {
    // Its regions may run in any order, and any number of times.
    for (Region &region : owner->getRegions())
      addEdge(edges, getFirstOp(region));
    return addEdge(edges, owner->getNextNode());
  }
  RegionBranchPoint point =
      source == owner ? RegionBranchPoint::parent()
                      : RegionBranchPoint(compat::getBranchOrigin(terminator));
  SmallVector<RegionSuccessor, 2> successors;
  branch.getSuccessorRegions(point, successors);
  for (const RegionSuccessor &successor : successors)
    addEdge(edges,
            successor.isParent() ? owner->getNextNode()
                                 : getFirstOp(*successor.getSuccessor()),
            compat::getEdgeOperands(branch, point, successor, terminator),
            successor.getSuccessorInputs());
}

void AsyncFlow::addReturnEdges(Operation *terminator,
                               SmallVectorImpl<Edge> &edges) const {
  for (Operation *call : callers.lookup(terminator->getParentOp()))
    addEdge(edges, call->getNextNode(), terminator->getOperands(),
            call->getResults());
}

SmallVector<Edge, 2> AsyncFlow::getEdges(Operation *op) const {
  SmallVector<Edge, 2> edges;
  if (Region *body = callees.lookup(op)) {
    addEdge(edges, getFirstOp(*body),
            cast<CallOpInterface>(op).getArgOperands(), body->getArguments());
    if (auto call = dyn_cast<InstructionOpInterface>(op);
        call && call.getGuard())
      addEdge(edges, op->getNextNode());
    return edges;
  }
  if (op->getNumRegions() > 0) {
    addRegionEdges(op, op, edges);
    return edges;
  }

  auto branch = dyn_cast<BranchOpInterface>(op);
  for (auto [index, block] : llvm::enumerate(op->getSuccessors()))
    addEdge(edges, &block->front(),
            branch
                ? ValueRange(
                      branch.getSuccessorOperands(index).getForwardedOperands())
                : ValueRange(),
            block->getArguments());
  // A guarded `ptx.ret` has a successor, and returns too.
  if (op->hasSuccessors() && !isa<RetOp>(op))
    return edges;
  if (isa<FunctionOpInterface>(op->getParentOp()))
    addReturnEdges(op, edges);
  else
    addRegionEdges(op->getParentOp(), op, edges);
  return edges;
}
