//===- AffineHazards.h - Affine code that upstream gets wrong ---*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_REGISTRATION_AFFINEHAZARDS_H
#define PTX_LIB_REGISTRATION_AFFINEHAZARDS_H

#include "mlir/IR/Operation.h"

namespace mlir::ptx {

/// An affine op with a symbol from a block that `--lift-cf-to-scf` would put
/// into a region, where it is no symbol.
Operation *findSymbolLostByLifting(Operation *root);

// Each of these gives `op` if it is such an op, and otherwise null.

/// An op of another dialect with regions. Hoisting looks only at its operands.
Operation *findForeignRegions(Operation *op);

/// In device code, a view of a memref that has other uses, or a function that
/// uses several memref arguments without `llvm.noalias`. The affine passes take
/// different memrefs for different buffers.
Operation *findOverlap(Operation *op);

/// In device code, a store that could be hoisted, in a loop that may have no
/// rounds.
Operation *findStoreThatMayNotRun(Operation *op);

/// In device code, a nest of loops whose rounds depend on each other in a way
/// that interchanging the loops would break.
Operation *findOrderedNest(Operation *op);

/// In device code, a store. Vectorizing rounds a loop's end up, and checks no
/// dependences.
Operation *findDeviceStore(Operation *op);

} // namespace mlir::ptx

#endif // PTX_LIB_REGISTRATION_AFFINEHAZARDS_H
