//===- Inliner.cpp - Inlining calls ---------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Optimization.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Transforms/InliningUtils.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/InstructionParts.h"
#include "ptx/Dialect/PTX/IR/Ties.h"
#include "ptx/Dialect/PTX/IR/Variables.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::StateSpace;
using Blocks = iterator_range<Region::iterator>;

//===----------------------------------------------------------------------===//
// What can be inlined
//===----------------------------------------------------------------------===//

static bool accessesMemory(Operation *op) {
  return isLoadOrStore(getPrimitive(op));
}

/// Whether the callee's body can use the operand in place of its parameter.
static bool canStandFor(CallOp call, OpOperand &operand,
                        BlockArgument parameter) {
  Value actual = operand.get();
  if (isValueOrAddressType(actual.getType()) &&
      isValueOrAddressType(parameter.getType()))
    return true;
  auto variable = actual.getDefiningOp<VarOp>();
  auto formal = dyn_cast<VariableType>(parameter.getType());
  if (!variable || !formal ||
      variable.getType().getSize() > ISA::maxParameterBytes)
    return false;
  // The callee may write its result before it has read its arguments.
  if (isReturnParameter(call, operand) &&
      llvm::count(call.getArgOperands(), actual) > 1)
    return false;
  // Through an escaped address, the callee could change the caller's variable.
  return llvm::all_of(parameter.getUsers(), [&](Operation *user) {
    if (isa<AddressOp>(user))
      return llvm::all_of(user->getUsers(), accessesMemory);
    // In `a[i]`, the index counts elements, so both must have the same size.
    return accessesMemory(user) &&
           formal.getElementSize() == variable.getType().getElementSize();
  });
}

static bool canInlineCall(CallOp call, FuncOp callee) {
  auto module = callee->getParentOfType<ptx::ModuleOp>();
  // Another module may replace a weak function, and debug data describes the
  // code and frame of each function.
  if (getEffectiveLinkage(callee) == Linkage::Weak ||
      module.hasOption("debug") ||
      !isa<FuncOp, KernelOp>(call->getParentOp()) ||
      call.getArgOperands().size() != callee.getNumArguments() ||
      call->getNumResults() != callee.getNumResults())
    return false;
  return llvm::all_of(callee.getArguments(), [&](BlockArgument parameter) {
    return canStandFor(call, call->getOpOperand(parameter.getArgNumber()),
                       parameter);
  });
}

static bool canInlineOp(Operation *op, Region *destination,
                        bool wouldBeCloned) {
  // A variable that outlives a call must stay one object.
  if (auto variable = dyn_cast<VarOp>(op)) {
    StateSpace space = variable.getType().getSpace();
    return !wouldBeCloned || space == StateSpace::Local ||
           space == StateSpace::Param;
  }
  // A wait may be for the caller's results, which would then bypass it.
  if (op->getNumResults() == 0 && isa<FuncOp>(op->getParentOp()) &&
      mayHaveEffect(dyn_cast<InstructionOpInterface>(op),
                    ISA::Effects::AwaitsResults))
    return false;
  // What a computed `.param` address means depends on the function.
  if (auto address = dyn_cast<AddressOp>(op);
      address && address.getType().getSpace() == StateSpace::Param &&
      isa<FuncOp>(op->getParentOp()))
    return address.getBase() && isa<VariableType>(address.getBase().getType());
  // Only a return frees what `alloca` gives.
  if (isa<TargetOp, UnknownOp>(op) ||
      getPrimitive(op) == ISA::Primitive::Allocate)
    return false;
  ISA::Platform platform = getPlatform(destination->getParentOp());
  platform.inKernel = !destination->getParentOfType<FuncOp>();
  return !checkOp(op, platform);
}

//===----------------------------------------------------------------------===//
// Fitting the body into the caller
//===----------------------------------------------------------------------===//

/// Makes the inlined body return at once, with the old values, if the guard of
/// its call fails.
static void applyGuard(InstructionOpInterface call, TypeRange resultTypes,
                       Block &entry, Block &next) {
  Location loc = call.getLoc();
  MLIRContext *context = call.getContext();
  Block *body = entry.splitBlock(entry.begin());
  OpBuilder builder(context);
  Block *skipped = builder.createBlock(&next);
  InstructionParts ret(context, "ret");
  for (auto [index, type] : llvm::enumerate(resultTypes))
    ret.implicit.push_back(
        call.getOldValues().empty()
            ? UndefOp::create(builder, loc, type)
            : createBitcast(builder, loc, call.getOldValues()[index], type));
  ret.create(builder, loc);

  InstructionParts branch(context, "bra");
  branch.add(ISA::Term::get(ISA::Term::Kind::Label));
  branch.guard = call.getSyntaxAttr().getGuard() == Guard::IfTrue
                     ? Guard::IfFalse
                     : Guard::IfTrue;
  branch.predicate = call.getGuard();
  branch.successors = {{skipped, {}}, {body, {}}};
  builder.setInsertionPointToEnd(&entry);
  branch.create(builder, loc);
}

