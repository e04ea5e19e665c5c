//===- IntRanges.cpp - Reliable passes on integer ranges ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MLIR 22's passes also simplify regions, which erases and creates block
// arguments without a word to their listener. A new argument can then get the
// range of an erased one, and become a wrong constant.
//
//===----------------------------------------------------------------------===//

#include "Workarounds.h"

#include "mlir/Analysis/DataFlow/IntegerRangeAnalysis.h"
#include "mlir/Analysis/DataFlow/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "ptx/Dialect/PTX/Transforms/ForwardFolds.h"

using namespace mlir;
using dataflow::IntegerValueRangeLattice;

/// Whether the low bits of the op's result depend only on those of its
/// operands, or the op is one that narrowing leaves alone.
static bool survivesTruncation(Operation *op) {
  using namespace arith;
  if (auto flagged = dyn_cast<ArithIntegerOverflowFlagsInterface>(op);
      flagged && (flagged.hasNoSignedWrap() || flagged.hasNoUnsignedWrap()))
    return false;
  return !isa<CeilDivSIOp, CeilDivUIOp, CmpIOp, DivSIOp, DivUIOp, FloorDivSIOp,
              MaxSIOp, MaxUIOp, MinSIOp, MinUIOp, RemSIOp, RemUIOp, ShLIOp,
              ShRSIOp, ShRUIOp>(op);
}

/// MLIR's patterns narrow any op whose values fit, even if one then looks
/// negative, or is a shift by the whole width or more.
static bool misleadsNarrowing(OpOperand &operand,
                              const ConstantIntRanges &range, unsigned width) {
  if (operand.getOperandNumber() == 1 &&
      isa<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp>(operand.getOwner()))
    return range.umax().uge(width);
  return range.smin().isNegative() || range.umax().getActiveBits() == width;
}

namespace {
struct ReliableRangeAnalysis : dataflow::IntegerRangeAnalysis {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ReliableRangeAnalysis)
  using IntegerRangeAnalysis::IntegerRangeAnalysis;

  /// MLIR's analysis widens only the ranges that a terminator takes directly.
  /// It follows a counter that first passes through a call one step at a time.
  LogicalResult
  visitOperation(Operation *op,
                 ArrayRef<const IntegerValueRangeLattice *> operands,
                 ArrayRef<IntegerValueRangeLattice *> results) override {
    constexpr unsigned maxVisits = 100;
    if (++visits[op] <= maxVisits)
      return IntegerRangeAnalysis::visitOperation(op, operands, results);
    setAllToEntryStates(results);
    return success();
  }

  /// MLIR's analysis crashes on an `affine.for` whose bounds are not constant.
  void
  visitNonControlFlowArguments(Operation *op, const RegionSuccessor &successor,
                               ArrayRef<IntegerValueRangeLattice *> arguments,
                               unsigned firstIndex) override {
    auto loop = dyn_cast<LoopLikeOpInterface>(op);
    if (loop && !(loop.getLoopLowerBounds() && loop.getLoopUpperBounds() &&
                  loop.getLoopSteps()))
      // NOLINTNEXTLINE(bugprone-parent-virtual-call)
      return SparseForwardDataFlowAnalysis::visitNonControlFlowArguments(
          op, successor, arguments, firstIndex);
    IntegerRangeAnalysis::visitNonControlFlowArguments(op, successor, arguments,
                                                       firstIndex);
  }

  DenseMap<Operation *, unsigned> visits;
};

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

struct RangePass : OperationPass<> {
  using OperationPass::OperationPass;

  virtual void populate(RewritePatternSet &patterns,
                        DataFlowSolver &solver) = 0;

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect>();
  }

  void runOnOperation() override {
    if (failed(ptx::forwardFolds(getOperation())))
      return signalPassFailure();
    DataFlowSolver solver;
    dataflow::loadBaselineAnalyses(solver);
    solver.load<ReliableRangeAnalysis>();
    if (failed(solver.initializeAndRun(getOperation())))
      return signalPassFailure();
    RewritePatternSet patterns(&getContext());
    populate(patterns, solver);
    RangeEraser listener(solver);
    GreedyRewriteConfig config;
    config.setListener(&listener).setRegionSimplificationLevel(
        GreedySimplifyRegionLevel::Disabled);
    if (failed(
            applyPatternsGreedily(getOperation(), std::move(patterns), config)))
      signalPassFailure();
  }
};

struct Optimizations : PassWrapper<Optimizations, RangePass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Optimizations)

  StringRef getArgument() const override {
    return "ptx-int-range-optimizations";
  }
  StringRef getDescription() const override {
    return "Replace the integers that their ranges show to be constant";
  }
  void populate(RewritePatternSet &patterns, DataFlowSolver &solver) override {
    arith::populateIntRangeOptimizationsPatterns(patterns, solver);
  }
};

struct Narrowing : PassWrapper<Narrowing, RangePass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Narrowing)
  Narrowing() = default;
  Narrowing(const Narrowing &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "ptx-int-range-narrowing"; }
  StringRef getDescription() const override {
    return "Give arith ops the least width that holds their ranges";
  }
  void populate(RewritePatternSet &patterns, DataFlowSolver &solver) override {
    getOperation()->walk([&](Operation *op) {
      if (!survivesTruncation(op))
        for (OpOperand &operand : op->getOpOperands())
          hideMisleadingRange(operand, solver);
    });
    arith::populateIntRangeNarrowingPatterns(patterns, solver, widths);
  }

  void hideMisleadingRange(OpOperand &operand, DataFlowSolver &solver) {
    const auto *state =
        solver.lookupState<IntegerValueRangeLattice>(operand.get());
    if (state && !state->getValue().isUninitialized() &&
        llvm::any_of(widths, [&](unsigned width) {
          return misleadsNarrowing(operand, state->getValue().getValue(),
                                   width);
        }))
      solver.eraseState(operand.get());
  }

  ListOption<unsigned> widths{*this, "int-bitwidths-supported",
                              llvm::cl::desc("The widths to choose from")};
};

struct UnsignedWhenEquivalent : PassWrapper<UnsignedWhenEquivalent, RangePass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(UnsignedWhenEquivalent)

  StringRef getArgument() const override {
    return "ptx-unsigned-when-equivalent";
  }
  StringRef getDescription() const override {
    return "Make arith ops unsigned if their ranges hold nothing negative";
  }
  void populate(RewritePatternSet &patterns, DataFlowSolver &solver) override {
    arith::populateUnsignedWhenEquivalentPatterns(patterns, solver);
  }
};
} // namespace

std::unique_ptr<Pass> ptx::createReliableIntRangeOptimizations() {
  return std::make_unique<Optimizations>();
}

std::unique_ptr<Pass> ptx::createReliableIntRangeNarrowing() {
  return std::make_unique<Narrowing>();
}

std::unique_ptr<Pass> ptx::createReliableUnsignedWhenEquivalent() {
  return std::make_unique<UnsignedWhenEquivalent>();
}
