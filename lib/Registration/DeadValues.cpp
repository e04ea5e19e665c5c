//===- DeadValues.cpp - A reliable --remove-dead-values -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MLIR 22's pass crashes or leaves invalid IR on several shapes of code,
// whatever their dialects. This gives it the code in shapes that it gets right.
//
//===----------------------------------------------------------------------===//

#include "Workarounds.h"

#include "mlir/Analysis/DataFlow/DeadCodeAnalysis.h"
#include "mlir/Analysis/DataFlow/LivenessAnalysis.h"
#include "mlir/Analysis/DataFlow/Utils.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Transforms/Passes.h"
#include "mlir/Transforms/RegionUtils.h"
#include "ptx/Dialect/PTX/Transforms/ForwardFolds.h"
#include "ptx/Support/LLVMVersion.h"
#include "llvm/ADT/MapVector.h"

#if PTX_HAS_REMOVE_DEAD_VALUES

using namespace mlir;

/// For each function, the declaration that its calls name for the time being.
using StandIns = llvm::MapVector<Operation *, Operation *>;

/// MLIR's pass keeps the unused arguments of a public function, but erases the
/// values that its calls pass for them. It keeps those of a declaration.
static StandIns hidePublicCallees(Operation *root) {
  StandIns standIns;
  SymbolTableCollection symbols;
  root->walk([&](CallOpInterface call) {
    auto callee = dyn_cast_or_null<FunctionOpInterface>(
        call.resolveCallableInTable(&symbols));
    auto name = dyn_cast<SymbolRefAttr>(call.getCallableForCallee());
    if (!callee || callee.isExternal() || !callee.isPublic() ||
        !isa_and_nonnull<FlatSymbolRefAttr>(name) ||
        !root->isProperAncestor(callee) ||
        !isa<func::FuncOp, LLVM::LLVMFuncOp>(callee))
      return;
    Operation *&standIn = standIns[callee];
    if (!standIn) {
      standIn = callee->cloneWithoutRegions();
      standIn->setLoc(UnknownLoc::get(root->getContext()));
      SymbolTable::setSymbolVisibility(standIn,
                                       SymbolTable::Visibility::Private);
      if (auto function = dyn_cast<LLVM::LLVMFuncOp>(standIn))
        function.setLinkage(LLVM::Linkage::External);
      symbols.getSymbolTable(callee->getParentOp())
          .insert(standIn, callee->getIterator());
    }
    call.setCalleeFromCallable(SymbolRefAttr::get(standIn));
  });
  return standIns;
}

static void restoreCallees(Operation *root, const StandIns &standIns) {
  DenseMap<Operation *, Operation *> functions;
  for (auto [function, standIn] : standIns)
    functions[standIn] = function;
  SymbolTableCollection symbols;
  root->walk([&](CallOpInterface call) {
    if (Operation *function =
            functions.lookup(call.resolveCallableInTable(&symbols)))
      call.setCalleeFromCallable(SymbolRefAttr::get(function));
  });
  for (Operation *standIn : llvm::make_second_range(standIns))
    standIn->erase();
}

/// The outermost blocks in `root` that never run.
static FailureOr<SetVector<Block *>> findBlocksThatNeverRun(Operation *root) {
  DataFlowSolver solver;
  dataflow::loadBaselineAnalyses(solver);
  if (failed(solver.initializeAndRun(root)))
    return failure();
  SetVector<Block *> blocks;
  root->walk<WalkOrder::PreOrder>([&](Block *block) {
    const auto *state = solver.lookupState<dataflow::Executable>(
        solver.getProgramPointBefore(block));
    if (state && state->isLive())
      return WalkResult::advance();
    blocks.insert(block);
    return WalkResult::skip();
  });
  return blocks;
}

/// Makes the functions public whose signature must stay, and gives their old
/// visibility: those that nothing calls, in which all values are dead, and
/// those of LLVM, which cannot lose a result.
static SmallVector<std::pair<Operation *, SymbolTable::Visibility>>
makePublic(Operation *root, const SetVector<Block *> &neverRun) {
  SmallVector<std::pair<Operation *, SymbolTable::Visibility>> changed;
  root->walk([&](FunctionOpInterface function) {
    if (function.isExternal() || function.isPublic() ||
        !(isa<LLVM::LLVMFuncOp>(function) ||
          neverRun.contains(&function.front())))
      return;
    changed.emplace_back(function, function.getVisibility());
    function.setPublic();
  });
  return changed;
}

static void replaceByPoison(RewriterBase &rewriter, Operation *op) {
  rewriter.setInsertionPoint(op);
  rewriter.replaceOp(
      op, llvm::map_to_vector(op->getResultTypes(), [&](Type type) -> Value {
        return ub::PoisonOp::create(rewriter, op->getLoc(), type);
      }));
}

/// In a block that never runs all values are dead. MLIR's pass would erase them
/// from under its calls and region ops, and from the blocks that it branches
/// to.
static void emptyBlock(RewriterBase &rewriter, Block *block) {
  for (Operation &op : llvm::make_early_inc_range(*block)) {
    rewriter.setInsertionPoint(&op);
    if (op.hasSuccessors() ||
        (op.hasTrait<OpTrait::IsTerminator>() && !block->isEntryBlock()))
      rewriter.replaceOpWithNewOp<ub::UnreachableOp>(&op);
    else if (op.getNumRegions() > 0 || isa<CallOpInterface>(op))
      replaceByPoison(rewriter, &op);
  }
}

