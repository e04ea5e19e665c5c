//===- Values.cpp - What MLIR values are to an instruction ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::DataType;
using ISA::StateSpace;
using ISA::TypeKind;
using ISA::ValueInfo;

std::optional<StateSpace> ptx::getStateSpace(unsigned addressSpace) {
  switch (addressSpace) {
  case 0:
    return StateSpace::Generic;
  case 1:
    return StateSpace::Global;
  case 3:
    return StateSpace::Shared;
  case 4:
    return StateSpace::Const;
  case 5:
    return StateSpace::Local;
  case 6:
    return StateSpace::Tensor;
  case 7:
    return StateSpace::SharedCluster;
  case 101:
    return StateSpace::Param;
  default:
    return std::nullopt;
  }
}

/// The PTX type of a builtin type. What PTX has no name for is just its bits.
static DataType getDataType(Type type) {
  if (auto integer = dyn_cast<IntegerType>(type)) {
    if (integer.isSignlessInteger(1))
      return DataType::Pred;
    TypeKind kind = integer.isSigned()     ? TypeKind::Signed
                    : integer.isUnsigned() ? TypeKind::Unsigned
                                           : TypeKind::Bits;
    return ISA::findDataType(kind, integer.getWidth());
  }
  if (type.isBF16())
    return DataType::Bf16;
  if (isa<Float16Type, Float32Type, Float64Type>(type))
    return ISA::findDataType(TypeKind::Float, type.getIntOrFloatBitWidth());

  auto vector = dyn_cast<VectorType>(type);
  if (!vector || vector.getRank() != 1 || vector.isScalable() ||
      vector.getNumElements() > 128)
    return DataType::None;
  Type element = vector.getElementType();
  if (vector.getNumElements() == 2 && (element.isF16() || element.isBF16()))
    return element.isF16() ? DataType::F16x2 : DataType::Bf16x2;
  if (!element.isIntOrFloat())
    return DataType::None;
  return ISA::findDataType(TypeKind::Bits, vector.getNumElements() *
                                               element.getIntOrFloatBitWidth());
}

ValueInfo ptx::getValueInfo(Type type) {
  ValueInfo info;
  if (auto reg = dyn_cast<RegisterType>(type)) {
    info.kind = ValueInfo::Kind::Register;
    info.type = reg.getDataType();
    info.lanes = reg.getLanes();
  } else if (auto address = dyn_cast<AddressType>(type)) {
    info.kind = ValueInfo::Kind::Value;
    info.isAddress = true;
    info.space = address.getSpace();
    info.type =
        info.space == StateSpace::Tensor ? DataType::B32 : DataType::B64;
  } else if (auto variable = dyn_cast<VariableType>(type)) {
    info.kind = ValueInfo::Kind::Variable;
    info.type = variable.getSpace() == StateSpace::Texture
                    ? DataType::Texref
                    : variable.getDataType();
    info.lanes = variable.getLanes();
    info.isArray = variable.isArray();
    info.space = variable.getSpace();
  } else if (isa<FunctionNameType>(type)) {
    info.kind = ValueInfo::Kind::Function;
  } else if (isa<CalleesType>(type)) {
    info.kind = ValueInfo::Kind::Callees;
  } else if (auto pointer = dyn_cast<LLVM::LLVMPointerType>(type)) {
    if (std::optional<StateSpace> space =
            getStateSpace(pointer.getAddressSpace())) {
      info = getValueInfo(AddressType::get(type.getContext(), *space));
      info.isPointer = true;
    }
  } else if ((info.type = getDataType(type)) != DataType::None) {
    info.kind = ValueInfo::Kind::Value;
  }
  return info;
}

ValueInfo ptx::getValueInfo(Value value) {
  auto address = value.getDefiningOp<AddressOp>();
  auto type = dyn_cast<AddressType>(value.getType());
  if (!address || !type)
    return getValueInfo(value.getType());
  ValueInfo info;
  if (address->getNumOperands() > 0)
    info = getValueInfo(address->getOperand(0).getType());
  info.isAddress = true;
  info.isPointer = false;
  info.space = type.getSpace();
  return info;
}
