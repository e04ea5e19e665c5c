//===- Limits.h - What the importer refuses for its size --------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These are far above real use. docs/limits.md lists them for users.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TARGET_PTX_LIMITS_H
#define PTX_TARGET_PTX_LIMITS_H

#include <cstdint>

namespace mlir::ptx::limits {

constexpr uint64_t maxFileBytes = uint64_t(1) << 31;

constexpr unsigned maxScopeDepth = 1024;
constexpr unsigned maxExpressionDepth = 256;
constexpr unsigned maxInitializerDepth = 64;
constexpr unsigned maxArrayDimensions = maxInitializerDepth;

/// For a range of variables or labels, such as `x<4>`, whose members each cost
/// memory. Ranges of a function's registers cost none, and have no such limit.
constexpr uint64_t maxRangeMembers = 1 << 16;
constexpr unsigned maxRangeStemLength = 256;
/// For a whole file: the members of those ranges, and the labels of a table
/// for each `brx.idx` after the first that uses it.
constexpr uint64_t maxImpliedNames = 1 << 18;

} // namespace mlir::ptx::limits

#endif // PTX_TARGET_PTX_LIMITS_H
