//===- Variables.h - The size and place of variables ------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_VARIABLES_H
#define PTX_DIALECT_PTX_IR_VARIABLES_H

#include "ptx/Dialect/PTX/IR/PTXOps.h"

namespace mlir::ptx {

/// The bytes of a variable, whose initializer, which may be null, gives an open
/// dimension its length. It saturates.
uint64_t getInitializedSize(VariableType type, Attribute initializer);

/// Makes a `.param` variable of a call a `.local` one, and changes its loads
/// and stores to match. Each call that still names it gets a new `.param`,
/// which ops in value form copy in or out.
///
/// ptxas crashes on an access to a `.param` that no call names, so whatever
/// removes a call must do this to its variables.
void moveToLocal(VarOp variable);

/// Whether the operand of a call stands among its return parameters.
bool isReturnParameter(CallOp call, OpOperand &operand);

} // namespace mlir::ptx

#endif // PTX_DIALECT_PTX_IR_VARIABLES_H
