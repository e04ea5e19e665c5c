//===- Expand.cpp - Simplifying upstream's ops for conversion -------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Upstream.h"

#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace mlir::ptx;

static constexpr unsigned warpSize = 32;

void lowering::addUpstreamDialects(DialectRegistry &registry) {
  registry.insert<affine::AffineDialect, arith::ArithDialect,
                  cf::ControlFlowDialect, gpu::GPUDialect, LLVM::LLVMDialect,
                  math::MathDialect, memref::MemRefDialect, NVVM::NVVMDialect,
                  scf::SCFDialect, ub::UBDialect, vector::VectorDialect>();
}

/// Upstream calls a function of the host's runtime for a strided copy.
static LogicalResult expandStridedCopy(memref::CopyOp copy,
                                       PatternRewriter &rewriter) {
  auto from = dyn_cast<MemRefType>(copy.getSource().getType());
  auto to = dyn_cast<MemRefType>(copy.getTarget().getType());
  if (!from || !to ||
      (from.getLayout().isIdentity() && to.getLayout().isIdentity()))
    return failure();
  Location loc = copy.getLoc();
  SmallVector<Value> zeros(from.getRank(),
                           arith::ConstantIndexOp::create(rewriter, loc, 0));
  SmallVector<Value> ones(from.getRank(),
                          arith::ConstantIndexOp::create(rewriter, loc, 1));
  SmallVector<Value> sizes;
  for (int64_t dimension : llvm::seq(from.getRank()))
    sizes.push_back(
        rewriter.createOrFold<memref::DimOp>(loc, copy.getSource(), dimension));
  scf::buildLoopNest(
      rewriter, loc, zeros, sizes, ones,
      [&](OpBuilder &body, Location, ValueRange at) {
        Value element = memref::LoadOp::create(body, loc, copy.getSource(), at);
        memref::StoreOp::create(body, loc, element, copy.getTarget(), at);
      });
  rewriter.eraseOp(copy);
  return success();
}

/// The back end has no code for such an intrinsic, unless it may approximate.
/// As a `math` op it becomes a call of libdevice.
template <typename Intrinsic, typename MathOp>
static LogicalResult raiseToMath(Intrinsic op, PatternRewriter &rewriter) {
  if (LLVM::bitEnumContainsAll(op.getFastmathFlags(),
                               LLVM::FastmathFlags::afn) &&
      isa<LLVM::SinOp, LLVM::CosOp>(op))
    return failure();
  rewriter.replaceOpWithNewOp<MathOp>(op, op->getResultTypes(),
                                      op->getOperands());
  return success();
}

static void populateScalarPatterns(RewritePatternSet &patterns) {
  populateGpuRewritePatterns(patterns);
  populateGpuSubgroupIdPatterns(patterns);
  populateGpuBreakDownSubgroupReducePatterns(patterns);
  populateGpuLowerSubgroupReduceToShufflePatterns(patterns, warpSize);
  populateGpuLowerClusteredSubgroupReduceToShufflePatterns(patterns, warpSize);
  math::populateExpansionPatterns(patterns, {"clampf"});
  memref::populateExpandOpsPatterns(patterns);
  memref::populateExpandStridedMetadataPatterns(patterns);
  patterns.add(expandStridedCopy);
  patterns.add(raiseToMath<LLVM::CosOp, math::CosOp>);
  patterns.add(raiseToMath<LLVM::ExpOp, math::ExpOp>);
  patterns.add(raiseToMath<LLVM::Log10Op, math::Log10Op>);
  patterns.add(raiseToMath<LLVM::Log2Op, math::Log2Op>);
  patterns.add(raiseToMath<LLVM::LogOp, math::LogOp>);
  patterns.add(raiseToMath<LLVM::PowOp, math::PowFOp>);
  patterns.add(raiseToMath<LLVM::SinOp, math::SinOp>);
  patterns.add(raiseToMath<LLVM::TanOp, math::TanOp>);
  patterns.add(raiseToMath<LLVM::TanhOp, math::TanhOp>);
}

static void populateMaskPatterns(RewritePatternSet &patterns) {
  vector::populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
}

static void populateReductionPatterns(RewritePatternSet &patterns) {
  vector::populateVectorContractLoweringPatterns(
      patterns, vector::VectorContractLowering::OuterProduct);
  vector::populateVectorMultiReductionLoweringPatterns(
      patterns, vector::VectorMultiReductionLowering::InnerReduction);
  vector::populateVectorScanLoweringPatterns(patterns);
  vector::populateVectorTransferPermutationMapLoweringPatterns(patterns);
}

/// Loops would index the vectors, and so keep them in local memory.
static void populateTransferPatterns(RewritePatternSet &patterns) {
  populateVectorToSCFConversionPatterns(
      patterns, VectorTransferToSCFOptions().enableFullUnroll());
}

static void populateOneDimensionPatterns(RewritePatternSet &patterns) {
  using namespace vector;
  populateVectorToVectorCanonicalizationPatterns(patterns);
  populateVectorBitCastLoweringPatterns(patterns);
  populateVectorBroadcastLoweringPatterns(patterns);
  populateVectorFromElementsUnrollPatterns(patterns);
  populateVectorGatherLoweringPatterns(patterns);
  populateVectorInsertExtractStridedSliceTransforms(patterns);
  populateVectorInterleaveLoweringPatterns(patterns);
  populateVectorMaskMaterializationPatterns(patterns,
                                            /*force32BitVectorIndices=*/false);
  populateVectorMaskOpLoweringPatterns(patterns);
  populateVectorRankReducingFMAPattern(patterns);
  populateVectorShapeCastLoweringPatterns(patterns);
  populateVectorStepLoweringPatterns(patterns);
  populateVectorToElementsUnrollPatterns(patterns);
  populateVectorTransferLoweringPatterns(patterns, /*maxTransferRank=*/1);
  populateVectorTransposeLoweringPatterns(patterns,
                                          VectorTransposeLowering::EltWise);
}

/// Applies patterns to the ops that they are for, and to the ops they create.
static void expand(Operation *module, void (*populate)(RewritePatternSet &)) {
  RewritePatternSet patterns(module->getContext());
  populate(patterns);
  FrozenRewritePatternSet frozen(std::move(patterns));
  SmallVector<Operation *> ops;
  module->walk([&](Operation *op) {
    if (frozen.getOpSpecificNativePatterns().contains(op->getName()) ||
        isa_and_nonnull<vector::VectorDialect>(op->getDialect()))
      ops.push_back(op);
  });
  // An op that is left is reported after conversion.
  (void)applyOpPatternsGreedily(
      ops, frozen,
      GreedyRewriteConfig().setStrictness(
          GreedyRewriteStrictness::ExistingAndNewOps));
}

void lowering::expandUpstreamOps(Operation *module) {
  expand(module, populateScalarPatterns);
  WalkResult search = module->walk([](Operation *op) {
    return isa_and_nonnull<vector::VectorDialect>(op->getDialect())
               ? WalkResult::interrupt()
               : WalkResult::advance();
  });
  if (search.wasInterrupted())
    for (auto *populate :
         {populateMaskPatterns, populateReductionPatterns,
          populateTransferPatterns, populateOneDimensionPatterns})
      expand(module, populate);
}
