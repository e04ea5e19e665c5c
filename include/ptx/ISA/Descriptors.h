//===- Descriptors.h - Descriptors of matrices and products -----*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_ISA_DESCRIPTORS_H
#define PTX_ISA_DESCRIPTORS_H

#include "ptx/ISA/Fault.h"
#include "ptx/ISA/Modifier.h"

namespace mlir::ptx::ISA {

/// The instructions that read a descriptor. Their formats differ.
enum class DescriptorFamily : uint8_t { Wgmma, Tcgen05 };

/// The fields of a shared-memory descriptor, but for its addresses. All but the
/// base offset count bytes.
struct MatrixLayout {
  /// It may be left out with a swizzle, where a K-major matrix has no use for
  /// it, and is then 16.
  std::optional<int64_t> leadingOffset;
  int64_t strideOffset = 0;
  /// 0 for none, 32, 64 or 128.
  int64_t swizzle = 0;
  /// The size of the units that are swizzled: 16, or for `tcgen05` also 32.
  int64_t atomicity = 16;
  /// Bits 7 to 9 of the address at which the swizzling pattern starts.
  int64_t baseOffset = 0;

  /// With `hasLeadingAddress`, an address takes the place of the leading
  /// offset.
  MaybeFault check(DescriptorFamily family, bool hasLeadingAddress) const;
  /// The descriptor of a valid layout whose addresses are 0.
  uint64_t encode(DescriptorFamily family, bool hasLeadingAddress) const;

  /// A descriptor keeps these bits of each address and offset.
  static constexpr unsigned firstKeptBit = 4, numKeptBits = 14;
  /// Where the leading offset or address goes. The start goes to bit 0.
  static constexpr unsigned leadingPosition = 16;
  static uint64_t encodeAddress(uint64_t address) {
    return address >> firstKeptBit & ((1U << numKeptBits) - 1);
  }
};

/// The fields of the instruction descriptor of `tcgen05.mma`.
struct MmaDescriptor {
  /// What follows `.kind::` in the instruction, such as "f16".
  StringRef kind;
  int64_t m = 0, n = 0;
  /// K follows from the kind, except that the kinds of 4 bits also take 96.
  std::optional<int64_t> k;
  DataType dType = DataType::None, aType = DataType::None,
           bType = DataType::None;
  /// Only for the kinds with block scaling, where the default is `ue8m0`.
  DataType scaleType = DataType::None;
  int64_t scaleIdA = 0, scaleIdB = 0;
  bool transposeA = false, transposeB = false;
  bool negateA = false, negateB = false;
  bool saturate = false;
  bool sparse = false;
  int64_t sparsitySelector = 0;
  /// Only with `.ws`: 0, 8, 16 or 32.
  int64_t maxShift = 0;
  /// The instruction's `.cta_group` and `.ws`. They are not encoded, but decide
  /// which shapes there are.
  int64_t ctaGroup = 1;
  bool weightStationary = false;

  MaybeFault check() const;
  /// The fields must be valid.
  uint32_t encode() const;
};

} // namespace mlir::ptx::ISA

#endif // PTX_ISA_DESCRIPTORS_H