/// The `ptx.loc` that is in force at an op.
static LocOp findLoc(Operation *op) {
  for (Block *block = op->getBlock(); block; block = block->getPrevNode())
    for (Operation &earlier : llvm::reverse(*block))
      if (auto loc = dyn_cast<LocOp>(earlier))
        return loc;
  return {};
}

/// Drops the names that were the callee's own; export makes up those that it
/// needs. The code after the call gets its line back.
static void adjustMarkers(Operation *call, Blocks body) {
  bool hasLines = false;
  for (Block &block : body) {
    for (Operation &op : llvm::make_early_inc_range(block)) {
      hasLines |= isa<LocOp>(op);
      if (isa<LabelOp, BranchTargetsOp, ForwardFuncOp>(op))
        op.erase();
    }
  }
  if (LocOp loc = hasLines ? findLoc(call) : LocOp())
    OpBuilder::atBlockBegin(&*body.end())
        .clone(*loc)
        ->removeDiscardableAttr(PTXDialect::LayoutAttrHelper::getNameStr());
}

/// The body now reads and writes the call's variables, which no call names.
static void releaseVariables(CallOp call) {
  llvm::SmallSetVector<Operation *, 4> variables;
  for (Value operand : call.getArgOperands())
    if (auto variable = operand.getDefiningOp<VarOp>())
      variables.insert(variable);
  // The call is about to be erased, and needs no copies.
  call->setOperands({});
  for (Operation *variable : variables) {
    for (Operation *user : llvm::to_vector(variable->getUsers())) {
      if (isa<UnrealizedConversionCastOp>(user)) {
        user->replaceAllUsesWith(variable);
        user->erase();
      }
    }
    moveToLocal(cast<VarOp>(variable));
  }
}

/// MLIR moves the rest of a block for each call that it inlines there. This
/// cuts a long rest into pieces, which canonicalization joins again.
static void cutIntoPieces(Block &rest) {
  constexpr unsigned pieceSize = 256;
  OpBuilder builder(rest.getParentOp());
  unsigned size = 0;
  for (Operation *op = &rest.back(); op; op = op->getPrevNode()) {
    // Markers and addresses stay with the instruction that follows them.
    if (++size <= pieceSize || !isa<InstructionOpInterface>(op))
      continue;
    Block *piece = rest.splitBlock(op->getNextNode());
    builder.setInsertionPointToEnd(&rest);
    FallthroughOp::create(builder, op->getLoc(), ValueRange(), piece);
    size = 0;
  }
}

namespace {
struct PTXInlinerInterface : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation *call, Operation *callable,
                       bool) const override {
    return isa<CallOp>(call) && isa<FuncOp>(callable) &&
           canInlineCall(cast<CallOp>(call), cast<FuncOp>(callable));
  }

  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const override {
    return true;
  }

  bool isLegalToInline(Operation *op, Region *destination, bool wouldBeCloned,
                       IRMapping &) const override {
    return canInlineOp(op, destination, wouldBeCloned);
  }

  /// `releaseVariables` removes the casts of variables.
  Operation *materializeCallConversion(OpBuilder &builder, Value input,
                                       Type type, Location loc) const override {
    if (isa<VariableType>(type))
      return UnrealizedConversionCastOp::create(builder, loc, type, input);
    return InstructionParts(getContext(), getCopySpelling(getBitWidth(type)))
        .addResult(type)
        .add(input)
        .create(builder, loc);
  }

  void processInlinedCallBlocks(Operation *op, Blocks body) const override {
    auto call = dyn_cast<CallOp>(op);
    if (!call)
      return;
    adjustMarkers(call, body);
    if (call.getSyntax().isGuarded())
      applyGuard(call, cast<FuncOp>(call.resolveCallable()).getResultTypes(),
                 *body.begin(), *body.end());
    releaseVariables(call);
    cutIntoPieces(*body.end());
  }

  void handleTerminator(Operation *op, ValueRange results) const override {
    for (auto [result, value] : llvm::zip(results, op->getOperands()))
      result.replaceAllUsesWith(value);
  }

  void handleTerminator(Operation *op, Block *next) const override {
    if (!isa<RetOp, EndOp>(op))
      return;
    OpBuilder builder(op);
    if (op->hasSuccessors()) {
      InstructionParts ret(cast<InstructionOpInterface>(op));
      InstructionParts branch(getContext(), "bra");
      branch.add(ISA::Term::get(ISA::Term::Kind::Label));
      branch.modifiers = ret.modifiers;
      branch.guard = ret.guard;
      branch.predicate = ret.predicate;
      branch.successors = {{next, {}}, ret.successors.front()};
      branch.create(builder, op->getLoc());
    } else {
      FallthroughOp::create(builder, op->getLoc(), op->getOperands(), next);
    }
    op->erase();
  }
};
} // namespace

void ptx::addInlinerInterface(PTXDialect &dialect) {
  dialect.addInterfaces<PTXInlinerInterface>();
}
