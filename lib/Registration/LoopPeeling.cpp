//===- LoopPeeling.cpp - A reliable --scf-for-loop-peeling ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MLIR 22's pass runs the peeled round even if the loop has no rounds, and also
// peels loops whose lanes would then miss each other at a collective.
//
//===----------------------------------------------------------------------===//

#include "LoopHazards.h"
#include "Workarounds.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Transforms.h"

using namespace mlir;

static bool canPeel(scf::ForOp loop) {
  // The new bounds are affine expressions, which are of signed indices.
  return loop.getStep().getType().isIndex() && !loop->hasAttr("unsignedCmp") &&
         !ptx::findCollectiveAtRisk(loop);
}

/// Gives the loop that runs the first round, or null.
static scf::ForOp peelFirstRound(RewriterBase &rewriter, scf::ForOp loop) {
  scf::ForOp first;
  if (failed(scf::peelForLoopFirstIteration(rewriter, loop, first)))
    return nullptr;
  rewriter.setInsertionPoint(first);
  first.setUpperBound(rewriter.createOrFold<arith::MinSIOp>(
      loop.getLoc(), first.getUpperBound(), loop.getUpperBound()));
  return first;
}

/// Gives the loop that runs the last round if that is partial, or null.
static scf::ForOp peelLastRound(RewriterBase &rewriter, scf::ForOp loop) {
  scf::ForOp last;
  if (failed(scf::peelForLoopAndSimplifyBounds(rewriter, loop, last)))
    return nullptr;
  rewriter.setInsertionPoint(last);
  last.setLowerBound(rewriter.createOrFold<arith::MaxSIOp>(
      loop.getLoc(), last.getLowerBound(), loop.getLowerBound()));
  return last;
}

namespace {
struct ReliableLoopPeeling : PassWrapper<ReliableLoopPeeling, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ReliableLoopPeeling)
  ReliableLoopPeeling() = default;
  ReliableLoopPeeling(const ReliableLoopPeeling &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "ptx-for-loop-peeling"; }
  StringRef getDescription() const override {
    return "Peel scf.for loops, but none whose lanes could part";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<affine::AffineDialect, arith::ArithDialect>();
  }
  void runOnOperation() override { peelLoopsIn(getOperation()); }

  void peelLoopsIn(Operation *root) {
    SmallVector<scf::ForOp> outermost;
    root->walk<WalkOrder::PreOrder>([&](scf::ForOp loop) {
      if (loop == root)
        return WalkResult::advance();
      outermost.push_back(loop);
      return WalkResult::skip();
    });
    IRRewriter rewriter(&getContext());
    auto peel = peelFront ? peelFirstRound : peelLastRound;
    for (scf::ForOp loop : outermost) {
      scf::ForOp copy = canPeel(loop) ? peel(rewriter, loop) : nullptr;
      peelLoopsIn(loop);
      if (copy && (peelFront || !skipPartial))
        peelLoopsIn(copy);
    }
  }

  Option<bool> peelFront{*this, "peel-front",
                         llvm::cl::desc("Peel the first round, not the last")};
  Option<bool> skipPartial{
      *this, "skip-partial",
      llvm::cl::desc("Leave the loops inside a peeled last round whole"),
      llvm::cl::init(true)};
};
} // namespace

std::unique_ptr<Pass> ptx::createReliableLoopPeeling() {
  return std::make_unique<ReliableLoopPeeling>();
}
