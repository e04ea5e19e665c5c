//===- Guards.cpp - Keeping passes from code that they misread ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Some of upstream's passes never ask an op for its effects, and none knows of
// collectives. No op can defend itself against those, so they are kept from the
// functions that they would get wrong.
//
//===----------------------------------------------------------------------===//

#include "AffineHazards.h"
#include "LoopHazards.h"
#include "Workarounds.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/VectorInterfaces.h"
#include "ptx/Dialect/PTX/IR/CompositeOps.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Support/LLVMVersion.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace mlir::ptx;
using affine::AffineForOp;

// Each of these looks at one op of a function, and gives the op that is at risk
// if there is one.

static Operation *findInstruction(Operation *op) {
  return mayRunInstructions(op) ? op : nullptr;
}

static Operation *findEffect(Operation *op) {
  return isMemoryEffectFree(op) ? nullptr : findInstruction(op);
}

/// An op that may reach a memref through an address, where upstream's analyses
/// lose track of it.
static Operation *findAddressUser(Operation *op) {
  if (isa<CallOpInterface, InstructionOpInterface, LLVM::InlineAsmOp>(op) ||
      op->hasTrait<Composite>())
    return findEffect(op);
  auto address = dyn_cast<AddressOp>(op);
  return address && address.getMemRef() ? op : nullptr;
}

/// Two loads that never run count as dominating, and so replace, each other.
static Operation *findUnreachableLoad(Operation *op) {
  if (!isa<affine::AffineReadOpInterface>(op))
    return nullptr;
  for (Operation *outer = op; !isa<FunctionOpInterface>(outer);
       outer = outer->getParentOp()) {
    Block *block = outer->getBlock();
    if (!block->isEntryBlock() &&
        !block->getParent()->front().isReachable(block))
      return op;
  }
  return nullptr;
}

static Operation *findTileTransfer(Operation *op) {
  auto transfer = dyn_cast<VectorTransferOpInterface>(op);
  return transfer && transfer.getVectorType().getRank() > 1 ? op : nullptr;
}

static Operation *findForeignFunction(Operation *op) {
  return isa<FunctionOpInterface>(op) && !isa<func::FuncOp>(op) ? op : nullptr;
}

template <typename Loop, Operation *find(Operation *)>
static Operation *findInside(Operation *op) {
  return op->getParentOfType<Loop>() ? find(op) : nullptr;
}

template <typename... Loops>
static Operation *findCollectiveOf(Operation *op) {
  return isa<Loops...>(op) ? findCollectiveAtRisk(cast<LoopLikeOpInterface>(op))
                           : nullptr;
}

/// A loop is specialized only for a bound that is a minimum.
template <typename Loop>
static Operation *findSpecializedCollective(Operation *op) {
  auto isMinimum = [](Value bound) {
    return bool(bound.getDefiningOp<affine::AffineMinOp>());
  };
  return llvm::any_of(op->getOperands(), isMinimum) ? findCollectiveOf<Loop>(op)
                                                    : nullptr;
}

template <typename Op>
static bool isA(Operation *op) {
  return isa<Op>(op);
}

namespace {
struct PassGuard {
  StringLiteral pass;
  Operation *(*findOpAtRisk)(Operation *);
  StringLiteral risk;
  /// Without such an op the pass has nothing to do, and needs no guard.
  bool (*isSubject)(Operation *) = isA<LoopLikeOpInterface>;
};
} // namespace

static constexpr StringLiteral overlooks = "would overlook this op's effects";
static constexpr StringLiteral parts =
    "could part the lanes that run this op together";
static constexpr StringLiteral aliases =
    "would take memrefs for different buffers that may be views of one, or "
    "arguments without 'llvm.noalias'";
static constexpr StringLiteral reorders =
    "would reorder rounds of these loops that depend on each other";
static constexpr StringLiteral funcOnly = "can handle only a 'func.func'";

static constexpr PassGuard guards[] = {
    {"affine-data-copy-generate", findEffect, overlooks,
     isA<affine::AffineMapAccessInterface>},
    {"affine-data-copy-generate", findOverlap, aliases,
     isA<affine::AffineMapAccessInterface>},
    {"affine-loop-coalescing", findCollectiveOf<AffineForOp, scf::ForOp>,
     parts},
    {"affine-loop-fusion", findEffect, overlooks},
    {"affine-loop-fusion", findOverlap, aliases},
    {"affine-loop-invariant-code-motion", findInside<AffineForOp, findEffect>,
     overlooks},
    {"affine-loop-invariant-code-motion",
     findInside<AffineForOp, findForeignRegions>,
     "would overlook what this op's regions use"},
    {"affine-loop-invariant-code-motion", findOverlap, aliases},
    {"affine-loop-invariant-code-motion", findStoreThatMayNotRun,
     "could move this store out of a loop that has no rounds"},
    {"affine-loop-tile", findOrderedNest, reorders},
    {"affine-loop-tile", findOverlap, aliases},
    {"affine-loop-tile", findInside<AffineForOp, findEffect>, overlooks},
    {"affine-loop-unroll", findCollectiveOf<AffineForOp>, parts},
    {"affine-loop-unroll-jam", findInside<AffineForOp, findEffect>, overlooks},
    {"affine-loop-unroll-jam", findOrderedNest, reorders},
    {"affine-loop-unroll-jam", findOverlap, aliases},
    {"affine-parallelize", findOverlap, aliases},
    {"affine-pipeline-data-transfer", findInside<AffineForOp, findEffect>,
     overlooks},
    {"affine-scalrep", findUnreachableLoad,
     "could crash on this load, which is never reached",
     isA<affine::AffineReadOpInterface>},
    {"affine-super-vectorize", findInside<AffineForOp, findInstruction>,
     "would give this op vectors for its scalars"},
    {"affine-super-vectorize", findInside<AffineForOp, findDeviceStore>,
     "could make this store write past the end of its loop"},
    {"flatten-memref", findTileTransfer,
     "would make this transfer of several dimensions invalid",
     isA<VectorTransferOpInterface>},
    {"gpu-eliminate-barriers", findAddressUser, overlooks, isA<gpu::BarrierOp>},
    {"linalg-detensorize", findForeignFunction, funcOnly,
     isA<FunctionOpInterface>},
    {"nvgpu-optimize-shared-memory", findAddressUser, overlooks,
     isA<memref::AllocOp>},
    {"scf-for-loop-specialization", findSpecializedCollective<scf::ForOp>,
     parts},
    {"scf-parallel-loop-fusion", findInside<scf::ParallelOp, findEffect>,
     overlooks},
    {"scf-parallel-loop-specialization",
     findSpecializedCollective<scf::ParallelOp>, parts},
    {compat::shardPartitionPass, findForeignFunction, funcOnly,
     isA<FunctionOpInterface>}};

