//===- FinishBody.cpp - From text order to a valid region -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BodyParser.h"

#include "mlir/IR/Dominance.h"

using namespace mlir;
using namespace mlir::ptx;

void BodyParser::finishBody() {
  if (builder.getBlock())
    EndOp::create(builder, getLoc(tokens.getPrevious()));
  createRanges();
  if (countErrors(tokens.problems) > 0)
    return;
  connectBranches();
  hoistDeclarations();
}

/// Gives each range one result for each of its registers that is used.
void BodyParser::createRanges() {
  for (Entity &entity : entities) {
    if (entity.pages.empty())
      continue;
    auto pages =
        llvm::to_vector_of<std::pair<uint32_t, Operation *>>(entity.pages);
    llvm::sort(pages, llvm::less_first());
    SmallVector<Value> members;
    SmallVector<int64_t> indices;
    for (auto [number, page] : pages) {
      for (OpResult member : page->getOpResults()) {
        if (member.use_empty())
          continue;
        members.push_back(member);
        indices.push_back(int64_t(number) * membersPerPage +
                          member.getResultNumber());
      }
    }
    auto empty = cast<RegOp>(entity.op);
    builder.setInsertionPoint(empty);
    auto range = RegOp::create(
        builder, empty.getLoc(),
        SmallVector<Type>(indices.size(), empty.getTypeAttr().getValue()),
        empty.getNameAttr(), empty.getTypeAttr(), empty.getCountAttr(),
        builder.getDenseI64ArrayAttr(indices));
    range->setDiscardableAttrs(empty->getDiscardableAttrDictionary());
    for (auto [member, result] : llvm::zip_equal(members, range.getResults()))
      member.replaceAllUsesWith(result);
    empty.erase();
    entity.op = range;
  }
}

/// Starts a block at each label that a branch goes to.
void BodyParser::connectBranches() {
  DenseSet<Operation *> targeted;
  for (auto [branch, table] : branches)
    for (LabelOp label : table->labels)
      targeted.insert(label);

  // Going backwards, each op moves to a new block only once.
  for (Entity &entity : llvm::reverse(entities)) {
    if (!targeted.contains(entity.op))
      continue;
    Block *block = entity.op->getBlock();
    if (block != &entry && &block->front() == entity.op)
      continue;
    Block *rest = block->splitBlock(entity.op);
    builder.setInsertionPointToEnd(block);
    FallthroughOp::create(builder, entity.op->getLoc(), rest);
  }

  for (auto [branch, table] : branches)
    for (auto [index, label] : llvm::enumerate(table->labels))
      branch->setSuccessor(label->getBlock(), index);
}

/// Moves to the entry block the declarations that control flow can skip.
void BodyParser::hoistDeclarations() {
  DominanceInfo dominance;
  for (Entity &entity : entities) {
    Operation *op = entity.op;
    if (!op || op->getBlock() == &entry ||
        llvm::all_of(op->getUsers(), [&](Operation *user) {
          return user->getBlock() == op->getBlock() ||
                 dominance.dominates(op->getBlock(), user->getBlock());
        }))
      continue;

    // What its initializer refers to must go with it, and before it.
    SmallVector<Operation *> pending = {op};
    while (!pending.empty()) {
      Operation *next = pending.back();
      auto needed = llvm::find_if(next->getOperands(), [&](Value operand) {
        return operand.getParentBlock() != &entry;
      });
      if (needed != next->operand_end()) {
        pending.push_back((*needed).getDefiningOp());
        continue;
      }
      builder.setInsertionPoint(pending.pop_back_val());
      DeclaredHereOp::create(builder, next->getLoc(), next->getResult(0));
      next->moveBefore(entry.getTerminator());
    }
  }
}
