//===- Steps.h - The steps from values to registers -------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_DIALECT_PTX_TRANSFORMS_TOREGISTERS_STEPS_H
#define PTX_LIB_DIALECT_PTX_TRANSFORMS_TOREGISTERS_STEPS_H

#include "../Rewriting.h"
#include "ptx/Dialect/PTX/IR/Ties.h"

namespace mlir::ptx::to_registers {

/// The signature with a register, or a kernel's `.param`, for each value.
Signature withRegisterParameters(const Signature &signature, bool isPrototype);

/// Passes the lanes of one parameter in a vector register, and narrow values in
/// 32 bits.
void packArguments(CallOp call, const Signature &callee);

/// Makes the body read and write the parameters of `withRegisterParameters`.
/// The function keeps its signature attributes.
void convertParameters(FunctionOpInterface function);

/// Makes each op that reads the carry flag read the one that the hardware holds
/// there. All other uses of a flag then go through a predicate.
void placeCarries(Region &body);

/// Makes the copies that accumulators need where none is in flight. Later
/// copies can make ptxas serialize the pipeline.
void prepareAccumulators(Region &body);

/// Rewrites all ops in register form. It needs all of the above.
void assignRegisters(Region &body);

/// Gives each inlined position the earlier `ptx.loc` that ptxas wants for it.
void repairPositions(Region &body);

/// Replaces by 0 each address in a debug section whose name is gone.
void clearDanglingReferences(ptx::ModuleOp module);

} // namespace mlir::ptx::to_registers

#endif // PTX_LIB_DIALECT_PTX_TRANSFORMS_TOREGISTERS_STEPS_H
