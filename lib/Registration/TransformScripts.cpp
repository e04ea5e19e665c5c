//===- TransformScripts.cpp - What a transform script could get wrong -----===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The transform dialect calls the code of guarded passes directly. Which ops a
// script will pick is known only once it runs, so any may be its target.
//
//===----------------------------------------------------------------------===//

#include "LoopHazards.h"
#include "Workarounds.h"
#include "mlir/Dialect/Transform/IR/TransformDialect.h"

using namespace mlir;

/// Whether a script in `root`, or in a preloaded library, has such an op. They
/// go by name, so that no tool needs to link the transform dialect.
static bool scriptUses(Operation *root, ArrayRef<StringRef> names) {
  using transform::TransformDialect;
  auto *dialect =
      static_cast<TransformDialect *>(root->getContext()->getLoadedDialect(
          TransformDialect::getDialectNamespace()));
  if (!dialect)
    return false;
  auto stopAtUse = [&](Operation *op) {
    return llvm::is_contained(names, op->getName().getStringRef())
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  ModuleOp library = dialect->getLibraryModule();
  return root->walk(stopAtUse).wasInterrupted() ||
         (library && library->walk(stopAtUse).wasInterrupted());
}

Operation *ptx::findCollectiveSplitByScript(Operation *root) {
  if (!scriptUses(root, {"transform.loop.coalesce", "transform.loop.peel",
                         "transform.loop.pipeline", "transform.loop.unroll",
                         "transform.loop.unroll_and_jam",
                         "transform.nvgpu.pipeline_shared_memory_copies"}))
    return nullptr;
  Operation *collective = nullptr;
  root->walk([&](LoopLikeOpInterface loop) {
    if (!collective && loop.getLoopInductionVars())
      collective = findCollectiveAtRisk(loop);
  });
  return collective;
}

Operation *ptx::findEffectOverlookedByScript(Operation *root) {
  return scriptUses(root, {"transform.apply_patterns.gpu.eliminate_barriers"})
             ? findGuardedOp("gpu-eliminate-barriers", root)
             : nullptr;
}
