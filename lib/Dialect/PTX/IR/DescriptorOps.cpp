//===- DescriptorOps.cpp - Descriptors of matrices and products -----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Verify/OpChecker.h"
#include "ptx/Dialect/PTX/IR/CompositeOps.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::DescriptorFamily;
using ISA::MatrixLayout;
using ISA::MmaDescriptor;

/// The attribute of a field, or null if the field has its default.
static IntegerAttr makeField(Builder &builder, std::optional<int64_t> value,
                             std::optional<int64_t> usual = std::nullopt) {
  return value && value != usual ? builder.getI64IntegerAttr(*value) : nullptr;
}

static std::optional<int64_t> readField(IntegerAttr field) {
  return field ? std::optional(field.getInt()) : std::nullopt;
}

//===----------------------------------------------------------------------===//
// Matrices in shared memory
//===----------------------------------------------------------------------===//

template <typename OpT>
static void buildMatrixDescriptor(OpBuilder &builder, OperationState &state,
                                  Value start, const MatrixLayout &layout) {
  state.addOperands(start);
  state.addTypes(builder.getI64Type());
  auto &fields = state.getOrAddProperties<typename OpT::Properties>();
  fields.stride_offset = makeField(builder, layout.strideOffset);
  fields.leading_offset = makeField(builder, layout.leadingOffset);
  fields.swizzle = makeField(builder, layout.swizzle, 0);
  fields.base_offset = makeField(builder, layout.baseOffset, 0);
  fields.atomicity =
      makeField(builder, layout.atomicity, MatrixLayout().atomicity);
}

template <typename OpT>
static MatrixLayout readLayout(OpT op) {
  MatrixLayout layout;
  layout.strideOffset = op.getStrideOffsetAttr().getInt();
  layout.leadingOffset = readField(op.getLeadingOffsetAttr());
  layout.swizzle = readField(op.getSwizzleAttr()).value_or(0);
  layout.baseOffset = readField(op.getBaseOffsetAttr()).value_or(0);
  layout.atomicity =
      readField(op.getAtomicityAttr()).value_or(layout.atomicity);
  return layout;
}

/// `addresses` are the start and, if there is one, the leading address.
static OpFoldResult foldMatrixDescriptor(Type type, uint64_t bits,
                                         ArrayRef<Attribute> addresses) {
  for (auto [index, address] : llvm::enumerate(addresses)) {
    std::optional<APInt> known = getConstantBits(address);
    if (!known)
      return {};
    bits |= MatrixLayout::encodeAddress(known->sextOrTrunc(64).getZExtValue())
            << (index * MatrixLayout::leadingPosition);
  }
  return IntegerAttr::get(type, APInt(64, bits));
}

void WgmmaDescriptorOp::build(OpBuilder &builder, OperationState &state,
                              Value start, const MatrixLayout &layout) {
  buildMatrixDescriptor<WgmmaDescriptorOp>(builder, state, start, layout);
}

MatrixLayout WgmmaDescriptorOp::getLayout() { return readLayout(*this); }

uint64_t WgmmaDescriptorOp::getFixedBits() {
  return getLayout().encode(DescriptorFamily::Wgmma,
                            /*hasLeadingAddress=*/false);
}

OpFoldResult WgmmaDescriptorOp::fold(FoldAdaptor adaptor) {
  return foldMatrixDescriptor(getType(), getFixedBits(), adaptor.getOperands());
}

void Tcgen05DescriptorOp::build(OpBuilder &builder, OperationState &state,
                                Value start, const MatrixLayout &layout,
                                Value leadingAddress) {
  buildMatrixDescriptor<Tcgen05DescriptorOp>(builder, state, start, layout);
  if (leadingAddress)
    state.addOperands(leadingAddress);
}

MatrixLayout Tcgen05DescriptorOp::getLayout() { return readLayout(*this); }

uint64_t Tcgen05DescriptorOp::getFixedBits() {
  return getLayout().encode(DescriptorFamily::Tcgen05,
                            bool(getLeadingAddress()));
}

OpFoldResult Tcgen05DescriptorOp::fold(FoldAdaptor adaptor) {
  return foldMatrixDescriptor(getType(), getFixedBits(), adaptor.getOperands());
}

