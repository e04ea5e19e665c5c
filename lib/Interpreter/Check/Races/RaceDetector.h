//===- RaceDetector.h - Finds accesses that lack an order -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_CHECK_RACES_RACEDETECTOR_H
#define PTX_LIB_INTERPRETER_CHECK_RACES_RACEDETECTOR_H

#include "Check/DeviceCheck.h"

namespace mlir::ptx::interpreter {

/// Finds races, missing waits and fences, and misused mbarriers. Null if the
/// checker wants none of those.
std::unique_ptr<DeviceObserver> makeRaceDetector(Checker &checker);

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_CHECK_RACES_RACEDETECTOR_H
