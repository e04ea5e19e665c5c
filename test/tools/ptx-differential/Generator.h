//===- Generator.h - Random programs ----------------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TEST_TOOLS_PTX_DIFFERENTIAL_GENERATOR_H
#define PTX_TEST_TOOLS_PTX_DIFFERENTIAL_GENERATOR_H

#include "Program.h"

namespace mlir::ptx::differential {

/// A module whose kernel takes one buffer and runs in one block of 32 threads,
/// with about `size` patterns. A seed gives the same text on every platform.
Piece generateProgram(uint64_t seed, unsigned size);

} // namespace mlir::ptx::differential

#endif // PTX_TEST_TOOLS_PTX_DIFFERENTIAL_GENERATOR_H
