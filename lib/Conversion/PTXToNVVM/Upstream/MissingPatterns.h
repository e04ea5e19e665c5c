//===- MissingPatterns.h - Rewrites that upstream lacks ---------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_PTXTONVVM_UPSTREAM_MISSINGPATTERNS_H
#define PTX_LIB_CONVERSION_PTXTONVVM_UPSTREAM_MISSINGPATTERNS_H

#include "mlir/IR/PatternMatch.h"

namespace mlir::ptx::lowering {

constexpr unsigned warpSize = 32;

// These rewrite ops that upstream cannot lower for NVVM into ops that it can.

void populateMissingScalarPatterns(RewritePatternSet &patterns);
void populateMissingVectorPatterns(RewritePatternSet &patterns);

} // namespace mlir::ptx::lowering

#endif // PTX_LIB_CONVERSION_PTXTONVVM_UPSTREAM_MISSINGPATTERNS_H
