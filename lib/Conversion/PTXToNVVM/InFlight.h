//===- InFlight.h - Keeps copies away from accumulators -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_PTXTONVVM_INFLIGHT_H
#define PTX_LIB_CONVERSION_PTXTONVVM_INFLIGHT_H

namespace mlir {
class Operation;
} // namespace mlir

namespace mlir::ptx {

class AsyncAnalysis;

/// Where a branch passes an accumulator that is in flight, LLVM must not copy
/// it, but cannot know that. This puts a `mov` that LLVM cannot remove on the
/// other edges into and out of that accumulator, so nothing competes for its
/// register. It treats scalars of 32 bits.
void isolateValuesInFlight(Operation *root, const AsyncAnalysis &analysis);

} // namespace mlir::ptx

#endif // PTX_LIB_CONVERSION_PTXTONVVM_INFLIGHT_H
