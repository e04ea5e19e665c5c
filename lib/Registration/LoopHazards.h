//===- LoopHazards.h - What upstream's loop passes overlook -----*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_REGISTRATION_LOOPHAZARDS_H
#define PTX_LIB_REGISTRATION_LOOPHAZARDS_H

#include "mlir/Interfaces/LoopLikeInterface.h"

namespace mlir::ptx {

/// Whether the op is an instruction, its assembly, a barrier, or a call that
/// could lead to one of these.
bool mayRunInstructions(Operation *op);

/// A collective in the loop, if the loop's bounds may differ between lanes.
/// Splitting such a loop would send the lanes of one round to different copies
/// of the collective.
Operation *findCollectiveAtRisk(LoopLikeOpInterface loop);

} // namespace mlir::ptx

#endif // PTX_LIB_REGISTRATION_LOOPHAZARDS_H
