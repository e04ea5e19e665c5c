//===- InFlight.h - Keeps copies away from results in flight --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_TRANSFORMS_INFLIGHT_H
#define PTX_DIALECT_PTX_TRANSFORMS_INFLIGHT_H

#include "mlir/IR/Builders.h"
#include "ptx/Dialect/PTX/Analysis/AsyncAnalysis.h"

namespace mlir::ptx {

/// Creates a copy of a value that one register holds.
using CopyBuilder = function_ref<Value(OpBuilder &, Location, Value)>;
/// Creates a branch to the block, for a block that follows `predecessor`.
using BranchBuilder = function_ref<void(OpBuilder &, Operation *predecessor,
                                        Block *, ValueRange)>;

/// Adds the copies that keep LLVM's optimizations from making values compete
/// for a register in flight. `createCopy` must give one that LLVM leaves alone.
void pinValuesInFlight(Region &body, const AsyncAnalysis &analysis,
                       CopyBuilder createCopy);

/// An asynchronous result must stay in its register until its wait, but a
/// register allocator puts a copy wherever two values compete for a register.
/// Where they would compete for that of such a result, this copies them before
/// the start and after the wait, so that no other copy is needed. With
/// `createBranch`, the copies for one of several successors get their own
/// block.
void isolateValuesInFlight(Region &body, const AsyncAnalysis &analysis,
                           CopyBuilder createCopy,
                           BranchBuilder createBranch = {});

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_TRANSFORMS_INFLIGHT_H
