//===- LoopHazards.cpp - What upstream's loop passes overlook -------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LoopHazards.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "ptx/Conversion/PTXToNVVM/PTXToNVVM.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Dialect/PTX/IR/Ties.h"

using namespace mlir;
using namespace mlir::ptx;

bool ptx::mayRunInstructions(Operation *op) {
  return isa_and_nonnull<PTXDialect, NVVM::NVVMDialect, nvgpu::NVGPUDialect>(
             op->getDialect()) ||
         isa<LLVM::InlineAsmOp, gpu::BarrierOp, gpu::ShuffleOp,
             gpu::AllReduceOp, gpu::SubgroupReduceOp>(op) ||
         (isa<CallOpInterface>(op) && isInDeviceCode(op));
}

static bool mayBeCollective(Operation *op) {
  if (auto instruction = dyn_cast<InstructionOpInterface>(op))
    return mayHaveEffect(instruction, ISA::Effects::Convergent);
  if (isa<LLVM::InlineAsmOp>(op))
    return op->hasAttr(PTXDialect::ConvergentAttrHelper::getNameStr());
  return mayRunInstructions(op) && !isMemoryEffectFree(op);
}

static OperandRange getBounds(LoopLikeOpInterface loop) {
  return loop->getOperands().drop_back(loop.getInits().size());
}

static bool isKernelParameter(BlockArgument argument) {
  Operation *owner = argument.getOwner()->getParentOp();
  auto function = dyn_cast<gpu::GPUFuncOp>(owner);
  return argument.getOwner()->isEntryBlock() &&
         ((function && function.isKernel()) ||
          owner->hasAttr(NVVM::NVVMDialect::getKernelFuncAttrName()));
}

/// The values that decide `value`, which is the same in all lanes if they are.
/// Nothing if it may differ whatever they are.
static std::optional<ValueRange> getSources(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    Operation *owner = argument.getOwner()->getParentOp();
    if (auto loop = dyn_cast<LoopLikeOpInterface>(owner))
      if (auto counters = loop.getLoopInductionVars();
          counters && llvm::is_contained(*counters, value))
        return getBounds(loop);
    if (isKernelParameter(argument))
      return ValueRange();
    return std::nullopt;
  }
  Operation *op = value.getDefiningOp();
  if (op->hasTrait<OpTrait::ConstantLike>() ||
      isa<gpu::BlockIdOp, gpu::BlockDimOp, gpu::GridDimOp, memref::DimOp>(op) ||
      (isa_and_nonnull<affine::AffineDialect, arith::ArithDialect,
                       index::IndexDialect>(op->getDialect()) &&
       op->getNumRegions() == 0 && isMemoryEffectFree(op)))
    return op->getOperands();
  return std::nullopt;
}

static bool mayHaveDivergentBounds(LoopLikeOpInterface loop) {
  auto launch = loop->getParentOfType<gpu::LaunchOp>();
  SetVector<Value> values(llvm::from_range, getBounds(loop));
  for (size_t index = 0; index < values.size(); ++index) {
    Value value = values[index];
    // The host computes it, once for all threads.
    if (launch && !launch.getBody().isAncestor(value.getParentRegion()))
      continue;
    std::optional<ValueRange> sources = getSources(value);
    if (!sources)
      return true;
    values.insert_range(*sources);
  }
  return false;
}

Operation *ptx::findCollectiveAtRisk(LoopLikeOpInterface loop) {
  if (!mayHaveDivergentBounds(loop))
    return nullptr;
  Operation *collective = nullptr;
  loop->walk([&](Operation *op) {
    if (!mayBeCollective(op))
      return WalkResult::advance();
    collective = op;
    return WalkResult::interrupt();
  });
  return collective;
}
