//===- Generator.h - Random pipelines of products -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TEST_TOOLS_PTX_DIFFERENTIAL_TENSOR_GENERATOR_H
#define PTX_TEST_TOOLS_PTX_DIFFERENTIAL_TENSOR_GENERATOR_H

#include "../Program.h"

namespace mlir::ptx::differential::tensor {

constexpr unsigned numThreads = 128;

/// A module whose kernel takes one buffer and runs in one warpgroup, with about
/// `size` statements. Even seeds use `wgmma`, and odd ones `tcgen05`.
Piece generateProgram(uint64_t seed, unsigned size);

} // namespace mlir::ptx::differential::tensor

#endif // PTX_TEST_TOOLS_PTX_DIFFERENTIAL_TENSOR_GENERATOR_H
