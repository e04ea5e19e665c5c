//===- PassedAddresses.cpp - Addresses as integers ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An instruction writes the base and offset of its address in its text. Where
// an address reaches it through a block argument, a call or another op, the two
// are out of view, so their sum travels instead.
//
//===----------------------------------------------------------------------===//

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/CompositeOps.h"
#include "ptx/Dialect/PTX/IR/InstructionParts.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Dialect/PTX/Transforms/Transforms.h"

using namespace mlir;
using namespace mlir::ptx;

bool ptx::isUsedInBrackets(OpOperand &use) {
  Operation *user = use.getOwner();
  return isa<InstructionOpInterface, MaskedLoadOp, UnknownOp>(user) &&
         !isa<CallOp>(user) && !user->hasTrait<OpTrait::IsTerminator>();
}

Value ptx::createAddressBits(OpBuilder &builder, AddressOp address, Type type) {
  assert(!address.getMemRef() && "expected a base that has bits");
  Location loc = address.getLoc();
  auto offset = static_cast<int64_t>(address.getOffset().value_or(0));
  Value bits = address.getBase();
  if (!bits)
    return ConstantOp::create(builder, loc,
                              builder.getIntegerAttr(type, offset));

  auto start = [&](const Twine &spelling, unsigned width) {
    return InstructionParts(builder.getContext(), spelling.str())
        .addResult(builder.getIntegerType(width))
        .add(bits);
  };
  auto finish = [&](const InstructionParts &parts) {
    bits = parts.create(builder, loc)->getResult(0);
  };
  auto resize = [&](unsigned to) {
    if (unsigned from = getBitWidth(bits.getType()); from != to)
      finish(start("cvt.u" + Twine(to) + ".u" + Twine(from), to));
  };

  unsigned width = getBitWidth(type);
  if (isa<VariableType>(bits.getType()))
    finish(start("mov.u" + Twine(width), width));
  bits = createBitcast(builder, loc, bits,
                       builder.getIntegerType(getBitWidth(bits.getType())));
  // The sum of a 32-bit base and its offset wraps around at 32 bits.
  unsigned sumWidth = std::clamp(getBitWidth(bits.getType()), 32U, 64U);
  resize(sumWidth);
  if (offset != 0)
    finish(start("add.s" + Twine(sumWidth), sumWidth).addInteger(offset));
  resize(width);
  return bits;
}

/// The integer type that stands for an address at `op`.
static Type getBitsType(AddressType type, Operation *op) {
  return IntegerType::get(type.getContext(), getPlatform(op).addressSize == 32
                                                 ? 32
                                                 : getBitWidth(type));
}

static Type withoutAddresses(Type type, Operation *op) {
  return type.replace(
      [&](AddressType address) { return getBitsType(address, op); });
}

/// Gives the ops that pass the address on its bits instead.
static LogicalResult computeWherePassed(AddressOp address) {
  if (llvm::all_of(address->getUses(), isUsedInBrackets))
    return success();
  if (address.getMemRef())
    return emitError(address.getLoc(),
                     "only lowering can compute an address in a memref");
  ISA::ValueInfo base = getValueInfo(address.getResult());
  if (base.kind == ISA::ValueInfo::Kind::Register ||
      (base.space == ISA::StateSpace::Param && address.getBase() &&
       address.getBase().getDefiningOp<VarOp>()))
    return emitError(address.getLoc(),
                     "this address cannot be passed on as a value, since its "
                     "base is a register or the '.param' variable of a call");
  if (base.type == ISA::DataType::Pred || base.type == ISA::DataType::B128)
    return emitError(address.getLoc(),
                     "the base of an address must have 8 to 64 bits");
  OpBuilder builder(address);
  address.getResult().replaceUsesWithIf(
      createAddressBits(builder, address,
                        getBitsType(address.getType(), address)),
      [](OpOperand &use) { return !isUsedInBrackets(use); });
  if (address->use_empty())
    address.erase();
  return success();
}

/// Turns an address that no `ptx.address` defines into an integer.
static void retype(Value value, Operation *near) {
  // Upstream's conversions return several results as one struct.
  if (isa<LLVM::LLVMStructType, LLVM::LLVMArrayType>(value.getType()))
    return value.setType(withoutAddresses(value.getType(), near));
  auto type = dyn_cast<AddressType>(value.getType());
  if (!type)
    return;
  value.setType(getBitsType(type, near));
  for (OpOperand &use : llvm::make_early_inc_range(value.getUses())) {
    if (!isUsedInBrackets(use))
      continue;
    OpBuilder builder(use.getOwner());
    // The new use of `value` goes to the list's front, so the loop skips it.
    use.set(AddressOp::create(builder, use.getOwner()->getLoc(), type, value,
                              IntegerAttr()));
  }
}

static void retypeAttributes(Operation *op) {
  static constexpr StringLiteral name = "function_type";
  auto attribute = isa<FunctionOpInterface, ForwardFuncOp, CallPrototypeOp>(op)
                       ? op->getAttrOfType<TypeAttr>(name)
                       : nullptr;
  if (attribute)
    op->setAttr(name,
                TypeAttr::get(withoutAddresses(attribute.getValue(), op)));
  else if (auto alloca = dyn_cast<LLVM::AllocaOp>(op))
    alloca.setElemType(withoutAddresses(alloca.getElemType(), op));
}

LogicalResult ptx::convertPassedAddresses(Operation *root) {
  WalkResult result = root->walk([](Operation *op) -> WalkResult {
    if (auto address = dyn_cast<AddressOp>(op))
      return computeWherePassed(address);
    for (Value value : op->getResults())
      retype(value, op);
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (Value argument : block.getArguments())
          retype(argument, op);
    retypeAttributes(op);
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}
