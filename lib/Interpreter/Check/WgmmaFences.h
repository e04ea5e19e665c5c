//===- WgmmaFences.h - Finds a missing wgmma.fence ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_CHECK_WGMMAFENCES_H
#define PTX_LIB_INTERPRETER_CHECK_WGMMAFENCES_H

#include "Check/DeviceCheck.h"

namespace mlir::ptx::interpreter {

/// Finds a `wgmma` whose registers another instruction has written since the
/// warp's last `wgmma.fence`.
std::unique_ptr<DeviceObserver> makeWgmmaFenceCheck(Checker &checker);

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_CHECK_WGMMAFENCES_H
