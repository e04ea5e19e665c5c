//===- OutOfBounds.h - What lies outside a tensor -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_SEMANTICS_OUTOFBOUNDS_H
#define PTX_SEMANTICS_OUTOFBOUNDS_H

#include <cstdint>

namespace mlir::ptx::semantics {

/// The pattern that a tensor copy repeats to fill an element with NaN. The
/// manual does not give it; these are the bits that others measured on a B200.
constexpr uint16_t outOfBoundsNaN = 0x7ff7;

} // namespace mlir::ptx::semantics

#endif // PTX_SEMANTICS_OUTOFBOUNDS_H
