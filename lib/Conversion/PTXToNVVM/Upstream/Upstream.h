//===- Upstream.h - Lowering upstream's dialects ----------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_PTXTONVVM_UPSTREAM_UPSTREAM_H
#define PTX_LIB_CONVERSION_PTXTONVVM_UPSTREAM_UPSTREAM_H

#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/Operation.h"

namespace mlir::ptx::lowering {

// These apply upstream's patterns to one module of device code. Upstream's own
// passes would also merge blocks and erase unused assembly, and some of them
// run only on a `gpu.module`.

/// The dialects whose ops the functions below create.
void addUpstreamDialects(DialectRegistry &registry);

/// Rewrites the `vector`, `memref`, `math` and `gpu` ops that have no direct
/// conversion into simpler ones, which may be `affine` and `scf` ops.
void expandUpstreamOps(Operation *module);

/// Gives the attributions of functions the memory spaces that upstream expects.
/// Fails for an attribution or a global that cannot be where its type says.
LogicalResult prepareMemorySpaces(Operation *module);

/// LLVM gives an `alloca` a generic address, even if its type says local. This
/// adds the cast.
void mendLocalAllocas(Operation *module);

/// Converts to the LLVM and NVVM dialects, and leaves the ops that have no
/// conversion. There may be no `affine`, `nvgpu` or `scf` ops.
LogicalResult convertUpstreamOps(Operation *module);

} // namespace mlir::ptx::lowering

#endif // PTX_LIB_CONVERSION_PTXTONVVM_UPSTREAM_UPSTREAM_H
