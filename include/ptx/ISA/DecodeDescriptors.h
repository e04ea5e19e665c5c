//===- DecodeDescriptors.h - From bits to fields --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_ISA_DECODEDESCRIPTORS_H
#define PTX_ISA_DECODEDESCRIPTORS_H

#include "ptx/ISA/Descriptors.h"

namespace mlir::ptx::ISA {

/// A whole shared-memory descriptor.
struct MatrixDescriptor {
  /// Sets all fields, and checks them.
  MaybeFault decode(DescriptorFamily family, uint64_t bits);

  MatrixLayout layout;
  uint32_t start = 0;
  /// Where a row goes on after it has reached a multiple of 128 bytes.
  std::optional<uint32_t> leadingAddress;
};

/// Sets the fields that are encoded, and checks all. The kind, `ctaGroup` and
/// `weightStationary` must be set already.
MaybeFault decodeMmaDescriptor(uint32_t bits, MmaDescriptor &mma);

} // namespace mlir::ptx::ISA

#endif // PTX_ISA_DECODEDESCRIPTORS_H
