//===- Pipeline.cpp - The --ptx-lower-to-nvvm pipeline --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Conversion/PTXToNVVM/PTXToNVVM.h"

#include "mlir/Conversion/ConvertToLLVM/ToLLVMPass.h"
#include "mlir/Conversion/GPUToNVVM/GPUToNVVMPass.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

void ptx::buildLowerToNVVMPipeline(OpPassManager &manager) {
  manager.addPass(createConvertPTXToNVVM());
  manager.addPass(createSCFToControlFlowPass());
  manager.nest("gpu.module").addPass(createConvertGpuOpsToNVVMOps());
  manager.addPass(createConvertToLLVMPass());
  manager.addPass(createReconcileUnrealizedCastsPass());
  manager.addPass(createPTXPropagateConvergence());
}
