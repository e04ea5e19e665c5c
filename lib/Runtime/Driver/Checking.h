//===- Checking.h - The checker of a process ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_RUNTIME_DRIVER_CHECKING_H
#define PTX_LIB_RUNTIME_DRIVER_CHECKING_H

#include "ptx/Interpreter/Check.h"

namespace mlir::ptx::runtime {

/// Null unless the settings ask for one. It prints each finding, and passes it
/// on to ptx-exec, which sums up those of all processes.
std::shared_ptr<interpreter::Checker> makeChecker();

} // namespace mlir::ptx::runtime

#endif // PTX_LIB_RUNTIME_DRIVER_CHECKING_H
