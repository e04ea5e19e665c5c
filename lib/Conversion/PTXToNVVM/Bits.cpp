//===- Bits.cpp - Values of LLVM as PTX's bits ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bits.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "ptx/Dialect/PTX/IR/PTXDialect.h"
#include "ptx/Semantics/Numbers.h"

using namespace mlir;
using namespace mlir::ptx;

/// LLVM's ops can pass an `!ptx.addr` on, but its casts take only `!llvm.ptr`.
static Value createAddressCopy(OpBuilder &builder, Location loc, Value value,
                               Type type) {
  bool isWide = getBitWidth(type) == 64;
  return LLVM::InlineAsmOp::create(
             builder, loc, type, value,
             isWide ? "mov.b64 $0, $1;" : "mov.b32 $0, $1;",
             isWide ? "=l,l" : "=r,r", /*has_side_effects=*/false,
             /*is_align_stack=*/false, LLVM::TailCallKind::None,
             /*asm_dialect=*/nullptr, /*operand_attrs=*/nullptr)
      .getRes();
}

Value ptx::createLLVMBitcast(OpBuilder &builder, Location loc, Value value,
                             Type type) {
  if (value.getType() == type)
    return value;
  if (isa<AddressType>(value.getType()) || isa<AddressType>(type))
    return createAddressCopy(builder, loc, value, type);
  bool toPointer = isa<LLVM::LLVMPointerType>(type);
  if (isa<LLVM::LLVMPointerType>(value.getType()))
    value = LLVM::PtrToIntOp::create(
        builder, loc, builder.getIntegerType(getBitWidth(type)), value);
  Type plain = toPointer ? builder.getIntegerType(getBitWidth(type)) : type;
  if (value.getType() != plain)
    value = LLVM::BitcastOp::create(builder, loc, plain, value);
  return toPointer ? LLVM::IntToPtrOp::create(builder, loc, type, value)
                   : value;
}

Value ptx::createLLVMConstant(OpBuilder &builder, Location loc, Type type,
                              const APInt &bits) {
  if (TypedAttr constant = getConstantAttr(type, bits))
    return LLVM::ConstantOp::create(builder, loc, constant);
  Type integer = builder.getIntegerType(bits.getBitWidth());
  return createLLVMBitcast(
      builder, loc, LLVM::ConstantOp::create(builder, loc, integer, bits),
      type);
}

Value ptx::createLLVMConstant(OpBuilder &builder, Location loc, Type type,
                              const ISA::Term &literal,
                              ISA::DataType operandType) {
  APInt bits(64, semantics::getLiteralBits(literal, operandType));
  return createLLVMConstant(builder, loc, type,
                            bits.sextOrTrunc(getBitWidth(type)));
}
