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

/// Each 16 bits of an element that a tensor copy fills with NaN. The manual
/// leaves them out; these are the bits that others have measured on a B200.
constexpr uint16_t outOfBoundsNaN = 0x7ff7;

} // namespace mlir::ptx::semantics

#endif // PTX_SEMANTICS_OUTOFBOUNDS_H
