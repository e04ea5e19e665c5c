//===- Refusals.cpp - What cannot be lowered ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Refusals.h"

#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/CompositeOps.h"
#include "ptx/Dialect/PTX/IR/InstructionParts.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Dialect/PTX/IR/Ties.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::Effects;

InFlightDiagnostic ptx::refuse(Operation *op) {
  return emitError(op->getLoc()) << "cannot lower '" << op->getName() << "': ";
}

/// Whether a result of the asynchronous `start` is used after a wait that it
/// does not pass through. This follows it down its block, and out of the loops
/// and conditionals that yield it.
static bool bypassesWait(InstructionOpInterface start) {
  // The uses that are still ahead, of the values that are in flight.
  DenseSet<OpOperand *> ahead;
  auto track = [&](ValueRange values) {
    for (Value value : values)
      ahead.insert_range(llvm::make_pointer_range(value.getUses()));
  };
  auto isWait = [&](Operation *op) {
    auto wait = dyn_cast<InstructionOpInterface>(op);
    return mayHaveEffect(wait, Effects::AwaitsResults) &&
           haveSameFamily(wait.getOpcode(), start.getOpcode());
  };
  bool bypassesInnerWait = false;
  auto pass = [&](Operation *op) {
    bool takesAny = false;
    op->walk([&](Operation *inner) {
      for (OpOperand &operand : inner->getOpOperands())
        takesAny |= ahead.erase(&operand);
      // A use outside the block of that wait may be on a path without it.
      if (inner != op && isWait(inner))
        bypassesInnerWait |= llvm::any_of(ahead, [&](OpOperand *use) {
          return inner->getBlock()->findAncestorOpInBlock(*use->getOwner());
        });
    });
    return takesAny;
  };

  track(start->getResults());
  for (Operation *op = start->getNextNode(); op && !ahead.empty();
       op = op->getNextNode()) {
    bool yields = op->hasTrait<OpTrait::IsTerminator>() &&
                  !op->hasSuccessors() &&
                  !isa<FunctionOpInterface>(op->getParentOp());
    if (ResultRange results = op->getParentOp()->getResults();
        yields && results.size() <= op->getNumOperands())
      for (auto [operand, result] :
           llvm::zip(op->getOpOperands().take_back(results.size()), results))
        if (ahead.contains(&operand))
          track(result);
    bool takesAny = pass(op);
    auto instruction = dyn_cast<InstructionOpInterface>(op);
    if (yields) {
      op = op->getParentOp();
    } else if (isWait(op) || bypassesInnerWait) {
      return bypassesInnerWait || !ahead.empty();
    } else if (instruction && takesAny && getCopySource(instruction)) {
      track(op->getResults());
    }
  }
  return false;
}

std::string ptx::explainNoLowering(Operation *op) {
  auto instruction = dyn_cast<InstructionOpInterface>(op);
  if (isa<ptx::ModuleOp>(op))
    return "only '--convert-ptx-to-nvvm' and '--ptx-lower-to-nvvm' take whole "
           "modules";
  if (isa<CallOp>(op))
    return "a call must stand directly in a function of a 'ptx.module', and "
           "not in a region of another op";
  bool hasPattern = instruction || op->hasTrait<Composite>() ||
                    isa<AddressOp, ConstantOp, SregOp, SymbolOp, UndefOp>(op);
  if (!hasPattern || llvm::any_of(op->getOperands(), [](Value operand) {
        return isa<RegisterType, VariableType>(operand.getType()) &&
               !operand.getDefiningOp<SymbolOp>();
      }))
    return "outside a 'ptx.module', only ops in value form can be lowered";
  if (isa<AddressOp>(op) && !llvm::all_of(op->getUsers(), [&](Operation *user) {
        return user->getDialect() == op->getDialect();
      }))
    return "only 'ptx' instructions can use an address";
  for (Value operand : op->getOperands())
    if (isa<AddressType>(operand.getType()) &&
        !operand.getDefiningOp<AddressOp>())
      return "an address must come straight from 'ptx.address'; pass its base "
             "instead";
  if (!instruction)
    return "";

  FailureOr<ISA::Binding> binding = instruction.bind();
  if (failed(binding))
    return instruction.check(getPlatform(op))->message;
  if (binding->variant->hasEffect(Effects::AsyncResult) &&
      bypassesWait(instruction))
    return "a result is used after a wait that it does not pass through, so "
           "LLVM could move "
           "the use above the wait; list it after the wait's 'with', and use "
           "the wait's result";
  return "";
}

LogicalResult ptx::checkLowerable(Operation *root) {
  bool isLowerable = true;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<ptx::ModuleOp, LocOp>(op))
      return WalkResult::skip();
    std::string why = isa_and_nonnull<PTXDialect>(op->getDialect())
                          ? explainNoLowering(op)
                          : "";
    if (!why.empty())
      isLowerable = succeeded(refuse(op) << why);
    return WalkResult::advance();
  });
  return success(isLowerable);
}
