//===- UnreachableBlocks.cpp - Erasing what conversions would skip --------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MLIR's conversions skip the blocks that cannot be reached. A branch or call
// there is then invalid, since its target has changed. Lifting to `scf` gives
// up halfway at such a block.
//
//===----------------------------------------------------------------------===//

#include "Workarounds.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace {
struct EraseUnreachableBlocks
    : PassWrapper<EraseUnreachableBlocks, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(EraseUnreachableBlocks)

  StringRef getArgument() const override {
    return "ptx-erase-unreachable-blocks";
  }
  StringRef getDescription() const override {
    return "Erase the blocks that no branch leads to from the entry";
  }

  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    if (failed(eraseUnreachableBlocks(rewriter, getOperation()->getRegions())))
      markAllAnalysesPreserved();
  }
};
} // namespace

std::unique_ptr<Pass> ptx::createEraseUnreachableBlocks() {
  return std::make_unique<EraseUnreachableBlocks>();
}

void ptx::eraseUnreachableBlocksBeforeConversions() {
  for (StringRef pass :
       {"convert-cf-to-llvm", "convert-func-to-llvm", "convert-gpu-to-nvvm",
        "convert-openmp-to-llvm", "convert-to-llvm", "gpu-to-llvm",
        "lift-cf-to-scf", "lower-affine"})
    wrapPass(pass, addAfter<createEraseUnreachableBlocks>);
}
