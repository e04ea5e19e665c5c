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

/// Makes the name of a registered pass stand for what `builder` adds, in flags
/// and in pipelines. Does nothing if no pass has the name, or after the first
/// time.
void replacePass(StringRef name, const PassRegistryFunction &builder);

/// Makes the name stand for one other pass, which gets the options.
void redirectPass(StringRef name, const PassAllocatorFunction &create);

/// Registers the passes below, under their own names.
void registerWorkaroundPasses();

std::unique_ptr<Pass> createReliableIntRangeOptimizations();
std::unique_ptr<Pass> createReliableIntRangeNarrowing();
std::unique_ptr<Pass> createReliableUnsignedWhenEquivalent();
std::unique_ptr<Pass> createReliableLoopPeeling();
/// Only if `PTX_HAS_REMOVE_DEAD_VALUES`.
std::unique_ptr<Pass> createReliableRemoveDeadValues();
std::unique_ptr<Pass> createGuardPass();

/// Makes the passes that overlook instructions run inside `createGuardPass`.
void installGuards();

} // namespace mlir::ptx

#endif // PTX_LIB_REGISTRATION_WORKAROUNDS_H
