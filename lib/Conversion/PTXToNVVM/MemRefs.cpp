//===- MemRefs.cpp - Addresses in memrefs ---------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MemRefs.h"

#include "Refusals.h"
#include "mlir/Conversion/GPUToNVVM/GPUToNVVMPass.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"

using namespace mlir;
using namespace mlir::ptx;

namespace {
/// How many elements lie between a memref's pointer and an address.
struct Distance {
  /// It wraps around, as addresses do.
  uint64_t constant = 0;
  /// Null if all of the distance is constant.
  Value computed;
};
} // namespace

static Distance computeDistance(OpBuilder &builder, AddressOp op,
                                MemRefDescriptor descriptor,
                                ValueRange indices) {
  Location loc = op.getLoc();
  Distance distance;
  auto add = [&](Value term) {
    distance.computed =
        distance.computed
            ? LLVM::AddOp::create(builder, loc, distance.computed, term)
            : term;
  };
  auto [strides, offset] = op.getMemRef().getType().getStridesAndOffset();
  if (ShapedType::isDynamic(offset))
    add(descriptor.offset(builder, loc));
  else
    distance.constant = offset;
  for (auto [dimension, stride, index] : llvm::enumerate(strides, indices)) {
    std::optional<int64_t> known =
        getConstantIntValue(op.getIndices()[dimension]);
    if (ShapedType::isDynamic(stride))
      add(LLVM::MulOp::create(builder, loc, index,
                              descriptor.stride(builder, loc, dimension)));
    else if (known)
      distance.constant += static_cast<uint64_t>(*known) * stride;
    else
      add(LLVM::MulOp::create(
          builder, loc, index,
          LLVM::ConstantOp::create(builder, loc, index.getType(), stride)));
  }
  return distance;
}

/// Whether the instructions that use the address can write this offset. One in
/// `[a, b]` takes none.
static bool takesOffset(AddressOp op, int64_t offset) {
  auto isBrackets = [](const ISA::Term &term) {
    return term.kind == ISA::Term::Kind::Brackets;
  };
  return llvm::isInt<32>(offset) &&
         llvm::none_of(op->getUsers(), [&](Operation *user) {
           auto instruction = dyn_cast<InstructionOpInterface>(user);
           return instruction &&
                  llvm::any_of(instruction.getSyntaxAttr().getTerms(),
                               isBrackets);
         });
}

/// `operands` are the op's, converted. The op changes in place, since the
/// instructions that use it read their base and offset from it.
static LogicalResult rebaseOnPointer(RewriterBase &rewriter, AddressOp op,
                                     ValueRange operands,
                                     const LLVMTypeConverter &converter) {
  MemRefDescriptor descriptor(operands.front());
  Type pointerType = descriptor.getElementPtrType();
  ISA::ValueInfo info = getValueInfo(pointerType);
  if (!info.isPointer || info.space != op.getType().getSpace())
    return refuse(op) << "this conversion makes a " << pointerType
                      << " of the memref, which is not in the "
                      << ISA::getName(op.getType().getSpace()) << " space";

  Location loc = op.getLoc();
  Type element =
      converter.convertType(op.getMemRef().getType().getElementType());
  Distance distance =
      computeDistance(rewriter, op, descriptor, operands.drop_front());
  Value pointer = descriptor.alignedPtr(rewriter, loc);
  if (distance.computed)
    pointer = LLVM::GEPOp::create(rewriter, loc, pointerType, element, pointer,
                                  ValueRange(distance.computed));
  auto offset = static_cast<int64_t>(
      distance.constant * DataLayout::closest(op).getTypeSize(element) +
      op.getOffset().value_or(0));
  if (offset != 0 && !takesOffset(op, offset)) {
    Value bytes = LLVM::ConstantOp::create(rewriter, loc, rewriter.getI64Type(),
                                           std::exchange(offset, 0));
    pointer =
        LLVM::GEPOp::create(rewriter, loc, pointerType, rewriter.getI8Type(),
                            pointer, ValueRange(bytes));
  }
  rewriter.modifyOpInPlace(op, [&] {
    op->setOperands(pointer);
    op.setOffsetAttr(offset ? rewriter.getI64IntegerAttr(offset) : nullptr);
  });
  return success();
}

LogicalResult ptx::lowerMemRefAddresses(Operation *root) {
  MLIRContext *context = root->getContext();
  WalkResult result = root->walk([&](AddressOp op) -> WalkResult {
    if (!op.getMemRef())
      return WalkResult::advance();
    LLVMTypeConverter converter(
        context, LowerToLLVMOptions(context, DataLayout::closest(op)));
    configureGpuToNVVMTypeConverter(converter);
    IRRewriter rewriter(op);
    SmallVector<Value> operands;
    for (Value operand : op->getOperands()) {
      Type type = converter.convertType(operand.getType());
      if (!type)
        return refuse(op) << operand.getType() << " has no type in LLVM";
      operands.push_back(UnrealizedConversionCastOp::create(
                             rewriter, op.getLoc(), type, operand)
                             .getResult(0));
    }
    return rebaseOnPointer(rewriter, op, operands, converter);
  });
  return failure(result.wasInterrupted());
}

namespace {
struct MemRefAddressLowering : ConvertOpToLLVMPattern<AddressOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;
  LogicalResult
  matchAndRewrite(AddressOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    if (!op.getMemRef())
      return failure();
    return rebaseOnPointer(rewriter, op, adaptor.getOperands(),
                           *getTypeConverter());
  }
};
} // namespace

void ptx::populateMemRefAddressPatterns(const LLVMTypeConverter &converter,
                                        RewritePatternSet &patterns) {
  patterns.add<MemRefAddressLowering>(converter);
}
