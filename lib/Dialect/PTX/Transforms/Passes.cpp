//===- Passes.cpp - The passes between the two forms ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/Transforms/Passes.h"

#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Dialect/PTX/Transforms/Transforms.h"

namespace mlir::ptx {
#define GEN_PASS_DEF_PTXEXPAND
#define GEN_PASS_DEF_PTXTOREGISTERS
#define GEN_PASS_DEF_PTXTOSSA
#include "ptx/Dialect/PTX/Transforms/Passes.h.inc"
} // namespace mlir::ptx

using namespace mlir;
using namespace mlir::ptx;

static LogicalResult forEachModule(Operation *root,
                                   LogicalResult (*convert)(ptx::ModuleOp)) {
  WalkResult result =
      root->walk<WalkOrder::PreOrder>([&](ptx::ModuleOp module) {
        return failed(convert(module)) ? WalkResult::interrupt()
                                       : WalkResult::skip();
      });
  return failure(result.wasInterrupted());
}

namespace {
struct ToSSAPass : ptx::impl::PTXToSSABase<ToSSAPass> {
  void runOnOperation() override {
    if (failed(forEachModule(getOperation(), convertToSSA)))
      signalPassFailure();
  }
};

struct ToRegistersPass : ptx::impl::PTXToRegistersBase<ToRegistersPass> {
  void runOnOperation() override {
    if (failed(forEachModule(getOperation(), convertToRegisters)))
      signalPassFailure();
  }
};

struct ExpandPass : ptx::impl::PTXExpandBase<ExpandPass> {
  void runOnOperation() override {
    if (failed(expandCompositeOps(getOperation())))
      signalPassFailure();
  }
};
} // namespace
