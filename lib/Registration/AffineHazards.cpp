//===- AffineHazards.cpp - Affine code that upstream gets wrong -----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AffineHazards.h"

#include "mlir/Dialect/Affine/Analysis/AffineAnalysis.h"
#include "mlir/Dialect/Affine/Analysis/Utils.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/Interfaces/ViewLikeInterface.h"
#include "ptx/Conversion/PTXToNVVM/PTXToNVVM.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;
using affine::AffineForOp;

static bool needsSymbols(Operation *op) {
  return isa_and_nonnull<affine::AffineDialect>(op->getDialect()) &&
         !op->hasTrait<OpTrait::IsTerminator>() &&
         (op->getNumRegions() > 0 || !isMemoryEffectFree(op));
}

/// Whether the op has an index that comes from one of the `blocks`, and is not
/// just computed there from constants and other indices.
static bool usesIndexFrom(Operation *op, const DenseSet<Block *> &blocks) {
  auto isIndex = [](Value value) { return value.getType().isIndex(); };
  auto loop = dyn_cast<AffineForOp>(op);
  SetVector<Value> values(
      llvm::from_range,
      llvm::make_filter_range(
          loop ? loop.getControlOperands() : op->getOperands(), isIndex));
  for (size_t index = 0; index < values.size(); ++index) {
    Value value = values[index];
    Operation *source = value.getDefiningOp();
    if (source && source->getNumRegions() == 0 && isPure(source) &&
        llvm::all_of(source->getOperands(), isIndex))
      values.insert_range(source->getOperands());
    else if (blocks.contains(value.getParentBlock()))
      return true;
  }
  return false;
}

Operation *ptx::findSymbolLostByLifting(Operation *root) {
  Operation *found = nullptr;
  root->walk([&](func::FuncOp function) {
    if (function.isExternal() || function.getBody().hasOneBlock())
      return;
    // A block stays at the top if it runs exactly once.
    PostDominanceInfo postDominance;
    Block *entry = &function.front();
    DenseSet<Block *> lifted;
    for (auto part = llvm::scc_begin(entry); !part.isAtEnd(); ++part)
      if (part.hasCycle() || !postDominance.postDominates(part->front(), entry))
        lifted.insert_range(*part);
    function.walk([&](Operation *op) {
      if (!found && needsSymbols(op) && usesIndexFrom(op, lifted))
        found = op;
    });
  });
  return found;
}

Operation *ptx::findForeignRegions(Operation *op) {
  return op->getNumRegions() > 0 &&
                 !isa_and_nonnull<affine::AffineDialect>(op->getDialect())
             ? op
             : nullptr;
}

static bool isSecondView(Operation *op) {
  auto view = dyn_cast<ViewLikeOpInterface>(op);
  Value source = view ? view.getViewSource() : Value();
  return source && isa<BaseMemRefType>(source.getType()) && !source.hasOneUse();
}

static bool mayTakeOneBufferTwice(Operation *op) {
  auto function = dyn_cast<FunctionOpInterface>(op);
  auto mayOverlap = [&](BlockArgument argument) {
    return isa<BaseMemRefType>(argument.getType()) && !argument.use_empty() &&
           !function.getArgAttr(argument.getArgNumber(),
                                LLVM::LLVMDialect::getNoAliasAttrName());
  };
  return function && llvm::count_if(function.getArguments(), mayOverlap) > 1;
}

Operation *ptx::findOverlap(Operation *op) {
  return (isSecondView(op) || mayTakeOneBufferTwice(op)) && isInDeviceCode(op)
             ? op
             : nullptr;
}

Operation *ptx::findStoreThatMayNotRun(Operation *op) {
  if (!findDeviceStore(op))
    return nullptr;
  for (auto loop = op->getParentOfType<AffineForOp>(); loop;
       loop = loop->getParentOfType<AffineForOp>()) {
    bool hasRounds =
        loop.hasConstantBounds() &&
        loop.getConstantLowerBound() < loop.getConstantUpperBound();
    if (!hasRounds &&
        !llvm::is_contained(op->getOperands(), loop.getInductionVar()))
      return op;
  }
  return nullptr;
}

Operation *ptx::findOrderedNest(Operation *op) {
  auto outermost = dyn_cast<AffineForOp>(op);
  if (!outermost || op->getParentOfType<AffineForOp>() || !isInDeviceCode(op))
    return nullptr;
  unsigned depth = 0;
  op->walk([&](AffineForOp loop) {
    depth = std::max(depth, affine::getNestingDepth(loop) + 1);
  });
  std::vector<SmallVector<affine::DependenceComponent, 2>> dependences;
  affine::getDependenceComponents(outermost, depth, &dependences);
  for (const auto &distances : dependences)
    for (const affine::DependenceComponent &distance : distances)
      if (distance.lb.value_or(-1) < 0)
        return op;
  return nullptr;
}

Operation *ptx::findDeviceStore(Operation *op) {
  return isa<affine::AffineWriteOpInterface>(op) && isInDeviceCode(op)
             ? op
             : nullptr;
}