/// MLIR's pass decides on a block argument by the first operand for it, and may
/// erase an argument that a region op still passes on. Both work out once each
/// such operand has a dead value of its own.
static void poisonUnreadOperands(RewriterBase &rewriter, Operation *root) {
  dataflow::RunLivenessAnalysis analysis(root);
  auto isDead = [&](Value value) {
    const dataflow::Liveness *liveness = analysis.getLiveness(value);
    return liveness && !liveness->isLive;
  };
  // The pass keeps a dead region op that reads memory, but not its condition.
  SmallVector<Operation *> deadOps;
  root->walk<WalkOrder::PreOrder>([&](RegionBranchOpInterface op) {
    if (op == root || !llvm::all_of(op->getResults(), isDead) ||
        !wouldOpBeTriviallyDead(op))
      return WalkResult::advance();
    deadOps.push_back(op);
    return WalkResult::skip();
  });

  SetVector<OpOperand *> unread;
  root->walk([&](Operation *op) {
    auto branch = dyn_cast<BranchOpInterface>(op);
    auto regions = dyn_cast<RegionBranchOpInterface>(op);
    RegionBranchSuccessorMapping forwarded;
    if (regions)
      regions.getSuccessorOperandInputMapping(forwarded);
    for (OpOperand *operand : llvm::make_first_range(forwarded))
      if (isDead(operand->get()))
        unread.insert(operand);
    if (!branch)
      return;
    for (OpOperand &operand : op->getOpOperands())
      if (std::optional<BlockArgument> argument =
              branch.getSuccessorBlockArgument(operand.getOperandNumber());
          argument && isDead(*argument))
        unread.insert(&operand);
  });
  for (OpOperand *operand : unread) {
    rewriter.setInsertionPoint(operand->getOwner());
    operand->set(ub::PoisonOp::create(rewriter, operand->getOwner()->getLoc(),
                                      operand->get().getType()));
  }
  for (Operation *op : deadOps)
    replaceByPoison(rewriter, op);
}

namespace {
struct ReliableRemoveDeadValues
    : PassWrapper<ReliableRemoveDeadValues, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ReliableRemoveDeadValues)
  ReliableRemoveDeadValues() = default;
  ReliableRemoveDeadValues(const ReliableRemoveDeadValues &other)
      : PassWrapper(other) {}

  StringRef getArgument() const override { return "ptx-remove-dead-values"; }
  StringRef getDescription() const override {
    return "Run MLIR's remove-dead-values, and work around its faults";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<ub::UBDialect>();
  }

  void runOnOperation() override {
    Operation *root = getOperation();
    // On a function alone, MLIR's pass erases the results that callers use.
    if (!root->hasTrait<OpTrait::SymbolTable>()) {
      emitError(root->getLoc()) << "'remove-dead-values' changes calls too, so "
                                   "it must run on a module, not on '"
                                << root->getName() << "'";
      return signalPassFailure();
    }
    IRRewriter rewriter(&getContext());
    (void)eraseUnreachableBlocks(rewriter, root->getRegions());
    if (failed(ptx::forwardFolds(root)))
      return signalPassFailure();
    FailureOr<SetVector<Block *>> neverRun = findBlocksThatNeverRun(root);
    if (failed(neverRun))
      return signalPassFailure();
    auto visibilities = makePublic(root, *neverRun);
    StandIns standIns = hidePublicCallees(root);
    if (failed(neverRun = findBlocksThatNeverRun(root)))
      return signalPassFailure();
    for (Block *block : *neverRun) {
      Operation *owner = block->getParentOp();
      // MLIR's pass would erase what such a loop yields, and keep the loop.
      if (auto loop = dyn_cast<affine::AffineForOp>(owner))
        rewriter.replaceOp(loop, loop.getInits());
      else if (isa<FunctionOpInterface, RegionBranchOpInterface>(owner))
        emptyBlock(rewriter, block);
    }
    (void)eraseUnreachableBlocks(rewriter, root->getRegions());
    poisonUnreadOperands(rewriter, root);
    OpPassManager upstream(root->getName());
    std::unique_ptr<Pass> pass = createRemoveDeadValuesPass();
    LogicalResult configured =
        pass->initializeOptions(canonicalize ? "" : "canonicalize=false",
                                [&](const Twine &why) -> LogicalResult {
                                  return root->emitError(why);
                                });
    upstream.addPass(std::move(pass));
    if (failed(configured) || failed(runPipeline(upstream, root)))
      return signalPassFailure();
    restoreCallees(root, standIns);
    for (auto [function, visibility] : visibilities)
      SymbolTable::setSymbolVisibility(function, visibility);
  }

  Option<bool> canonicalize{*this, "canonicalize",
                            llvm::cl::desc("Canonicalize region branch ops"),
                            llvm::cl::init(true)};
};
} // namespace

std::unique_ptr<Pass> ptx::createReliableRemoveDeadValues() {
  return std::make_unique<ReliableRemoveDeadValues>();
}

#endif
