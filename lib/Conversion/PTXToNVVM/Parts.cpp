//===- Parts.cpp - Working on a module in parallel ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Parts.h"

#include "mlir/IR/Threading.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"

using namespace mlir;
using namespace mlir::ptx;

SmallVector<Operation *> lowering::splitWork(Operation *root) {
  SmallVector<Operation *> parts;
  WalkResult result = root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op->hasTrait<OpTrait::SymbolTable>())
      return WalkResult::advance();
    parts.push_back(op);
    bool isDirective = isa_and_nonnull<PTXDialect>(op->getDialect()) &&
                       isa<ptx::ModuleOp>(op->getParentOp());
    return op->getNumOperands() + op->getNumResults() == 0 &&
                   (isDirective || op->hasTrait<OpTrait::IsIsolatedFromAbove>())
               ? WalkResult::skip()
               : WalkResult::interrupt();
  });
  if (result.wasInterrupted())
    return {root};
  return parts;
}

SmallVector<Operation *>
lowering::findOps(Operation *root, function_ref<bool(Operation *)> isWanted) {
  SmallVector<Operation *> parts = splitWork(root);
  std::vector<SmallVector<Operation *, 0>> found(parts.size());
  parallelFor(root->getContext(), 0, parts.size(), [&](size_t index) {
    parts[index]->walk([&](Operation *op) {
      if (isWanted(op))
        found[index].push_back(op);
    });
  });
  SmallVector<Operation *> all;
  for (ArrayRef<Operation *> some : found)
    llvm::append_range(all, some);
  return all;
}