static Operation *findOpAtRisk(const PassGuard &guard,
                               FunctionOpInterface function) {
  Operation *atRisk = nullptr;
  bool hasSubject = false;
  function->walk([&](Operation *op) {
    hasSubject |= guard.isSubject(op);
    if (!atRisk)
      atRisk = guard.findOpAtRisk(op);
  });
  return hasSubject ? atRisk : nullptr;
}

Operation *ptx::findGuardedOp(StringRef pass, Operation *root) {
  const PassGuard *guard = llvm::find_if(
      guards, [&](const PassGuard &guard) { return guard.pass == pass; });
  assert(guard != std::end(guards) && "the pass has no guard");
  Operation *atRisk = nullptr;
  root->walk([&](FunctionOpInterface function) {
    if (!atRisk)
      atRisk = findOpAtRisk(*guard, function);
  });
  return atRisk;
}

/// Whether the guard's pass may run on the function. If not, a remark says why.
static bool admits(const PassGuard &guard, FunctionOpInterface function) {
  Operation *atRisk = findOpAtRisk(guard, function);
  if (!atRisk)
    return true;
  emitRemark(atRisk->getLoc()) << "'" << guard.pass << "' skips '"
                               << function.getName() << "': it " << guard.risk;
  return false;
}

namespace {
struct GuardPass : PassWrapper<GuardPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(GuardPass)
  GuardPass() = default;
  GuardPass(const GuardPass &other)
      : PassWrapper(other), pipeline(other.pipeline) {}
  explicit GuardPass(OpPassManager passes) : pipeline(std::move(passes)) {
    pipelineText = printPasses(pipeline);
  }

  StringRef getArgument() const override { return "ptx-guard"; }
  StringRef getDescription() const override {
    return "Run passes on the functions that they cannot get wrong";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    pipeline.getDependentDialects(registry);
  }
  LogicalResult initializeOptions(
      StringRef options,
      function_ref<LogicalResult(const Twine &)> onError) override {
    if (failed(Pass::initializeOptions(options, onError)))
      return failure();
    std::string problem;
    llvm::raw_string_ostream os(problem);
    return failed(parsePassPipeline(pipelineText, pipeline, os))
               ? onError(problem)
               : success();
  }

  bool isSafe(FunctionOpInterface function) {
    for (Pass &pass : pipeline.getPasses())
      for (const PassGuard &guard : guards)
        if (guard.pass == pass.getArgument() && !admits(guard, function))
          return false;
    return true;
  }

  void runOnOperation() override {
    getOperation()->walk<WalkOrder::PreOrder>(
        [&](FunctionOpInterface function) {
          if (!function.isExternal() && isSafe(function) &&
              failed(runPipeline(pipeline, function)))
            signalPassFailure();
          return WalkResult::skip();
        });
  }

  Option<std::string> pipelineText{*this, "pipeline",
                                   llvm::cl::desc("The passes to run")};
  OpPassManager pipeline;
};
} // namespace

std::unique_ptr<Pass> ptx::createGuardPass() {
  return std::make_unique<GuardPass>();
}

/// Adds upstream's pass, inside ours, where it would have gone itself.
static LogicalResult
addGuarded(const PassRegistryEntry &upstream, OpPassManager &manager,
           StringRef options,
           function_ref<LogicalResult(const Twine &)> onError) {
  OpPassManager pipeline;
  if (failed(upstream.addToPipeline(pipeline, options, onError)))
    return failure();
  // Upstream divides by these without looking.
  if (llvm::Regex("(tile-sizes|unroll-jam-factor)=([^ ]*[{,])?0")
          .match(printPasses(pipeline)))
    return onError("'" + upstream.getPassArgument() +
                   "' cannot split a loop into parts of size 0");
  std::optional<StringRef> anchor = pipeline.begin()->getOpName();
  auto pass = std::make_unique<GuardPass>(std::move(pipeline));
  if (anchor && manager.getOpName() && manager.getOpName() != anchor)
    manager.nest(*anchor).addPass(std::move(pass));
  else
    manager.addPass(std::move(pass));
  return success();
}

void ptx::installGuards() {
  for (const PassGuard &guard : guards)
    wrapPass(guard.pass, addGuarded);
}
