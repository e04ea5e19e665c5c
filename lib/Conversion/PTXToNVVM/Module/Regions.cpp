//===- Regions.cpp - Structured control flow in a ptx.module --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Module.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Transforms/DialectConversion.h"
#include "ptx/Dialect/PTX/IR/Fragments.h"

using namespace mlir;
using namespace mlir::ptx;

/// Calls, variables, registers and fragments are lowered among the blocks of a
/// function.
static bool needsBlocks(Operation *op) {
  auto instruction = dyn_cast<InstructionOpInterface>(op);
  return isa<CallOp, RegOp, VarOp>(op) ||
         (instruction && hasFragments(instruction)) ||
         llvm::any_of(op->getOperands(), [](Value operand) {
           return getValueInfo(operand).kind == ISA::ValueInfo::Kind::Register;
         });
}

LogicalResult lowering::flattenRegions(ptx::ModuleOp module) {
  SetVector<Operation *> functions;
  module.walk([&](Operation *op) {
    if (!isa_and_nonnull<PTXDialect>(op->getParentOp()->getDialect()) &&
        needsBlocks(op))
      functions.insert(op->getParentOfType<FunctionOpInterface>());
  });
  functions.remove(nullptr);
  if (functions.empty())
    return success();

  ConversionTarget target(*module.getContext());
  target.addIllegalOp<affine::AffineForOp, affine::AffineIfOp,
                      affine::AffineParallelOp, scf::ExecuteRegionOp,
                      scf::ForallOp, scf::ForOp, scf::IfOp, scf::IndexSwitchOp,
                      scf::ParallelOp, scf::WhileOp>();
  target.markUnknownOpDynamicallyLegal(
      [](Operation *op) { return !isa<affine::AffineYieldOp>(op); });
  RewritePatternSet patterns(module.getContext());
  populateAffineToStdConversionPatterns(patterns);
  populateSCFToControlFlowConversionPatterns(patterns);
  return applyPartialConversion(functions.getArrayRef(), target,
                                std::move(patterns));
}
