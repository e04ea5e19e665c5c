//===- Launches.h - What a launch asks for --------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_RUNTIME_DRIVER_LAUNCHES_H
#define PTX_LIB_RUNTIME_DRIVER_LAUNCHES_H

#include "Driver/Modules.h"

namespace mlir::ptx::runtime {

/// A launch's configuration together with its function's attributes.
struct LaunchRequest {
  /// Fills the fields in. This decodes the function.
  CUresult read(Function &function, const CUlaunchConfig &config);

  interpreter::LaunchOptions options;
  /// What the program has opted in to, within the limits of the chip.
  uint64_t maxDynamicSharedBytes = 0, maxClusterSize = 0;
  /// The events that the launch records.
  SmallVector<CUevent> events;
};

} // namespace mlir::ptx::runtime

#endif // PTX_LIB_RUNTIME_DRIVER_LAUNCHES_H
