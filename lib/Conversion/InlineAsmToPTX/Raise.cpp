//===- Raise.cpp - Replacing statements by ops ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Conversion/InlineAsmToPTX/Passes.h"

#include "Sites.h"
#include "ValueForm.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "ptx/Dialect/PTX/Analysis/AsyncAnalysis.h"
#include "ptx/Dialect/PTX/IR/Ties.h"

namespace mlir::ptx {
#define GEN_PASS_DEF_PTXRAISEASM
#include "ptx/Conversion/InlineAsmToPTX/Passes.h.inc"
} // namespace mlir::ptx

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::inline_asm;

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

/// What LLVM does to put a value into a register, or to take it out. Unlike the
/// lowering's casts, this may change the width of an integer or a pointer.
static Value convert(OpBuilder &builder, Location loc, Value value, Type type) {
  if (value.getType() == type)
    return value;
  auto getBits = [&](Type of) {
    return builder.getIntegerType(getPlainWidth(of));
  };
  if (isa<LLVM::LLVMPointerType>(value.getType()))
    return convert(builder, loc,
                   LLVM::PtrToIntOp::create(builder, loc, getBits(type), value),
                   type);
  if (isa<LLVM::LLVMPointerType>(type))
    return LLVM::IntToPtrOp::create(
        builder, loc, type,
        convert(builder, loc, value, getBits(value.getType())));
  unsigned from = getPlainWidth(value.getType()), to = getPlainWidth(type);
  if (from == to)
    return LLVM::BitcastOp::create(builder, loc, type, value);
  value = convert(builder, loc, value, getBits(value.getType()));
  if (from < to)
    value = LLVM::ZExtOp::create(builder, loc, getBits(type), value);
  else
    value = LLVM::TruncOp::create(builder, loc, getBits(type), value);
  return convert(builder, loc, value, type);
}

/// Makes the `ptx.address` ops that use a pointer's bits use the pointer.
static void usePointer(LLVM::PtrToIntOp bits) {
  ISA::ValueInfo pointer = getValueInfo(bits.getArg());
  if (ISA::getBitWidth(pointer.type) != getPlainWidth(bits.getType()))
    return;
  bits.getResult().replaceUsesWithIf(bits.getArg(), [&](OpOperand &use) {
    auto address = dyn_cast<AddressOp>(use.getOwner());
    return address && address.getType().getSpace() == pointer.space;
  });
  if (bits->use_empty())
    bits.erase();
}

