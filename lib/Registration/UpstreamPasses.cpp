//===- UpstreamPasses.cpp - Registering upstream's passes -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Registration.h"

#include "Workarounds.h"
#include "mlir/Conversion/Passes.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Func/Transforms/Passes.h"
#include "mlir/Dialect/GPU/Pipelines/Passes.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/Transforms/Passes.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/NVGPU/Transforms/Passes.h"
#include "mlir/Dialect/SCF/Transforms/Passes.h"
#include "mlir/Dialect/Vector/Transforms/Passes.h"
#include "mlir/Transforms/Passes.h"
#include "ptx/Dialect/PTX/Transforms/LinearTime.h"
#include "ptx/Support/LLVMVersion.h"

#include PTX_AFFINE_PASSES_HEADER

#include <mutex>

using namespace mlir;

static void registerConversions() {
  registerArithToLLVMConversionPass();
  registerConvertAffineForToGPUPass();
  registerConvertComplexToLLVMPass();
  registerConvertComplexToStandardPass();
  registerConvertControlFlowToLLVMPass();
  registerConvertFuncToLLVMPass();
  registerConvertGpuOpsToNVVMOps();
  registerConvertIndexToLLVMPass();
  registerConvertMathToFuncs();
  registerConvertMathToLLVMPass();
  registerConvertNVGPUToNVVMPass();
  registerConvertNVVMToLLVMPass();
  registerConvertParallelLoopToGpuPass();
  registerConvertToLLVMPass();
  registerConvertVectorToGPU();
  registerConvertVectorToLLVMPass();
  registerConvertVectorToSCF();
  registerFinalizeMemRefToLLVMConversionPass();
  registerGpuToLLVMConversionPass();
  registerLiftControlFlowToSCFPass();
  registerLowerAffinePass();
  registerReconcileUnrealizedCastsPass();
  registerSCFToControlFlowPass();
  registerSetLLVMModuleDataLayoutPass();
  registerUBToLLVMConversionPass();
}

/// All of `registerTransformsPasses` but `--cse`, `--inline` and
/// `--remove-dead-values`.
static void registerTransforms() {
#if PTX_HAS_BUBBLE_DOWN_CASTS
  registerBubbleDownMemorySpaceCasts();
#endif
  registerCanonicalizer();
  registerCompositeFixedPointPass();
  registerControlFlowSink();
  registerGenerateRuntimeVerification();
  registerLocationSnapshot();
  registerLoopInvariantCodeMotion();
  registerLoopInvariantSubsetHoisting();
  registerMem2Reg();
  registerPrintIRPass();
  registerPrintOpStats();
  registerSCCP();
  registerSROA();
  registerStripDebugInfo();
  registerSymbolDCE();
  registerSymbolPrivatize();
  registerTopologicalSort();
  registerViewOpGraph();
}

/// All of `registerArithPasses` but `--int-range-optimizations`.
static void registerArithTransforms() {
  arith::registerArithEmulateUnsupportedFloats();
  arith::registerArithEmulateWideInt();
  arith::registerArithExpandOpsPass();
  arith::registerArithIntRangeNarrowing();
  arith::registerArithUnsignedWhenEquivalentPass();
}

static void registerLinearTimePasses() {
  PassPipelineRegistration<>(
      "cse", createCSEPass()->getDescription(),
      [](OpPassManager &manager) { manager.addPass(ptx::createLinearCSE()); });
  registerPassPipeline(
      "inline", createInlinerPass()->getDescription(),
      [](OpPassManager &manager, StringRef options,
         function_ref<LogicalResult(const Twine &)> onError) {
        std::unique_ptr<Pass> inliner = createInlinerPass();
        if (failed(inliner->initializeOptions(options, onError)))
          return failure();
        // An option may forbid what the first pass would do.
        if (options.empty())
          manager.addPass(ptx::createInlineChains());
        manager.addPass(std::move(inliner));
        return success();
      },
      [](function_ref<void(const detail::PassOptions &)> describe) {
        describe(EmptyPipelineOptions());
      });
}

/// All passes of `scf` but the one for peeling, which we replace.
static void registerLoopPasses() {
  registerSCFForLoopCanonicalization();
  registerSCFForLoopRangeFolding();
  registerSCFForLoopSpecialization();
  registerSCFForToWhileLoop();
  registerSCFForallToForLoop();
  registerSCFForallToParallelLoop();
  registerSCFParallelLoopFusion();
  registerSCFParallelLoopSpecialization();
  registerSCFParallelLoopTiling();
  registerTestSCFParallelLoopCollapsing();
#if PTX_SINCE_LLVM_22
  registerSCFParallelForToNestedFors();
#endif
}

void ptx::registerUpstreamPasses() {
  registerTransforms();
  affine::registerAffinePasses();
  registerArithTransforms();
  func::registerFuncPasses();
  registerGPUPasses();
  LLVM::registerLLVMPasses();
  math::registerMathPasses();
  memref::registerMemRefPasses();
  registerNVGPUPasses();
  registerLoopPasses();
  vector::registerVectorPasses();
  registerConversions();
  // A pipeline, unlike a pass, may be registered only once.
  static std::once_flag once;
  std::call_once(once, [] {
    gpu::registerGPUToNVVMPipeline();
    registerLinearTimePasses();
    registerReliableIntRangeOptimizations();
    registerReliableLoopPeeling();
    registerReliableRemoveDeadValues();
  });
}
