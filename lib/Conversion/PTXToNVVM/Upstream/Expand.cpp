//===- Expand.cpp - Simplifying upstream's ops for conversion -------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Upstream.h"

#include "MissingPatterns.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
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
#include "ptx/Support/LLVMVersion.h"

using namespace mlir;
using namespace mlir::ptx;

using lowering::warpSize;

void lowering::addUpstreamDialects(DialectRegistry &registry) {
  registry.insert<affine::AffineDialect, arith::ArithDialect,
                  cf::ControlFlowDialect, gpu::GPUDialect, index::IndexDialect,
                  LLVM::LLVMDialect, math::MathDialect, memref::MemRefDialect,
                  NVVM::NVVMDialect, scf::SCFDialect, ub::UBDialect,
                  vector::VectorDialect>();
}

static void populateScalarPatterns(RewritePatternSet &patterns) {
  populateGpuRewritePatterns(patterns);
  populateGpuSubgroupIdPatterns(patterns);
  // A 64-bit shuffle takes two instructions, so 32-bit patterns are preferred.
  for (auto [bits, benefit] : {std::pair(32, 1), std::pair(64, 0)}) {
    populateGpuBreakDownSubgroupReducePatterns(patterns, bits, benefit);
    populateGpuLowerSubgroupReduceToShufflePatterns(patterns, warpSize, bits,
                                                    benefit);
    populateGpuLowerClusteredSubgroupReduceToShufflePatterns(patterns, warpSize,
                                                             bits, benefit);
  }
#if PTX_HAS_CLAMPF
  math::populateExpansionPatterns(patterns, {"clampf"});
#endif
  memref::populateExpandOpsPatterns(patterns);
  memref::populateExpandStridedMetadataPatterns(patterns);
  lowering::populateMissingScalarPatterns(patterns);
}

static void populateMaskPatterns(RewritePatternSet &patterns) {
  vector::populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  lowering::populateMissingVectorPatterns(patterns);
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
  populateVectorGatherLoweringPatterns(patterns);
  populateVectorInsertExtractStridedSliceTransforms(patterns);
  populateVectorInterleaveLoweringPatterns(patterns);
  populateVectorMaskMaterializationPatterns(patterns,
                                            /*force32BitVectorIndices=*/false);
  populateVectorMaskOpLoweringPatterns(patterns);
  populateVectorRankReducingFMAPattern(patterns);
  populateVectorShapeCastLoweringPatterns(patterns);
  populateVectorStepLoweringPatterns(patterns);
  populateVectorTransferLoweringPatterns(patterns, /*maxTransferRank=*/1);
  populateVectorTransposeLoweringPatterns(patterns,
                                          VectorTransposeLowering::EltWise);
#if PTX_HAS_ELEMENTS_UNROLLING
  populateVectorFromElementsUnrollPatterns(patterns);
  populateVectorToElementsUnrollPatterns(patterns);
#endif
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
