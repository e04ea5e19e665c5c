//===- Optimize.cpp - The --ptx-optimize pipeline -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/Transforms/Optimize.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/Passes.h"
#include "ptx/Dialect/PTX/Transforms/ForwardFolds.h"
#include "ptx/Dialect/PTX/Transforms/LinearTime.h"
#include "ptx/Dialect/PTX/Transforms/Passes.h"

using namespace mlir;

static void addCleanup(OpPassManager &manager) {
  manager.addPass(createCanonicalizerPass());
  manager.addPass(ptx::createLinearCSE());
}

void ptx::buildOptimizePipeline(OpPassManager &manager) {
  manager.addPass(createPTXToSSA());
  manager.addPass(createInlineChains());
  manager.addPass(createInlinerPass());
  // Promotion needs the offsets that folding moves into addresses.
  manager.addPass(createCanonicalizerPass());
  manager.addPass(createSROA());
  manager.addPass(createMem2Reg());
  manager.addPass(createForwardFolds());
  manager.addPass(createSCCPPass());
  // Loads are compared by their bases, so equal bases must be one value.
  addCleanup(manager);
  manager.addPass(createPTXEliminateLoads());
  addCleanup(manager);
  manager.addPass(createSymbolDCEPass());
}

void ptx::registerOptimizePipeline() {
  registerPass(createForwardFolds);
  registerPass(createInlineChains);
  registerPass(createLinearCSE);
  // A pipeline, unlike a pass, may be registered only once.
  static PassPipelineRegistration<> registration(
      "ptx-optimize",
      "Convert to value form, inline, promote local variables, fold, and "
      "remove redundant and dead code",
      buildOptimizePipeline);
}
