//===- Values.cpp - What MLIR values are to an instruction ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/Matchers.h"
#include "ptx/Dialect/PTX/IR/Fragments.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::DataType;
using ISA::StateSpace;
using ISA::TypeKind;
using ISA::ValueInfo;

static constexpr std::pair<unsigned, StateSpace> addressSpaces[] = {
    {0, StateSpace::Generic},       {1, StateSpace::Global},
    {3, StateSpace::Shared},        {4, StateSpace::Const},
    {5, StateSpace::Local},         {6, StateSpace::Tensor},
    {7, StateSpace::SharedCluster}, {101, StateSpace::Param}};

std::optional<StateSpace> ptx::getStateSpace(unsigned addressSpace) {
  for (auto [number, space] : addressSpaces)
    if (number == addressSpace)
      return space;
  return std::nullopt;
}

std::optional<unsigned> ptx::getAddressSpace(StateSpace wanted) {
  for (auto [number, space] : addressSpaces)
    if (space == wanted)
      return number;
  return std::nullopt;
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
  if (type.isIndex())
    return DataType::B64;
  if (type.isFloat(8))
    return DataType::B8;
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

static void describeElements(VectorType vector, ValueInfo &info) {
  // No instruction has more than 128 registers of 32 elements.
  constexpr int64_t maxElements = 4096;
  constexpr unsigned maxElementWidth = 128;
  Type element = vector.getElementType();
  if (vector.getRank() == 0 || vector.isScalable() || !element.isIntOrFloat() ||
      element.getIntOrFloatBitWidth() > maxElementWidth)
    return;
  int64_t count = 1;
  for (int64_t size : vector.getShape()) {
    if (size > maxElements / count)
      return;
    count *= size;
  }
  info.numElements = count;
  info.rowLength = vector.getShape().back();
  info.elementWidth = element.getIntOrFloatBitWidth();
  info.elementType = getDataType(element);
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
  if (auto vector = dyn_cast<VectorType>(type))
    describeElements(vector, info);
  return info;
}

ValueInfo ptx::getValueInfo(Value value) {
  auto address = value.getDefiningOp<AddressOp>();
  auto type = dyn_cast<AddressType>(value.getType());
  if (!address || !type)
    return getValueInfo(value.getType());
  ValueInfo info;
  if (address.getBase())
    info =
        getValueInfo(address.getMemRef() ? type : address.getBase().getType());
  info.numElements = 0;
  info.isAddress = true;
  info.isPointer = false;
  info.space = type.getSpace();
  return info;
}

bool ptx::isValueType(Type type) {
  return !isa<AddressType>(type) &&
         getValueInfo(type).kind == ValueInfo::Kind::Value;
}

unsigned ptx::getBitWidth(Type type) {
  // Lowering asks several times for each operand, and most are these.
  if (auto integer = dyn_cast<IntegerType>(type))
    if (unsigned width = integer.getWidth(); width == 32 || width == 64)
      return width;
  return ISA::getBitWidth(getValueInfo(type).type);
}

Type ptx::getValueType(MLIRContext *context, DataType type) {
  switch (type) {
  case DataType::F16:
    return Float16Type::get(context);
  case DataType::Bf16:
    return BFloat16Type::get(context);
  case DataType::F32:
    return Float32Type::get(context);
  case DataType::F64:
    return Float64Type::get(context);
  case DataType::F16x2:
    return VectorType::get(2, Float16Type::get(context));
  case DataType::Bf16x2:
    return VectorType::get(2, BFloat16Type::get(context));
  default:
    return IntegerType::get(context, ISA::getBitWidth(type));
  }
}

//===----------------------------------------------------------------------===//
// Constants
//===----------------------------------------------------------------------===//

std::optional<APInt> ptx::getConstantBits(Attribute constant) {
  if (auto integer = dyn_cast_or_null<IntegerAttr>(constant))
    return integer.getValue();
  if (auto real = dyn_cast_or_null<FloatAttr>(constant))
    return real.getValue().bitcastToAPInt();
  auto vector = dyn_cast_or_null<DenseIntOrFPElementsAttr>(constant);
  return vector && isValueType(vector.getType()) ? getVectorBits(vector)
                                                 : std::nullopt;
}

std::optional<APInt> ptx::getVectorBits(Attribute constant) {
  auto vector = dyn_cast_or_null<DenseIntOrFPElementsAttr>(constant);
  if (!vector || !isFragmentType(vector.getType()))
    return std::nullopt;
  unsigned width = vector.getElementType().getIntOrFloatBitWidth();
  APInt bits(vector.getNumElements() * width, 0);
  for (auto [index, element] : llvm::enumerate(vector.getValues<Attribute>()))
    bits.insertBits(*getConstantBits(element), index * width);
  return bits;
}

std::optional<APInt> ptx::getConstantBits(Value value) {
  Attribute constant;
  // Looking for operands first is quicker than asking for the op's traits.
  Operation *op = value.getDefiningOp();
  if (!op || op->getNumOperands() > 0 || !isValueType(value.getType()) ||
      !matchPattern(value, m_Constant(&constant)))
    return std::nullopt;
  // The attribute of `llvm.mlir.constant` may be an index or wider.
  std::optional<APInt> bits = getConstantBits(constant);
  unsigned width = getBitWidth(value.getType());
  if (bits && bits->getBitWidth() != width)
    return isa<IntegerAttr>(constant) ? std::optional(bits->sextOrTrunc(width))
                                      : std::nullopt;
  return bits;
}

TypedAttr ptx::getConstantAttr(Type type, const APInt &bits) {
  if (type.isIndex() && bits.getBitWidth() == getBitWidth(type))
    return IntegerAttr::get(type, bits);
  if (type.isIntOrFloat() &&
      type.getIntOrFloatBitWidth() == bits.getBitWidth()) {
    if (auto real = dyn_cast<FloatType>(type))
      return FloatAttr::get(type, APFloat(real.getFloatSemantics(), bits));
    return IntegerAttr::get(type, bits);
  }
  auto vector = dyn_cast<VectorType>(type);
  if (!vector || getBitWidth(type) != bits.getBitWidth())
    return {};
  unsigned width = vector.getElementTypeBitWidth();
  SmallVector<Attribute> elements;
  for (unsigned start = 0; start < bits.getBitWidth(); start += width)
    elements.push_back(getConstantAttr(vector.getElementType(),
                                       bits.extractBits(width, start)));
  return DenseElementsAttr::get(vector, elements);
}

Operation *PTXDialect::materializeConstant(OpBuilder &builder, Attribute value,
                                           Type type, Location loc) {
  std::optional<APInt> bits = getConstantBits(value);
  TypedAttr typed = bits ? getConstantAttr(type, *bits) : nullptr;
  if (!typed || !isValueType(type))
    return nullptr;
  return ConstantOp::create(builder, loc, typed);
}

OpFoldResult ConstantOp::fold(FoldAdaptor) { return getValue(); }
