//===- Editing.cpp - Erasing ops of imported code -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/Utils/Editing.h"

#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::ptx;

LogicalResult ptx::eraseSymbol(RewriterBase &rewriter, Operation *symbol) {
  StringAttr name = SymbolTable::getSymbolName(symbol);
  if (auto uses = SymbolTable::getSymbolUses(symbol, symbol->getParentOp()))
    for (const SymbolTable::SymbolUse &use : *uses)
      if (!symbol->isAncestor(use.getUser()))
        return emitError(use.getUser()->getLoc())
               << "cannot erase '" << name.getValue()
               << "', which is used here";
  // Forward declarations go too, or a new symbol of this name would get them.
  for (Operation &op : llvm::make_early_inc_range(*symbol->getBlock()))
    if (isa<ForwardFuncOp, ForwardGlobalOp>(op) && op.getAttr("name") == name)
      rewriter.eraseOp(&op);
  rewriter.eraseOp(symbol);
  return success();
}

/// Lets control go on as it would if the line of a branch or return were gone.
static LogicalResult continueAfter(RewriterBase &rewriter, Operation *op) {
  OpBuilder::InsertionGuard guard(rewriter);
  rewriter.setInsertionPoint(op);
  Block *block = op->getBlock(), *next = block->getNextNode();
  if (Block *untaken = getUntakenSuccessor(op))
    FallthroughOp::create(rewriter, op->getLoc(),
                          getAllSuccessorOperands(op).back(), untaken);
  else if (block->hasNoPredecessors() && op == &block->front() &&
           !block->isEntryBlock() && block->args_empty())
    return success();
  else if (!next)
    EndOp::create(rewriter, op->getLoc());
  else if (next->args_empty())
    FallthroughOp::create(rewriter, op->getLoc(), next);
  else
    return emitError(op->getLoc(), "cannot erase this, since the next block "
                                   "needs values for its arguments");
  return success();
}

/// Erases the op, and the addresses and symbols that nothing else uses.
static void eraseWithOperands(RewriterBase &rewriter, Operation *root) {
  SetVector<Operation *> pending;
  pending.insert(root);
  while (!pending.empty()) {
    Operation *op = pending.pop_back_val();
    if (!op->use_empty())
      continue;
    for (Value operand : op->getOperands())
      if (isa_and_nonnull<AddressOp, SymbolOp>(operand.getDefiningOp()))
        pending.insert(operand.getDefiningOp());
    rewriter.eraseOp(op);
  }
}

static bool canReplaceResults(Operation *op, ValueRange values) {
  if (op->use_empty() && values.empty())
    return true;
  return llvm::equal(op->getResultTypes(), values.getTypes()) &&
         llvm::all_of(values, [&](Value value) {
           return value.getDefiningOp() != op &&
                  value.getParentRegion()->isAncestor(op->getParentRegion());
         });
}

LogicalResult ptx::eraseInstruction(RewriterBase &rewriter,
                                    InstructionOpInterface op,
                                    ValueRange replacements) {
  if (!canReplaceResults(op, replacements))
    return emitError(op.getLoc(), "each result needs another value of its "
                                  "type and function to replace it");
  if (op->hasTrait<OpTrait::IsTerminator>() &&
      failed(continueAfter(rewriter, op)))
    return failure();
  if (!replacements.empty())
    rewriter.replaceAllOpUsesWith(op, replacements);
  Block *block = op->getBlock();
  eraseWithOperands(rewriter, op);
  if (block->empty())
    rewriter.eraseBlock(block);
  return success();
}

LogicalResult ptx::replaceInstruction(RewriterBase &rewriter,
                                      InstructionOpInterface op,
                                      Operation *heir,
                                      ValueRange replacements) {
  assert(heir != op && "an instruction cannot replace itself");
  StringRef name = PTXDialect::LayoutAttrHelper::getNameStr();
  Attribute layout = op->getDiscardableAttr(name);
  if (failed(eraseInstruction(rewriter, op, replacements)))
    return failure();
  if (layout)
    rewriter.modifyOpInPlace(heir,
                             [&] { heir->setDiscardableAttr(name, layout); });
  return success();
}
