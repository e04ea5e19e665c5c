//===- Lowering.h - Lowering probes through LLVM ----------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TEST_TOOLS_PTX_CONFORMANCE_LOWERING_H
#define PTX_TEST_TOOLS_PTX_CONFORMANCE_LOWERING_H

#include "Assembler.h"

namespace mlir::ptx::conformance {

/// Whether the probe becomes assembly, and LLVM has its version and target.
bool canLower(const Probe &probe);

/// Takes valid probes that share a platform into value form, every other one
/// with a guard, lowers them, and has ptxas check what LLVM makes of that.
/// With `raises`, the assembly is checked, raised and lowered again first.
llvm::Expected<Verdicts> askLowering(StringRef ptxas,
                                     ArrayRef<const Probe *> probes,
                                     bool generateCode, bool raises);

/// How a verdict starts if the probe passes, but has not been raised.
constexpr StringLiteral notRaised = "this statement is not raised";

} // namespace mlir::ptx::conformance

#endif // PTX_TEST_TOOLS_PTX_CONFORMANCE_LOWERING_H
