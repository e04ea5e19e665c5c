//===- LinearTime.cpp - Upstream passes on large input --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Two passes of MLIR 22 take far more than linear time on some input. These do
// that part of their work first.
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/Transforms/LinearTime.h"

#include "mlir/IR/Dominance.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/Inliner.h"
#include "mlir/Transforms/InliningUtils.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"

using namespace mlir;
using namespace mlir::ptx;

//===----------------------------------------------------------------------===//
// Common subexpressions
//===----------------------------------------------------------------------===//

namespace {
/// Compares ops as MLIR's pass does.
struct EquivalentOps : DenseMapInfo<Operation *> {
  static unsigned getHashValue(Operation *op) {
    return OperationEquivalence::computeHash(
        op, OperationEquivalence::directHashValue,
        OperationEquivalence::ignoreHashValue,
        OperationEquivalence::IgnoreLocations);
  }
  static bool isEqual(Operation *first, Operation *second) {
    if (first == second || second == getEmptyKey() ||
        second == getTombstoneKey())
      return first == second;
    return OperationEquivalence::isEquivalentTo(
        first, second, OperationEquivalence::IgnoreLocations);
  }
};
} // namespace

/// For each repeated read, MLIR's pass looks at all ops since the first one.
/// This merges those reads, and the ops that give their operands, in one sweep.
static void mergeWithinBlock(Block *block) {
  DenseSet<Operation *, EquivalentOps> pure, reads;
  SmallVector<MemoryEffects::EffectInstance> effects;
  auto isRead = [](const MemoryEffects::EffectInstance &effect) {
    return isa<MemoryEffects::Read>(effect.getEffect());
  };
  for (Operation &op : llvm::make_early_inc_range(*block)) {
    auto interface = dyn_cast<MemoryEffectOpInterface>(op);
    effects.clear();
    if (interface)
      interface.getEffects(effects);
    if (!interface || op.getNumRegions() > 0 ||
        !llvm::all_of(effects, isRead)) {
      reads.clear();
    } else if (!op.use_empty() && !op.hasTrait<OpTrait::IsTerminator>()) {
      auto [first, isNew] = (effects.empty() ? pure : reads).insert(&op);
      if (isNew)
        continue;
      op.replaceAllUsesWith(*first);
      op.erase();
    }
  }
}

namespace {
struct LinearCSE : PassWrapper<LinearCSE, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LinearCSE)

  StringRef getArgument() const override { return "ptx-cse"; }
  StringRef getDescription() const override {
    return "Run MLIR's cse, in linear time where a block repeats one load";
  }

  void runOnOperation() override {
    auto &dominance = getAnalysis<DominanceInfo>();
    getOperation()->walk([&](Block *block) {
      // In other blocks an op could use a later one, and so change its hash.
      if (dominance.hasSSADominance(block) &&
          dominance.isReachableFromEntry(block))
        mergeWithinBlock(block);
    });
    IRRewriter rewriter(&getContext());
    eliminateCommonSubExpressions(rewriter, dominance, getOperation());
  }
};
} // namespace

std::unique_ptr<Pass> ptx::createLinearCSE() {
  return std::make_unique<LinearCSE>();
}

//===----------------------------------------------------------------------===//
// Chains of calls
//===----------------------------------------------------------------------===//

/// The call that is all that names a private function; else null.
static CallOp findOnlyCall(Operation *op, const SymbolUserMap &users) {
  auto function = dyn_cast<FuncOp>(op);
  ArrayRef<Operation *> all = users.getUsers(op);
  if (!function || function.isExternal() || all.size() != 1 ||
      !function.isPrivate())
    return {};
  return dyn_cast<CallOp>(all.front());
}

/// Moves the callee's body to the call, if that is allowed.
static void inlineOnlyCall(CallOp call, FuncOp callee) {
  // MLIR copies the whole stack of calls in a location for each further level.
  Location stack = call.getLoc();
  if (auto site = dyn_cast<CallSiteLoc>(stack))
    call->setLoc(site.getCallee());
  InlinerInterface interface(call.getContext());
  if (failed(inlineCall(interface, InlinerConfig().getCloneCallback(), call,
                        callee, &callee.getBody(),
                        /*shouldCloneInlinedRegion=*/false)))
    return call->setLoc(stack);
  call.erase();
  callee.erase();
}

/// MLIR's inliner starts at the end of a chain, and so simplifies and moves
/// each op once for each function above it. From the start, each op moves once.
static void inlineChains(ptx::ModuleOp module) {
  // The top levels are left to MLIR's inliner, which simplifies callees first.
  constexpr unsigned shallowLevels = 8;
  struct Link {
    Operation *function;
    CallOp call;
    unsigned level;
  };
  SymbolTableCollection tables;
  SymbolUserMap users(tables, module);
  SmallVector<Link> pending;
  DenseMap<Operation *, SmallVector<Link, 1>> callees;
  for (Operation &op : module.getOps()) {
    if (CallOp call = findOnlyCall(&op, users))
      callees[module.getBodyRegion().findAncestorOpInRegion(*call)].push_back(
          {&op, call, 0});
    else
      pending.push_back({&op, {}, 0});
  }
  while (!pending.empty()) {
    Link link = pending.pop_back_val();
    for (const Link &next : callees.lookup(link.function))
      pending.push_back({next.function, next.call, link.level + 1});
    if (link.level > shallowLevels)
      inlineOnlyCall(link.call, cast<FuncOp>(link.function));
  }
}

namespace {
struct InlineChains : PassWrapper<InlineChains, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(InlineChains)

  StringRef getArgument() const override { return "ptx-inline-chains"; }
  StringRef getDescription() const override {
    return "Inline deep chains of functions that are each called once";
  }

  void runOnOperation() override {
    getOperation()->walk<WalkOrder::PreOrder>([](ptx::ModuleOp module) {
      inlineChains(module);
      return WalkResult::skip();
    });
  }
};
} // namespace

std::unique_ptr<Pass> ptx::createInlineChains() {
  return std::make_unique<InlineChains>();
}