void OpChecker::checkMatrixDescriptor(Operation *op, const MatrixLayout &layout,
                                      DescriptorFamily family) {
  for (Type type : op->getOperandTypes()) {
    ISA::ValueInfo info = getValueInfo(type);
    bool hasSpace =
        info.isAddress || info.kind == ISA::ValueInfo::Kind::Variable;
    if (hasSpace ? info.space != ISA::StateSpace::Shared
                 : !type.isSignlessInteger(32) && !type.isSignlessInteger(64))
      require(false, "expected a shared address, pointer or variable, or an "
                     "i32 or i64; found " +
                         quote(type));
  }
  checkPassedAddresses(op);
  if (!fault)
    fault = layout.check(family, op->getNumOperands() > 1);
}

//===----------------------------------------------------------------------===//
// Products
//===----------------------------------------------------------------------===//

void Tcgen05InstructionDescriptorOp::build(OpBuilder &builder,
                                           OperationState &state,
                                           const MmaDescriptor &fields) {
  auto makeType = [&](ISA::DataType type) {
    return builder.getStringAttr(ISA::getName(type));
  };
  auto makeFlag = [&](bool isSet) {
    return isSet ? builder.getUnitAttr() : nullptr;
  };
  state.addTypes(builder.getI32Type());
  auto &stored = state.getOrAddProperties<Properties>();
  stored.kind = builder.getStringAttr(fields.kind);
  stored.m = makeField(builder, fields.m);
  stored.n = makeField(builder, fields.n);
  stored.k = makeField(builder, fields.k);
  stored.d_type = makeType(fields.dType);
  stored.a_type = makeType(fields.aType);
  stored.b_type = makeType(fields.bType);
  if (fields.scaleType != ISA::DataType::None)
    stored.scale_type = makeType(fields.scaleType);
  stored.scale_id_a = makeField(builder, fields.scaleIdA, 0);
  stored.scale_id_b = makeField(builder, fields.scaleIdB, 0);
  stored.transpose_a = makeFlag(fields.transposeA);
  stored.transpose_b = makeFlag(fields.transposeB);
  stored.negate_a = makeFlag(fields.negateA);
  stored.negate_b = makeFlag(fields.negateB);
  stored.saturate = makeFlag(fields.saturate);
  stored.sparse = makeFlag(fields.sparse);
  stored.sparsity_selector = makeField(builder, fields.sparsitySelector, 0);
  stored.max_shift = makeField(builder, fields.maxShift, 0);
  stored.cta_group = makeField(builder, fields.ctaGroup, 1);
  stored.ws = makeFlag(fields.weightStationary);
}

MmaDescriptor Tcgen05InstructionDescriptorOp::getFields() {
  MmaDescriptor fields;
  fields.kind = getKind();
  fields.m = getMAttr().getInt();
  fields.n = getNAttr().getInt();
  fields.k = readField(getKAttr());
  fields.dType = ISA::lookupDataType(getDType());
  fields.aType = ISA::lookupDataType(getAType());
  fields.bType = ISA::lookupDataType(getBType());
  fields.scaleType = ISA::lookupDataType(getScaleType().value_or(""));
  fields.scaleIdA = readField(getScaleIdAAttr()).value_or(0);
  fields.scaleIdB = readField(getScaleIdBAttr()).value_or(0);
  fields.transposeA = getTransposeA();
  fields.transposeB = getTransposeB();
  fields.negateA = getNegateA();
  fields.negateB = getNegateB();
  fields.saturate = getSaturate();
  fields.sparse = getSparse();
  fields.sparsitySelector = readField(getSparsitySelectorAttr()).value_or(0);
  fields.maxShift = readField(getMaxShiftAttr()).value_or(0);
  fields.ctaGroup = readField(getCtaGroupAttr()).value_or(1);
  fields.weightStationary = getWs();
  return fields;
}

OpFoldResult Tcgen05InstructionDescriptorOp::fold(FoldAdaptor) {
  return IntegerAttr::get(getType(), APInt(32, getFields().encode()));
}

void OpChecker::checkOp(Tcgen05InstructionDescriptorOp op) {
  for (StringAttr name : {op.getDTypeAttr(), op.getATypeAttr(),
                          op.getBTypeAttr(), op.getScaleTypeAttr()})
    if (name)
      require(ISA::lookupDataType(name) != ISA::DataType::None,
              "unknown PTX type '" + name.getValue() + "'");
  if (!fault)
    fault = op.getFields().check();
}
