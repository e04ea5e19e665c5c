//===- NVVMTarget.h - Reading #nvvm.target ----------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_NVVMTARGET_H
#define PTX_DIALECT_PTX_IR_NVVMTARGET_H

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "ptx/ISA/Platform.h"

namespace mlir::ptx {

/// The first `#nvvm.target` among the op's `targets`, or null. The verifiers
/// check against this one, and `compile` compiles for it.
NVVM::NVVMTargetAttr findNVVMTarget(Operation *op);

/// The version in features such as "+ptx80". One that is too old for the chip
/// is the default of upstream's passes, and says nothing.
std::optional<ISA::Version> getStatedVersion(StringRef features,
                                             const ISA::Target *target);

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_IR_NVVMTARGET_H
