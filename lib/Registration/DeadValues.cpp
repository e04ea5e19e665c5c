//===- DeadValues.cpp - A reliable --remove-dead-values -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MLIR 22's pass erases a block argument if any one branch gives it a dead
// value, but only the operands that are dead. Where the two differ, it leaves
// invalid IR, with the branches of any dialect. A pass before it makes them
// agree.
//
//===----------------------------------------------------------------------===//

#include "DeadValues.h"

#include "mlir/Analysis/DataFlow/LivenessAnalysis.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/Passes.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace {
struct AlignBranchLivenessPass
    : PassWrapper<AlignBranchLivenessPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(AlignBranchLivenessPass)

  StringRef getArgument() const override { return "align-branch-liveness"; }
  StringRef getDescription() const override {
    return "Make each operand of a branch as live as its block argument";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<ub::UBDialect>();
  }

  void runOnOperation() override;
};
} // namespace

void AlignBranchLivenessPass::runOnOperation() {
  IRRewriter rewriter(&getContext());
  (void)eraseUnreachableBlocks(rewriter, getOperation()->getRegions());

  dataflow::RunLivenessAnalysis analysis(getOperation());
  auto isLive = [&](Value value) {
    const dataflow::Liveness *liveness = analysis.getLiveness(value);
    return !liveness || liveness->isLive;
  };
  // Only a branch that is never run gives a dead value to a live argument.
  SetVector<Operation *> neverRun;
  SmallVector<OpOperand *> unread;
  getOperation()->walk([&](BranchOpInterface branch) {
    for (auto [index, block] : llvm::enumerate(branch->getSuccessors())) {
      SuccessorOperands passed = branch.getSuccessorOperands(index);
      for (auto [operand, argument] :
           llvm::zip(passed.getMutableForwardedOperands(),
                     block->getArguments().drop_front(
                         passed.getProducedOperandCount()))) {
        if (!isLive(argument))
          unread.push_back(&operand);
        else if (!isLive(operand.get()))
          neverRun.insert(branch);
      }
    }
  });

  for (OpOperand *operand : unread) {
    rewriter.setInsertionPoint(operand->getOwner());
    operand->set(ub::PoisonOp::create(rewriter, operand->getOwner()->getLoc(),
                                      operand->get().getType()));
  }
  for (Operation *branch : neverRun) {
    rewriter.setInsertionPoint(branch);
    rewriter.replaceOpWithNewOp<ub::UnreachableOp>(branch);
  }
  (void)eraseUnreachableBlocks(rewriter, getOperation()->getRegions());
}

void ptx::registerRemoveDeadValuesPipeline() {
  PassRegistration<AlignBranchLivenessPass>();
  std::unique_ptr<Pass> prototype = createRemoveDeadValuesPass();
  registerPassPipeline(
      prototype->getArgument(), prototype->getDescription(),
      [](OpPassManager &manager, StringRef options,
         function_ref<LogicalResult(const Twine &)> onError) {
        std::unique_ptr<Pass> pass = createRemoveDeadValuesPass();
        if (failed(pass->initializeOptions(options, onError)))
          return failure();
        manager.addPass(std::make_unique<AlignBranchLivenessPass>());
        manager.addPass(std::move(pass));
        return success();
      },
      [](function_ref<void(const detail::PassOptions &)> describe) {
        describe(EmptyPipelineOptions());
      });
}
