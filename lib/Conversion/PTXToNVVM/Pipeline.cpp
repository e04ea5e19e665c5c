//===- Pipeline.cpp - The whole lowering ----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Conversion/PTXToNVVM/PTXToNVVM.h"

#include "Parts.h"
#include "Platform/PlatformChoice.h"
#include "Steps.h"
#include "Upstream/Upstream.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMPass.h"
#include "mlir/Conversion/NVGPUToNVVM/NVGPUToNVVM.h"
#include "mlir/Conversion/NVVMToLLVM/NVVMToLLVM.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/RegionUtils.h"
#include "ptx/Conversion/PTXToNVVM/DeviceModules.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "llvm/ADT/MapVector.h"

#include <functional>

namespace mlir::ptx {
#define GEN_PASS_DEF_PTXLOWERTONVVM
#include "ptx/Conversion/PTXToNVVM/Passes.h.inc"
} // namespace mlir::ptx

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::lowering;

static bool holds(Operation *root, function_ref<bool(Operation *)> isWanted) {
  return root
      ->walk([&](Operation *op) {
        return isWanted(op) ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

/// Whether the op's dialect is one of upstream's that this pass lowers. Ops of
/// other dialects are left to the compiler that brought them.
static bool isOursToLower(Operation *op) {
  static constexpr StringLiteral dialects[] = {
      "affine", "arith",  "cf",    "complex", "func", "gpu",   "index",
      "math",   "memref", "nvgpu", "scf",     "ub",   "vector"};
  return !isa_and_nonnull<LLVM::LLVMDialect>(op->getDialect()) &&
         llvm::is_contained(dialects, op->getName().getDialectNamespace());
}

/// Erases all that is neither `kept`, nor around it, nor in it.
static void eraseAllBut(Operation *kept, Operation *root) {
  for (; kept != root; kept = kept->getParentOp())
    for (Operation &op :
         llvm::make_early_inc_range(llvm::reverse(*kept->getBlock())))
      if (&op != kept) {
        op.dropAllUses();
        op.erase();
      }
}

namespace {
/// The steps depend on what the module holds, and the choice of a version and
/// target spans them. So this is a pass that runs others, and no fixed list.
class LowerToNVVMPass : public ptx::impl::PTXLowerToNVVMBase<LowerToNVVMPass> {
public:
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    addUpstreamDialects(registry);
    createGpuKernelOutliningPass()->getDependentDialects(registry);
    createConvertPTXToNVVM()->getDependentDialects(registry);
    createConvertToLLVMPass()->getDependentDialects(registry);
  }

  void runOnOperation() override {
    if (failed(lower(getOperation())))
      signalPassFailure();
  }

private:
  using Choices = llvm::MapVector<Operation *, PlatformChoice>;

  template <typename... Passes>
  LogicalResult runOn(Operation *op, Passes... passes) {
    OpPassManager manager(op->getName());
    (manager.addPass(std::move(passes)), ...);
    return runPipeline(manager, op);
  }

  LogicalResult runIfUsed(StringRef dialect, Operation *module,
                          std::unique_ptr<Pass> (*create)()) {
    auto isUse = [&](Operation *op) {
      return op->getName().getDialectNamespace() == dialect;
    };
    return holds(module, isUse) ? runOn(module, create()) : success();
  }

  LogicalResult lower(mlir::ModuleOp root);
  LogicalResult selectDeviceCode(mlir::ModuleOp root);
  LogicalResult lowerDeviceCode(Operation *module, PlatformChoice &choice);
};
} // namespace

LogicalResult LowerToNVVMPass::selectDeviceCode(mlir::ModuleOp root) {
  // The host could not pass a value that still had a type of `nvgpu`.
  if (!findOps(root, llvm::IsaPred<gpu::LaunchOp>).empty() &&
      (failed(runIfUsed("nvgpu", root, createConvertNVGPUToNVVMPass)) ||
       failed(runOn(root, createGpuKernelOutliningPass()))))
    return failure();
  if (!deviceOnly && gpuModule.empty())
    return success();
  FailureOr<Operation *> device = findDeviceModule(root, gpuModule);
  if (failed(device))
    return failure();
  eraseAllBut(*device, root);
  return success();
}

static void addNeeds(Operation *module, PlatformChoice &choice) {
  for (const ModuleNeeds &needs : ModuleNeeds::collect(module))
    choice.add(needs);
}

LogicalResult LowerToNVVMPass::lowerDeviceCode(Operation *module,
                                               PlatformChoice &choice) {
  // Loops of `affine` would restrict the indices that expansion can compute.
  if (failed(runIfUsed("affine", module, createLowerAffinePass)) ||
      failed(
          runIfUsed("complex", module, createConvertComplexToStandardPass)) ||
      failed(runIfUsed("nvgpu", module, createConvertNVGPUToNVVMPass)))
    return failure();
  expandUpstreamOps(module);
  if (failed(runIfUsed("affine", module, createLowerAffinePass)) ||
      failed(runIfUsed("scf", module, createSCFToControlFlowPass)) ||
      failed(convertUpstreamOps(module)) ||
      failed(runOn(module, createConvertNVVMToLLVMPass(),
                   createReconcileUnrealizedCastsPass())) ||
      failed(checkLowered(module, std::not_fn(isOursToLower))))
    return failure();
  addNeeds(module, choice);
  return choice.record();
}

LogicalResult LowerToNVVMPass::lower(mlir::ModuleOp root) {
  if (failed(selectDeviceCode(root)))
    return failure();

  // Conversions skip the blocks that cannot be reached, whose ops would remain.
  IRRewriter rewriter(root.getContext());
  for (Operation *module : getDeviceModules(root))
    if (!isa<ptx::ModuleOp>(module))
      (void)eraseUnreachableBlocks(rewriter, module->getRegions());

  // A `ptx.module` states its version and target, and is replaced.
  Choices choices;
  for (Operation *module : getDeviceModules(root))
    if (!isa<ptx::ModuleOp>(module))
      addNeeds(module, choices.try_emplace(module, module).first->second);
  if (failed(convertPTXOps(root)))
    return failure();

  SmallVector<Operation *> modules = getDeviceModules(root);
  bool isLowered = true;
  for (Operation *module : modules)
    if (choices.contains(module) || !findOps(module, isOursToLower).empty())
      isLowered &= succeeded(lowerDeviceCode(
          module, choices.try_emplace(module, module).first->second));
  if (!isLowered)
    return failure();

  // What the host has of `gpu` is left for `--gpu-to-llvm`.
  if (!llvm::is_contained(modules, root) &&
      failed(runOn(root, createSCFToControlFlowPass(),
                   createConvertToLLVMPass(),
                   createReconcileUnrealizedCastsPass())))
    return failure();
  propagateConvergence(root);
  return success();
}

void ptx::buildLowerToNVVMPipeline(OpPassManager &manager) {
  manager.addPass(createPTXLowerToNVVM());
}
