//===- Steps.h - The steps from registers to values -------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_DIALECT_PTX_TRANSFORMS_TOSSA_STEPS_H
#define PTX_LIB_DIALECT_PTX_TRANSFORMS_TOSSA_STEPS_H

#include "../Rewriting.h"

namespace mlir::ptx::to_ssa {

/// Replaces each register at module scope by a `.local` variable.
void demoteGlobalRegisters(ptx::ModuleOp module);

/// Converts each operand of the call to the kind of its parameter: a register
/// or value of that type, or a `.param` variable.
void matchParameters(CallOp call, const Signature &callee);

/// Drops the layout, and the labels and scopes that nothing needs any more.
void dropText(Region &body, const DenseSet<StringAttr> &debugNames);

/// The signature with one value for each lane of each register.
Signature withValueParameters(const Signature &signature);

/// Converts a body whose calls match their parameters. The function keeps its
/// signature attributes.
LogicalResult convertBody(FunctionOpInterface function);

} // namespace mlir::ptx::to_ssa

#endif // PTX_LIB_DIALECT_PTX_TRANSFORMS_TOSSA_STEPS_H
