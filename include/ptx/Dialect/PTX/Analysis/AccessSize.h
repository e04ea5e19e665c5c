//===- AccessSize.h - The bytes that an instruction accesses --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_ANALYSIS_ACCESSSIZE_H
#define PTX_DIALECT_PTX_ANALYSIS_ACCESSSIZE_H

#include "ptx/Dialect/PTX/IR/PTXInterfaces.h"

namespace mlir::ptx {

/// The bytes that one thread loads, stores, updates or copies. For a matrix,
/// they are those of the thread's registers. Empty if the op accesses no
/// address, or if a register or descriptor decides the size.
std::optional<uint64_t> getAccessSize(InstructionOpInterface op);

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_ANALYSIS_ACCESSSIZE_H
