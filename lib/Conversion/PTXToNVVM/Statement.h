//===- Statement.h - Instructions as inline assembly ------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_PTXTONVVM_STATEMENT_H
#define PTX_LIB_CONVERSION_PTXTONVVM_STATEMENT_H

#include "mlir/IR/Builders.h"
#include "ptx/Dialect/PTX/IR/PTXInterfaces.h"

namespace mlir::ptx {

/// Instructions of one block that become one statement of assembly.
using CarryChain = SmallVector<InstructionOpInterface, 1>;

/// The instruction, and those after it that can read its carry flag, or that of
/// one another, if all of them move down to the last.
CarryChain findCarryChain(InstructionOpInterface first);

/// Gives a value or type of LLVM for one that a `ptx` op has.
struct Converters {
  function_ref<Value(Value)> value;
  function_ref<Type(Type)> type;
};

/// Creates the statement, and gives the results of each op of the chain in
/// turn. A carry flag that only the chain reads is null. `builder` must be at
/// the last op.
SmallVector<Value> createStatement(OpBuilder &builder, const CarryChain &chain,
                                   Converters convert);

} // namespace mlir::ptx

#endif // PTX_LIB_CONVERSION_PTXTONVVM_STATEMENT_H
