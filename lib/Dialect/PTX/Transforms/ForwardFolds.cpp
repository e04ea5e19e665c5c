//===- ForwardFolds.cpp - Making constant propagation sound ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/Transforms/ForwardFolds.h"

#include "mlir/Analysis/DataFlow/ConstantPropagationAnalysis.h"
#include "mlir/Analysis/DataFlow/DeadCodeAnalysis.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

using ConstantLattice = dataflow::Lattice<dataflow::ConstantValue>;

/// What the op would fold to. The constants may yet prove wrong, so a change to
/// the op itself is undone.
static SmallVector<OpFoldResult> tryFolding(Operation *op,
                                            ArrayRef<Attribute> constants) {
  SmallVector<Value> operands(op->getOperands());
  DictionaryAttr attributes = op->getAttrDictionary();
  SmallVector<OpFoldResult> folded;
  if (succeeded(op->fold(constants, folded)) && folded.empty()) {
    op->setOperands(operands);
    op->setAttrs(attributes);
  }
  return folded;
}

namespace {
/// A fold may need a constant that only propagation finds. So this is MLIR's
/// analysis, but it visits an op again when the value that it folds to changes.
struct FoldFinder : dataflow::SparseConstantPropagation {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FoldFinder)
  using SparseConstantPropagation::SparseConstantPropagation;

  LogicalResult visitOperation(Operation *op,
                               ArrayRef<const ConstantLattice *> operands,
                               ArrayRef<ConstantLattice *> results) override {
    SmallVector<Attribute> constants;
    for (const ConstantLattice *operand : operands)
      if (!operand->getValue().isUninitialized())
        constants.push_back(operand->getValue().getConstantValue());
    if (constants.size() == operands.size() && op->getNumRegions() == 0)
      findReplacements(op, constants);
    return SparseConstantPropagation::visitOperation(op, operands, results);
  }

  void findReplacements(Operation *op, ArrayRef<Attribute> constants) {
    for (Value result : op->getResults())
      if (auto *found = replacements.find(result); found != replacements.end())
        found->second = nullptr;
    SmallVector<OpFoldResult> folded = tryFolding(op, constants);
    for (auto [result, outcome] : llvm::zip(op->getResults(), folded)) {
      auto value = dyn_cast_if_present<Value>(outcome);
      if (!value || value == result ||
          llvm::is_contained(op->getOperands(), value))
        continue;
      addDependency(getLatticeElement(value), getProgramPointAfter(op));
      replacements[result] = value;
    }
  }

  /// Null for a result that folded only with a constant that proved wrong.
  llvm::MapVector<Value, Value> replacements;
};

struct ForwardFolds : PassWrapper<ForwardFolds, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ForwardFolds)

  StringRef getArgument() const override { return "ptx-forward-folds"; }
  StringRef getDescription() const override {
    return "Apply the folds that would mislead MLIR's constant propagation";
  }

  void runOnOperation() override {
    if (failed(ptx::forwardFolds(getOperation())))
      signalPassFailure();
  }
};
} // namespace

LogicalResult ptx::forwardFolds(Operation *root) {
  // One replacement can let another op fold.
  for (bool hasChanged = true; std::exchange(hasChanged, false);) {
    DataFlowSolver solver;
    solver.load<dataflow::DeadCodeAnalysis>();
    auto *finder = solver.load<FoldFinder>();
    if (failed(solver.initializeAndRun(root)))
      return failure();
    for (auto [result, value] : llvm::reverse(finder->replacements)) {
      if (!value || result.use_empty())
        continue;
      result.replaceAllUsesWith(value);
      hasChanged = true;
    }
  }
  return success();
}

std::unique_ptr<Pass> ptx::createForwardFolds() {
  return std::make_unique<ForwardFolds>();
}
