//===- LoopPeeling.cpp - Peeling that keeps lanes together ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Peeling moves each lane's last iteration into a copy of the body. If lanes
// have different bounds, a collective there finds fewer of them.
//
//===----------------------------------------------------------------------===//

#include "Workarounds.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Passes.h"
#include "mlir/IR/Matchers.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Dialect/PTX/IR/Ties.h"

using namespace mlir;
using namespace mlir::ptx;

static bool mayBeCollective(Operation *op) {
  if (isa<CallOpInterface>(op) && (op->getParentOfType<gpu::GPUModuleOp>() ||
                                   op->getParentOfType<gpu::LaunchOp>()))
    return true;
  return op->hasAttr("ptx.convergent") ||
         mayHaveEffect(dyn_cast<InstructionOpInterface>(op),
                       ISA::Effects::Convergent);
}

static bool maySeparateLanes(scf::ForOp loop) {
  auto isConstant = [](Value v) { return matchPattern(v, m_Constant()); };
  if (isConstant(loop.getLowerBound()) && isConstant(loop.getUpperBound()) &&
      isConstant(loop.getStep()))
    return false;
  auto stopAtCollective = [](Operation *op) {
    return mayBeCollective(op) ? WalkResult::interrupt()
                               : WalkResult::advance();
  };
  return loop.walk(stopAtCollective).wasInterrupted();
}

namespace {
struct KeepLoopsWhole : PassWrapper<KeepLoopsWhole, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(KeepLoopsWhole)

  StringRef getArgument() const override { return "ptx-keep-loops-whole"; }
  StringRef getDescription() const override {
    return "Keep the next scf-for-loop-peeling from loops with collectives";
  }
  void runOnOperation() override {
    // MLIR's pass skips loops with this mark, and removes it when it ends.
    getOperation()->walk([](scf::ForOp loop) {
      if (maySeparateLanes(loop))
        loop->setAttr("__peeled_loop__", UnitAttr::get(loop.getContext()));
    });
  }
};
} // namespace

void ptx::registerReliableLoopPeeling() {
  PassRegistration<KeepLoopsWhole>();
  registerPassPipeline(
      "scf-for-loop-peeling", "Peel loops, but none whose lanes could part",
      [](OpPassManager &manager, StringRef options,
         function_ref<LogicalResult(const Twine &)> onError) {
        std::unique_ptr<Pass> peeling = createSCFForLoopPeeling();
        if (failed(peeling->initializeOptions(options, onError)))
          return failure();
        manager.addPass(std::make_unique<KeepLoopsWhole>());
        manager.addPass(std::move(peeling));
        return success();
      },
      [](auto describe) { describe(EmptyPipelineOptions()); });
}
