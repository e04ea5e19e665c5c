//===- Workarounds.h - Reliable forms of upstream's passes ------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_REGISTRATION_WORKAROUNDS_H
#define PTX_LIB_REGISTRATION_WORKAROUNDS_H

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

namespace mlir::ptx {

/// Makes the name of a registered pass or pipeline stand for what `builder`
/// adds, in flags and in pipelines. Does nothing if no pass has the name, or
/// after the first time.
void replacePass(StringRef name, const PassRegistryFunction &builder);

/// Makes the name stand for one other pass, which gets the options.
void redirectPass(StringRef name, const PassAllocatorFunction &create);

/// Adds upstream's pass to a pipeline, with whatever it needs around it.
using PassWrapperFunction = LogicalResult (*)(
    const PassRegistryEntry &upstream, OpPassManager &manager,
    StringRef options, function_ref<LogicalResult(const Twine &)> onError);

/// Makes the name stand for what `add` makes of the pass that has it now,
/// unless `add` has wrapped it before.
void wrapPass(StringRef name, PassWrapperFunction add);

/// A wrapper that runs other passes first.
template <auto... create>
LogicalResult addAfter(const PassRegistryEntry &upstream,
                       OpPassManager &manager, StringRef options,
                       function_ref<LogicalResult(const Twine &)> onError) {
  (manager.addPass(create()), ...);
  return upstream.addToPipeline(manager, options, onError);
}

/// The passes with all their options, in the one spelling that MLIR prints.
std::string printPasses(OpPassManager &manager);

/// Registers the passes below, under their own names.
void registerWorkaroundPasses();

std::unique_ptr<Pass> createReliableIntRangeOptimizations();
std::unique_ptr<Pass> createReliableIntRangeNarrowing();
std::unique_ptr<Pass> createReliableUnsignedWhenEquivalent();
std::unique_ptr<Pass> createReliableLoopPeeling();
/// Only if `PTX_HAS_REMOVE_DEAD_VALUES`.
std::unique_ptr<Pass> createReliableRemoveDeadValues();
std::unique_ptr<Pass> createGuardPass();
std::unique_ptr<Pass> createCheckPlacement();
std::unique_ptr<Pass> createEraseUnreachableBlocks();

/// Makes the passes that overlook instructions run inside `createGuardPass`.
void installGuards();

/// An op for which the guard of `pass` would skip a function in `root`.
Operation *findGuardedOp(StringRef pass, Operation *root);

/// The op that is at risk if a transform script runs on `root`, or null.
Operation *findCollectiveSplitByScript(Operation *root);
Operation *findEffectOverlookedByScript(Operation *root);

/// Puts `createCheckPlacement` before the passes that need it.
void installRefusals();

void eraseUnreachableBlocksBeforeConversions();

} // namespace mlir::ptx

#endif // PTX_LIB_REGISTRATION_WORKAROUNDS_H
