//===- MemRefs.h - Memrefs as the bases of addresses ------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_MEMREFS_H
#define PTX_DIALECT_PTX_IR_MEMREFS_H

#include "mlir/IR/BuiltinTypes.h"
#include "ptx/ISA/Fault.h"
#include "ptx/ISA/Modifier.h"

namespace mlir::ptx {

/// The state space of a memref whose memory space is missing, a number of NVVM
/// or a `#gpu.address_space`. Private memory is generic, as it is in upstream's
/// lowering.
std::optional<ISA::StateSpace> getStateSpace(MemRefType type);

/// Why `ptx.address` cannot take the memref, if it cannot.
ISA::MaybeFault checkAddressable(MemRefType type);

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_IR_MEMREFS_H
