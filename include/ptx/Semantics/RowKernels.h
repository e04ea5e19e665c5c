//===- RowKernels.h - Common instructions, a warp at a time ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Arithmetic defines every instruction, one lane at a time. For the common
// ones, a row kernel gives the same bits with the host's vector instructions. A
// unit test holds the two together.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_SEMANTICS_ROWKERNELS_H
#define PTX_SEMANTICS_ROWKERNELS_H

#include "ptx/Semantics/Arithmetic.h"
#include "ptx/Semantics/Simd.h"

namespace mlir::ptx::semantics {

/// How a register holds the values of a warp.
enum class RowKind : uint8_t {
  /// One LaneMask.
  Predicate,
  /// 32 bits for each lane, of which a narrower type uses the low ones.
  Narrow,
  /// 64 bits for each lane.
  Wide
};

/// The kind for a value of this many bits, or for each half of one of 128.
constexpr RowKind getRowKind(unsigned width) {
  if (width == 1)
    return RowKind::Predicate;
  return width <= 32 ? RowKind::Narrow : RowKind::Wide;
}

/// `offsets` says where in `file` the results are, and then the sources. They
/// may be the same. Needs a DefaultFloatEnvironment.
using RowKernel = void (*)(uint8_t *file, const uint32_t *offsets,
                           LaneMask lanes);
constexpr unsigned maxRowKernelOperands = 6;

/// Null unless the instruction has a kernel for registers of these kinds.
RowKernel findRowKernel(ISA::Opcode opcode, const ISA::Variant &variant,
                        ArrayRef<RowKind> results, ArrayRef<RowKind> sources,
                        SimdLevel level = getHostSimdLevel());

} // namespace mlir::ptx::semantics

#endif // PTX_SEMANTICS_ROWKERNELS_H