static void replaceResult(OpBuilder &builder, LLVM::InlineAsmOp op,
                          ArrayRef<Value> outputs) {
  Value result = op.getRes();
  if (outputs.empty())
    return;
  if (!isa<LLVM::LLVMStructType>(result.getType()))
    return result.replaceAllUsesWith(outputs.front());
  for (Operation *user : llvm::make_early_inc_range(result.getUsers())) {
    if (auto field = dyn_cast<LLVM::ExtractValueOp>(user)) {
      field.replaceAllUsesWith(outputs[field.getPosition().front()]);
      field.erase();
    }
  }
  if (result.use_empty())
    return;
  Value all = LLVM::PoisonOp::create(builder, op.getLoc(), result.getType());
  for (auto [index, output] : llvm::enumerate(outputs))
    all = LLVM::InsertValueOp::create(builder, op.getLoc(), all, output,
                                      static_cast<int64_t>(index));
  result.replaceAllUsesWith(all);
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

template <typename Branch, typename ConditionalBranch>
static void replaceBranches(Region &body) {
  for (Block &block : body) {
    Operation *op = block.getTerminator();
    if (!isa<BraOp, FallthroughOp>(op))
      continue;
    OpBuilder builder(op);
    SmallVector<OperandRange, 2> passed = getAllSuccessorOperands(op);
    if (auto branch = dyn_cast<InstructionOpInterface>(op);
        branch && branch.getGuard()) {
      unsigned ifTrue = branch.getSyntaxAttr().getGuard() == Guard::IfFalse;
      ConditionalBranch::create(builder, op->getLoc(), branch.getGuard(),
                                op->getSuccessor(ifTrue), passed[ifTrue],
                                op->getSuccessor(!ifTrue), passed[!ifTrue]);
    } else {
      Branch::create(builder, op->getLoc(), passed.front(),
                     op->getSuccessor(0));
    }
    op->erase();
  }
}

/// An `llvm.alloca` outside of the entry block would allocate at run time.
static void hoistAllocations(Operation *split) {
  OpBuilder builder(split);
  for (Operation &op : llvm::make_early_inc_range(llvm::make_range(
           std::next(split->getIterator()), split->getBlock()->end()))) {
    auto allocation = dyn_cast<LLVM::AllocaOp>(op);
    if (!allocation || !matchPattern(allocation.getArraySize(), m_Constant()))
      continue;
    op.setOperand(0, builder.clone(*allocation.getArraySize().getDefiningOp())
                         ->getResult(0));
    op.moveBefore(split);
  }
}

/// Puts the blocks in front of the op, among those of its region.
static void insertBlocks(ValueForm &form, Operation *op, IRMapping &mapping) {
  Block *head = op->getBlock();
  if (head->isEntryBlock())
    hoistAllocations(op);
  Block *rest = head->splitBlock(op);
  form.getBody().cloneInto(head->getParent(), rest->getIterator(), mapping);
  Block *first = head->getNextNode();
  Operation *end = mapping.lookup(form.end.getOperation());
  Block *last = end->getBlock();
  end->erase();
  last->getOperations().splice(last->end(), rest->getOperations());
  rest->erase();
  head->getOperations().splice(head->end(), first->getOperations());
  first->erase();
}

/// Copies the body to the place of the op, and gives the outputs.
static SmallVector<Value> insertBody(ValueForm &form, Operation *op,
                                     IRMapping &mapping) {
  OpBuilder builder(op);
  Region &body = form.getBody();
  auto getOutputs = [&] {
    return llvm::map_to_vector(
        form.outputs, [&](Value output) { return mapping.lookup(output); });
  };
  if (body.hasOneBlock()) {
    for (Operation &inner : body.front().without_terminator())
      builder.clone(inner, mapping);
    return getOutputs();
  }
  if (isa<LLVM::LLVMFuncOp>(op->getParentOp()))
    replaceBranches<LLVM::BrOp, LLVM::CondBrOp>(body);
  else
    replaceBranches<cf::BranchOp, cf::CondBranchOp>(body);
  if (isa<FunctionOpInterface>(op->getParentOp())) {
    insertBlocks(form, op, mapping);
    return getOutputs();
  }

  // Other regions may allow only one block, so the blocks get their own region.
  auto wrapper = scf::ExecuteRegionOp::create(
      builder, op->getLoc(), ValueRange(form.outputs).getTypes());
  body.cloneInto(&wrapper.getRegion(), mapping);
  Operation *end = mapping.lookup(form.end.getOperation());
  builder.setInsertionPoint(end);
  scf::YieldOp::create(builder, op->getLoc(), getOutputs());
  end->erase();
  return wrapper.getResults();
}

static void replace(LLVM::InlineAsmOp op, ValueForm &form) {
  Location loc = op.getLoc();
  Region &body = form.getBody();
  for (Block &block : body) {
    for (BlockArgument argument : block.getArguments())
      argument.setLoc(loc);
    for (Operation &inner : block)
      inner.setLoc(loc);
  }

  OpBuilder builder(op);
  IRMapping mapping;
  SmallVector<LLVM::PtrToIntOp> pointers;
  for (auto [argument, input] :
       llvm::zip_equal(body.getArguments(), form.inputs)) {
    if (!input ||
        (argument.use_empty() && !llvm::is_contained(form.outputs, argument))) {
      // `cloneInto` leaves out a block argument that is already mapped.
      mapping.map(argument, argument);
      continue;
    }
    Value given = op->getOperand(*input);
    Value value = convert(builder, loc, given, argument.getType());
    mapping.map(argument, value);
    if (auto bits = value.getDefiningOp<LLVM::PtrToIntOp>();
        bits && value != given)
      pointers.push_back(bits);
  }

  SmallVector<Value> outputs = insertBody(form, op, mapping);
  builder.setInsertionPoint(op);
  for (auto [output, type] : llvm::zip_equal(outputs, getOutputTypes(op)))
    output = convert(builder, loc, output, type);
  replaceResult(builder, op, outputs);
  op.erase();
  llvm::for_each(pointers, usePointer);
}

//===----------------------------------------------------------------------===//
// Waits
//===----------------------------------------------------------------------===//

/// Lets what is in flight pass through the wait, for the uses that it
/// dominates.
static Operation *threadResults(Operation *wait,
                                const AsyncAnalysis::Pending &pending) {
  DominanceInfo dominance;
  auto isBelow = [&](OpOperand &use) {
    return dominance.properlyDominates(wait, use.getOwner(),
                                       /*enclosingOpOk=*/false);
  };
  SmallVector<Value> values;
  for (Value value : llvm::make_first_range(pending.carriers))
    if (isValueType(value.getType()) && !getConstantBits(value) &&
        dominance.properlyDominates(value, wait) &&
        llvm::any_of(value.getUses(), isBelow))
      values.push_back(value);
  wait = passThrough(cast<InstructionOpInterface>(wait), values);
  for (auto [value, result] :
       llvm::zip(values, wait->getResults().take_back(values.size())))
    value.replaceUsesWithIf(result, isBelow);
  return wait;
}

/// Assembly may use an asynchronous result after a wait that does not name it,
/// and ops may not. This fails if such a use remains.
static LogicalResult threadThroughWaits(Operation *root) {
  DenseSet<Operation *> done;
  for (;;) {
    AsyncAnalysis analysis(root);
    ArrayRef<AsyncAnalysis::Bypass> bypasses = analysis.getBypasses();
    const auto *next = llvm::find_if(bypasses, [&](const auto &bypass) {
      return !done.contains(bypass.wait);
    });
    if (next == bypasses.end())
      return success(bypasses.empty());
    done.insert(
        threadResults(next->wait, analysis.getWaits().lookup(next->wait)));
  }
}

static bool hasWait(ValueForm &form) {
  return llvm::any_of(form.getBody().getOps<InstructionOpInterface>(),
                      [](InstructionOpInterface op) {
                        return mayHaveEffect(op, ISA::Effects::AwaitsResults);
                      });
}

//===----------------------------------------------------------------------===//
// The pass
//===----------------------------------------------------------------------===//

static llvm::Expected<ValueForm> prepare(const Site &site, bool keepsWaits) {
  using llvm::createStringError;
  const Analysis &analysis = site.analysis;
  if (!analysis.isUnderstood()) {
    for (const AsmFinding &finding : analysis.getFindings())
      if (finding.isError())
        return createStringError(finding.message);
    return createStringError("it depends on names or braces from outside, or "
                             "on an operand that is no register or constant");
  }
  if (analysis.hasGuess())
    return createStringError("an immediate is not yet a constant");
  if (site.sharesNames)
    return createStringError("another statement uses a name that it declares");
  if (site.sharesCarry)
    return createStringError("a carry crosses from one statement to another");
  llvm::Expected<ValueForm> form = ValueForm::get(analysis);
  if (form && keepsWaits && hasWait(*form))
    return createStringError("an asynchronous result is used after a wait "
                             "that it cannot pass through");
  return form;
}

namespace {
class RaiseAsmPass : public ptx::impl::PTXRaiseAsmBase<RaiseAsmPass> {
public:
  using Base::Base;

  void runOnOperation() override {
    Attempt attempt;
    if (failed(raiseAll(attempt, /*keepsWaits=*/false)))
      return signalPassFailure();
    if (attempt.original && failed(threadThroughWaits(getOperation()))) {
      for (auto [region, original] : llvm::zip_equal(
               getOperation()->getRegions(), attempt.original->getRegions()))
        region.takeBody(original);
      attempt = Attempt();
      if (failed(raiseAll(attempt, /*keepsWaits=*/true)))
        return signalPassFailure();
    }
    for (const auto &[loc, why] : attempt.remarks)
      emitRemark(loc) << "this statement is not raised: " << why;
  }

private:
  struct Attempt {
    std::vector<std::pair<Location, std::string>> remarks;
    /// A copy of the IR from before all changes; null unless a wait was raised.
    OwningOpRef<Operation *> original;
  };

  LogicalResult raiseAll(Attempt &attempt, bool keepsWaits);
};
} // namespace

LogicalResult RaiseAsmPass::raiseAll(Attempt &attempt, bool keepsWaits) {
  Operation *root = getOperation();
  FailureOr<std::vector<Site>> sites = readSites(root, version, target);
  if (failed(sites))
    return failure();
  std::vector<std::pair<Site *, ValueForm>> raised;
  for (Site &site : *sites) {
    llvm::Expected<ValueForm> form = prepare(site, keepsWaits);
    if (!form) {
      attempt.remarks.emplace_back(site.op->getLoc(),
                                   llvm::toString(form.takeError()));
      continue;
    }
    if (!attempt.original && hasWait(*form))
      attempt.original = root->clone();
    raised.emplace_back(&site, std::move(*form));
  }

  SmallVector<Operation *> functions;
  for (auto &[site, form] : raised) {
    if (site->analysis.has(AsmFinding::Kind::SideEffects) ||
        site->analysis.has(AsmFinding::Kind::Memory))
      functions.push_back(site->op->getParentOfType<LLVM::LLVMFuncOp>());
    replace(getOrCreateInlineAsm(*site), form);
  }
  dropMemoryClaims(root, functions);
  return success();
}
