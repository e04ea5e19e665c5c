//===- Binding.h - The forms of many ops ----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_BINDING_H
#define PTX_DIALECT_PTX_IR_BINDING_H

#include "ptx/Dialect/PTX/IR/PTXInterfaces.h"

namespace mlir::ptx {

/// `op.findBinding()` for a caller that has the op's platform already. All ops
/// of a function have the same.
const ISA::Binding *findBinding(InstructionOpInterface op,
                                const ISA::Platform &platform);

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_IR_BINDING_H
