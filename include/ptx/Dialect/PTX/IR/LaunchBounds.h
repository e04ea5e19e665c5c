//===- LaunchBounds.h - The bounds of special registers ---------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_LAUNCHBOUNDS_H
#define PTX_DIALECT_PTX_IR_LAUNCHBOUNDS_H

#include "mlir/IR/Operation.h"
#include "ptx/ISA/Language.h"

namespace mlir::ptx {

/// Both bounds are inclusive.
struct RegisterBounds {
  uint32_t least, greatest;
};

/// The values that `reader` may find in a special register, or in the lane that
/// `selector` names. They are the table's, narrowed by the sizes that the
/// function around `reader` must be launched with. Empty if any is possible.
std::optional<RegisterBounds> getBounds(Operation *reader,
                                        const ISA::SpecialRegister &special,
                                        ISA::Modifier selector);

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_IR_LAUNCHBOUNDS_H
