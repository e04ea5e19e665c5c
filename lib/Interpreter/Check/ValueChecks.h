//===- ValueChecks.h - Checks that follow values and control --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_CHECK_VALUECHECKS_H
#define PTX_LIB_INTERPRETER_CHECK_VALUECHECKS_H

#include "Check/DeviceCheck.h"

namespace mlir::ptx::interpreter {

/// Adds the checks of unwritten values, overruns, divergence and asynchronous
/// registers, as far as the checker wants them.
void addValueChecks(std::vector<std::unique_ptr<DeviceObserver>> &observers,
                    DeviceState &device, Checker &checker);

std::unique_ptr<DeviceObserver> makeUnwrittenCheck(DeviceState &device,
                                                   Checker &checker);

// Each gives null if the kernel cannot have such a hazard.
std::unique_ptr<Observer> makeOverrunCheck(const Grid &grid, Checker &checker);
std::unique_ptr<Observer> makeDivergenceCheck(const Grid &grid,
                                              Checker &checker);
std::unique_ptr<Observer> makeAsyncRegisterCheck(const Grid &grid,
                                                 Checker &checker);

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_CHECK_VALUECHECKS_H
