//===- Terms.cpp - The bits of an operand ---------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Module.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::lowering;
using ISA::Term;
using Kind = Term::Kind;

Value lowering::resize(OpBuilder &builder, Location loc, Value value,
                       unsigned bitWidth, bool isSigned) {
  unsigned old = getBitWidth(value.getType());
  Type type = builder.getIntegerType(bitWidth);
  value = createLLVMBitcast(builder, loc, value, builder.getIntegerType(old));
  if (old > bitWidth)
    return LLVM::TruncOp::create(builder, loc, type, value);
  if (old < bitWidth && isSigned)
    return LLVM::SExtOp::create(builder, loc, type, value);
  return old < bitWidth ? LLVM::ZExtOp::create(builder, loc, type, value)
                        : value;
}

Value lowering::evaluateTerm(OpBuilder &builder, InstructionOpInterface op,
                             Term term, ISA::DataType type) {
  Location loc = op.getLoc();
  unsigned width = ISA::getBitWidth(type);
  if (term.isLiteral())
    return createLLVMConstant(builder, loc, builder.getIntegerType(width), term,
                              type);
  Value value = term.kind == Kind::Input ? op->getOperand(term.index) : Value();
  if (!value || !isValueType(value.getType()) || term.hasOffset) {
    unsigned moved = !value ? ISA::getBitWidth(term.getSpecialRegister().type)
                     : isValueType(value.getType())
                         ? getBitWidth(value.getType())
                         : 64;
    InstructionParts copy(op.getContext(), getCopySpelling(moved));
    if (value)
      copy.inputs.push_back(value);
    value = copy.addResult(builder.getIntegerType(moved))
                .add(term)
                .create(builder, loc)
                ->getResult(0);
  }
  return resize(builder, loc, value, width);
}
