//===- Instructions.h - Lowering instructions -----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_PTXTONVVM_INSTRUCTIONS_H
#define PTX_LIB_CONVERSION_PTXTONVVM_INSTRUCTIONS_H

#include "Statement.h"

namespace mlir::ptx {

/// LLVM knows the ranges of the registers that NVVM has ops for. Null for the
/// others, for those that change, some of which LLVM takes to be constant, and
/// where the ranges would be false.
Value createNVVMRead(OpBuilder &builder, Location loc,
                     const ISA::SpecialRegister &special, StringRef component);

/// Creates what stands for the chain, with results as `createStatement` gives
/// them, and leaves its ops in place. `resolve` gives the block argument that
/// has replaced one, if any has.
LogicalResult lowerChain(OpBuilder &builder, const CarryChain &chain,
                         Converters convert, function_ref<Value(Value)> resolve,
                         SmallVectorImpl<Value> &results);

/// Lowers the instructions of a function as their pattern would, if no type has
/// to change. The conversion driver takes twice as long for that. The function
/// must have passed `checkLowerable`. Gives the ops that still need the driver,
/// which may be the whole function.
FailureOr<SmallVector<Operation *>> lowerWithoutDriver(Operation *function);

} // namespace mlir::ptx

#endif // PTX_LIB_CONVERSION_PTXTONVVM_INSTRUCTIONS_H
