//===- Convergence.cpp - Convergence of calls and assembly ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Ops of the `ptx` dialect protect themselves. The assembly that they become,
// and the calls that lead to it, are ops of other dialects.
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/Convergence.h"

#include "HostCode.h"
#include "Parts.h"
#include "Steps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/FoldInterfaces.h"
#include "ptx/Conversion/PTXToNVVM/PTXToNVVM.h"
#include "ptx/Dialect/PTX/IR/Checks.h"

namespace mlir::ptx {
#define GEN_PASS_DEF_PTXPROPAGATECONVERGENCE
#include "ptx/Conversion/PTXToNVVM/Passes.h.inc"
} // namespace mlir::ptx

using namespace mlir;
using namespace mlir::ptx;

static bool isConvergentAssembly(Operation *op) {
  return isa<LLVM::InlineAsmOp>(op) &&
         op->getDiscardableAttr(PTXDialect::ConvergentAttrHelper::getNameStr());
}

//===----------------------------------------------------------------------===//
// In MLIR
//===----------------------------------------------------------------------===//

bool ptx::isInDeviceCode(Operation *op) {
  for (Operation *outer = op; outer; outer = outer->getParentOp())
    if (isa<gpu::GPUModuleOp, gpu::LaunchOp>(outer) ||
        outer->getDiscardableAttr(NVVM::NVVMDialect::getKernelFuncAttrName()))
      return true;
  return findPlatformOwner(op) && !isInHostCode(op);
}

/// A call needs an identity whatever its callee holds, since other threads may
/// be changing the callee. An indirect call needs one even where no blocks can
/// merge, because the translation to LLVM IR shows us only the ops that have an
/// attribute of ours.
static bool needsIdentity(Operation *op) {
  auto call = dyn_cast<CallOpInterface>(op);
  if (!call)
    return isConvergentAssembly(op) && isInMergeableBlock(op);
  return (isInMergeableBlock(op) || isa<Value>(call.getCallableForCallee())) &&
         isInDeviceCode(op);
}

/// Merging two blocks makes arguments of the operands in which they differ. In
/// code that is half lowered, a branch of `llvm` may be unable to pass those.
static bool endsHalfLoweredBlock(Operation *op) {
  Block *block = op->getBlock();
  auto endsInLLVM = [](Block *predecessor) {
    return isa_and_nonnull<LLVM::LLVMDialect>(predecessor->back().getDialect());
  };
  auto cannotBePassed = [&](Value operand) {
    return operand.getParentBlock() != block &&
           !LLVM::isCompatibleType(operand.getType());
  };
  return block && op == &block->back() &&
         llvm::any_of(block->getPredecessors(), endsInLLVM) &&
         llvm::any_of(*block,
                      [&](Operation &user) {
                        return llvm::any_of(user.getOperands(), cannotBePassed);
                      }) &&
         isInDeviceCode(op);
}

namespace {
/// Pattern drivers fold every op before they merge blocks. That makes folding
/// the one hook from which the ops of other dialects can be protected in time.
struct IdentityFoldInterface : DialectFoldInterface {
  using DialectFoldInterface::DialectFoldInterface;

  LogicalResult fold(Operation *op, ArrayRef<Attribute>,
                     SmallVectorImpl<OpFoldResult> &) const final {
    return success((needsIdentity(op) || endsHalfLoweredBlock(op)) &&
                   ensureIdentity(op));
  }
};
} // namespace

template <typename OtherDialect>
static void addIdentityFolding(MLIRContext *, PTXDialect *,
                               OtherDialect *dialect) {
  dialect->template addInterfaces<IdentityFoldInterface>();
}

void ptx::registerConvergenceExtensions(DialectRegistry &registry) {
  registry.addExtension(&addIdentityFolding<cf::ControlFlowDialect>);
  registry.addExtension(&addIdentityFolding<func::FuncDialect>);
  registry.addExtension(&addIdentityFolding<gpu::GPUDialect>);
  registry.addExtension(&addIdentityFolding<LLVM::LLVMDialect>);
  registry.addExtension(&addIdentityFolding<scf::SCFDialect>);
}

//===----------------------------------------------------------------------===//
// For LLVM
//===----------------------------------------------------------------------===//

/// Whether the body in this module is the one that a call will run.
static bool hasFinalBody(LLVM::LLVMFuncOp function) {
  return function && !function.isExternal() &&
         function.getLinkage() != LLVM::Linkage::Weak &&
         function.getLinkage() != LLVM::Linkage::Linkonce;
}

/// LLVM's optimizer takes `convergent` off a function that does not need it,
/// but never adds it. So any op of NVVM that does something counts.
static bool mayBeCollective(Operation *op) {
  return isConvergentAssembly(op) || isa<LLVM::CallIntrinsicOp>(op) ||
         (isa_and_nonnull<NVVM::NVVMDialect>(op->getDialect()) &&
          (op->getNumOperands() > 0 || !isMemoryEffectFree(op)));
}

void lowering::propagateConvergence(Operation *root) {
  SymbolTableCollection symbols;
  DenseMap<Operation *, SmallVector<Operation *>> callsOf;
  SmallVector<Operation *> pending;
  auto isCallOrCollective = [](Operation *op) {
    return isa<LLVM::CallOp>(op) || mayBeCollective(op);
  };
  for (Operation *op : findOps(root, isCallOrCollective)) {
    auto call = dyn_cast<LLVM::CallOp>(op);
    if (!call)
      pending.push_back(op);
    if (!call || isInHostCode(op))
      continue;
    auto callee = dyn_cast_or_null<LLVM::LLVMFuncOp>(
        call.resolveCallableInTable(&symbols));
    if (hasFinalBody(callee) && !callee.getConvergent()) {
      callsOf[callee].push_back(op);
      continue;
    }
    pending.push_back(op);
    // LLVM takes the mark off a call whose callee lacks it.
    if (callee)
      callee.setConvergent(true);
  }

  while (!pending.empty()) {
    Operation *op = pending.pop_back_val();
    if (auto call = dyn_cast<LLVM::CallOp>(op))
      call.setConvergent(true);
    if (isa<LLVM::CallOp>(op) ? isInMergeableBlock(op)
                              : isConvergentAssembly(op))
      ensureIdentity(op);
    if (auto function = op->getParentOfType<LLVM::LLVMFuncOp>()) {
      function.setConvergent(true);
      pending.append(std::exchange(callsOf[function], {}));
    }
  }
}

namespace {
struct PropagateConvergencePass
    : ptx::impl::PTXPropagateConvergenceBase<PropagateConvergencePass> {
  void runOnOperation() override {
    lowering::propagateConvergence(getOperation());
  }
};
} // namespace
