//===- SharedVariables.h - The order of shared memory ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_LOAD_SHAREDVARIABLES_H
#define PTX_LIB_INTERPRETER_LOAD_SHAREDVARIABLES_H

#include "Load/ModuleLayout.h"

namespace mlir::ptx::interpreter {

/// The shared variables that a kernel and its direct callees use, each with the
/// place of a use, in the order in which ptxas lays them out. Programs that
/// declare less alignment than a swizzle needs work only in that order.
SmallVector<std::pair<Operation *, Location>>
findSharedVariables(const ModuleLayout &layout, KernelOp kernel);

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_LOAD_SHAREDVARIABLES_H
