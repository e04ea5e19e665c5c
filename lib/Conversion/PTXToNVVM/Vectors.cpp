//===- Vectors.cpp - The registers of a vector in LLVM --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Vectors.h"

#include "Bits.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "ptx/Dialect/PTX/IR/CompositeOps.h"

using namespace mlir;
using namespace mlir::ptx;

Type ptx::getLLVMPartType(Type vector, unsigned count) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(vector))
    return getLLVMPartType(array.getElementType(),
                           count / array.getNumElements());
  auto row = cast<VectorType>(vector);
  assert(count > 0 && row.getNumElements() % count == 0 &&
         "expected equal parts");
  unsigned length = row.getNumElements() / count;
  return length == 1 ? row.getElementType()
                     : IntegerType::get(row.getContext(),
                                        length * row.getElementTypeBitWidth());
}

static Value createIndex(OpBuilder &builder, Location loc, int64_t index) {
  return LLVM::ConstantOp::create(builder, loc, builder.getI32Type(), index);
}

SmallVector<Value> ptx::splitLLVMVector(OpBuilder &builder, Location loc,
                                        Value vector, unsigned count) {
  SmallVector<Value> parts;
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(vector.getType())) {
    for (int64_t row : llvm::seq<int64_t>(array.getNumElements()))
      parts.append(splitLLVMVector(
          builder, loc, LLVM::ExtractValueOp::create(builder, loc, vector, row),
          count / array.getNumElements()));
    return parts;
  }
  vector = createLLVMBitcast(
      builder, loc, vector,
      VectorType::get(count, getLLVMPartType(vector.getType(), count)));
  for (unsigned index : llvm::seq(count))
    parts.push_back(LLVM::ExtractElementOp::create(
        builder, loc, vector, createIndex(builder, loc, index)));
  return parts;
}

Value ptx::joinLLVMVector(OpBuilder &builder, Location loc, Type vector,
                          ValueRange parts) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(vector)) {
    Value whole = LLVM::PoisonOp::create(builder, loc, array);
    size_t step = parts.size() / array.getNumElements();
    for (int64_t row : llvm::seq<int64_t>(array.getNumElements()))
      whole = LLVM::InsertValueOp::create(
          builder, loc, whole,
          joinLLVMVector(builder, loc, array.getElementType(),
                         parts.slice(row * step, step)),
          row);
    return whole;
  }
  Type type = getLLVMPartType(vector, parts.size());
  Value whole = LLVM::PoisonOp::create(
      builder, loc, VectorType::get(static_cast<int64_t>(parts.size()), type));
  for (auto [index, part] : llvm::enumerate(parts)) {
    Value element = createLLVMBitcast(builder, loc, part, type);
    whole = LLVM::InsertElementOp::create(
        builder, loc, whole, element,
        createIndex(builder, loc, static_cast<int64_t>(index)));
  }
  return createLLVMBitcast(builder, loc, whole, vector);
}

namespace {
struct PackLowering : ConvertOpToLLVMPattern<PackOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;
  LogicalResult
  matchAndRewrite(PackOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Type type = getTypeConverter()->convertType(op.getType());
    if (!type)
      return rewriter.notifyMatchFailure(op, "a type has none in LLVM");
    rewriter.replaceOp(
        op, joinLLVMVector(rewriter, op.getLoc(), type, adaptor.getParts()));
    return success();
  }
};

struct UnpackLowering : ConvertOpToLLVMPattern<UnpackOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;
  LogicalResult
  matchAndRewrite(UnpackOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Type type = getTypeConverter()->convertType(op.getResult(0).getType());
    if (!type)
      return rewriter.notifyMatchFailure(op, "a type has none in LLVM");
    SmallVector<Value> parts = splitLLVMVector(
        rewriter, op.getLoc(), adaptor.getVector(), op.getNumResults());
    for (Value &part : parts)
      part = createLLVMBitcast(rewriter, op.getLoc(), part, type);
    rewriter.replaceOp(op, parts);
    return success();
  }
};
} // namespace

void ptx::populatePackingPatterns(const LLVMTypeConverter &converter,
                                  RewritePatternSet &patterns) {
  patterns.add<PackLowering, UnpackLowering>(converter);
}
