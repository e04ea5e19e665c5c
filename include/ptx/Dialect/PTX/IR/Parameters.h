//===- Parameters.h - The variables of calls --------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_PARAMETERS_H
#define PTX_DIALECT_PTX_IR_PARAMETERS_H

#include "ptx/Dialect/PTX/IR/PTXOps.h"

namespace mlir::ptx {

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

#endif // PTX_DIALECT_PTX_IR_PARAMETERS_H
