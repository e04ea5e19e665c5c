//===- IntRanges.cpp - A reliable --int-range-optimizations ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MLIR 22's pass also simplifies regions, which erases and creates block
// arguments without a word to its listener. A new argument can then get the
// range of an erased one, and become a wrong constant.
//
//===----------------------------------------------------------------------===//

#include "Workarounds.h"

#include "mlir/Analysis/DataFlow/IntegerRangeAnalysis.h"
#include "mlir/Analysis/DataFlow/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace {
/// A new value may get the address of an erased one, and must not get its
/// range.
struct RangeEraser : RewriterBase::Listener {
  explicit RangeEraser(DataFlowSolver &solver) : solver(solver) {}

  void notifyOperationErased(Operation *op) override {
    solver.eraseState(solver.getProgramPointAfter(op));
    for (Value result : op->getResults())
      solver.eraseState(result);
  }
  void notifyBlockErased(Block *block) override {
    for (Value argument : block->getArguments())
      solver.eraseState(argument);
  }

  DataFlowSolver &solver;
};

struct ReliableIntRangeOptimizations
    : PassWrapper<ReliableIntRangeOptimizations, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ReliableIntRangeOptimizations)

  StringRef getArgument() const override {
    return "ptx-int-range-optimizations";
  }
  StringRef getDescription() const override {
    return "Apply MLIR's int-range-optimizations, but merge no blocks";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect>();
  }

  void runOnOperation() override {
    DataFlowSolver solver;
    dataflow::loadBaselineAnalyses(solver);
    solver.load<dataflow::IntegerRangeAnalysis>();
    if (failed(solver.initializeAndRun(getOperation())))
      return signalPassFailure();
    RewritePatternSet patterns(&getContext());
    arith::populateIntRangeOptimizationsPatterns(patterns, solver);
    RangeEraser listener(solver);
    GreedyRewriteConfig config;
    config.setListener(&listener).setRegionSimplificationLevel(
        GreedySimplifyRegionLevel::Disabled);
    if (failed(
            applyPatternsGreedily(getOperation(), std::move(patterns), config)))
      signalPassFailure();
  }
};
} // namespace

std::unique_ptr<Pass> ptx::createReliableIntRangeOptimizations() {
  return std::make_unique<ReliableIntRangeOptimizations>();
}
