//===- Bits.h - Values of LLVM as PTX's bits --------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_PTXTONVVM_BITS_H
#define PTX_LIB_CONVERSION_PTXTONVVM_BITS_H

#include "mlir/IR/Builders.h"
#include "ptx/ISA/Term.h"

namespace mlir::ptx {

/// The value with the same bits and another type of its width. A pointer goes
/// through an integer, so it is never converted between address spaces.
Value createLLVMBitcast(OpBuilder &builder, Location loc, Value value,
                        Type type);

Value createLLVMConstant(OpBuilder &builder, Location loc, Type type,
                         const APInt &bits);

/// What a literal stands for in an operand of `operandType`.
Value createLLVMConstant(OpBuilder &builder, Location loc, Type type,
                         const ISA::Term &literal, ISA::DataType operandType);

} // namespace mlir::ptx

#endif // PTX_LIB_CONVERSION_PTXTONVVM_BITS_H
