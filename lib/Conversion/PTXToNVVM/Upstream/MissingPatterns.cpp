//===- MissingPatterns.cpp - Rewrites that upstream lacks -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MissingPatterns.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::ptx;

static Value createIndex(OpBuilder &builder, Location loc, int64_t value) {
  return arith::ConstantOp::create(builder, loc, builder.getIndexAttr(value));
}

/// Upstream calls a function of the host's runtime for a strided copy.
static LogicalResult expandStridedCopy(memref::CopyOp copy,
                                       PatternRewriter &rewriter) {
  auto from = dyn_cast<MemRefType>(copy.getSource().getType());
  auto to = dyn_cast<MemRefType>(copy.getTarget().getType());
  if (!from || !to ||
      (from.getLayout().isIdentity() && to.getLayout().isIdentity()))
    return failure();
  Location loc = copy.getLoc();
  SmallVector<Value> zeros(from.getRank(), createIndex(rewriter, loc, 0));
  SmallVector<Value> ones(from.getRank(), createIndex(rewriter, loc, 1));
  SmallVector<Value> sizes;
  for (int64_t dimension : llvm::seq(from.getRank()))
    sizes.push_back(
        rewriter.createOrFold<memref::DimOp>(loc, copy.getSource(), dimension));
  scf::buildLoopNest(
      rewriter, loc, zeros, sizes, ones,
      [&](OpBuilder &body, Location, ValueRange at) {
        Value element = memref::LoadOp::create(body, loc, copy.getSource(), at);
        memref::StoreOp::create(body, loc, element, copy.getTarget(), at);
      });
  rewriter.eraseOp(copy);
  return success();
}

/// Upstream passes the pointer to `free` as it is, which takes a generic one.
static LogicalResult castBeforeFreeing(memref::DeallocOp op,
                                       PatternRewriter &rewriter) {
  auto type = dyn_cast<MemRefType>(op.getMemref().getType());
  if (!type || !type.getMemorySpace())
    return failure();
  MemRefType generic = MemRefType::Builder(type).setMemorySpace({});
  Value buffer = memref::MemorySpaceCastOp::create(rewriter, op.getLoc(),
                                                   generic, op.getMemref());
  rewriter.replaceOpWithNewOp<memref::DeallocOp>(op, buffer);
  return success();
}

/// The back end has no code for such an intrinsic, unless it may approximate.
/// As a `math` op it becomes a call of libdevice.
template <typename Intrinsic, typename MathOp>
static LogicalResult raiseToMath(Intrinsic op, PatternRewriter &rewriter) {
  if (LLVM::bitEnumContainsAll(op.getFastmathFlags(),
                               LLVM::FastmathFlags::afn) &&
      llvm::is_one_of<Intrinsic, LLVM::SinOp, LLVM::CosOp>::value)
    return failure();
  rewriter.replaceOpWithNewOp<MathOp>(op, op->getResultTypes(),
                                      op->getOperands());
  return success();
}

static LogicalResult expandSubgroupSize(gpu::SubgroupSizeOp op,
                                        PatternRewriter &rewriter) {
  rewriter.replaceOpWithNewOp<arith::ConstantIndexOp>(op, lowering::warpSize);
  return success();
}

static LogicalResult expandNumSubgroups(gpu::NumSubgroupsOp op,
                                        PatternRewriter &rewriter) {
  Location loc = op.getLoc();
  Value threads = gpu::BlockDimOp::create(rewriter, loc, gpu::Dimension::x);
  for (gpu::Dimension dimension : {gpu::Dimension::y, gpu::Dimension::z})
    threads = arith::MulIOp::create(
        rewriter, loc, threads,
        gpu::BlockDimOp::create(rewriter, loc, dimension));
  rewriter.replaceOpWithNewOp<arith::CeilDivUIOp>(
      op, threads, createIndex(rewriter, loc, lowering::warpSize));
  return success();
}

static gpu::ShuffleOp shuffleLike(gpu::ShuffleOp op, Value value,
                                  PatternRewriter &rewriter) {
  return gpu::ShuffleOp::create(rewriter, op.getLoc(), value, op.getOffset(),
                                op.getWidth(), op.getMode());
}

/// A shuffle moves 32 bits, so a narrower scalar is padded.
static LogicalResult widenShuffle(gpu::ShuffleOp op,
                                  PatternRewriter &rewriter) {
  Type type = op.getValue().getType();
  if (!type.isIntOrFloat() || type.getIntOrFloatBitWidth() >= 32)
    return failure();
  Location loc = op.getLoc();
  Type bits = rewriter.getIntegerType(type.getIntOrFloatBitWidth());
  Value value =
      rewriter.createOrFold<arith::BitcastOp>(loc, bits, op.getValue());
  gpu::ShuffleOp wide = shuffleLike(
      op, arith::ExtUIOp::create(rewriter, loc, rewriter.getI32Type(), value),
      rewriter);
  value = arith::TruncIOp::create(rewriter, loc, bits, wide.getShuffleResult());
  rewriter.replaceOp(op,
                     {rewriter.createOrFold<arith::BitcastOp>(loc, type, value),
                      wide.getValid()});
  return success();
}

static LogicalResult splitShuffle(gpu::ShuffleOp op,
                                  PatternRewriter &rewriter) {
  auto type = dyn_cast<VectorType>(op.getValue().getType());
  if (!type || type.isScalable())
    return failure();
  SmallVector<Type> types(type.getNumElements(), type.getElementType());
  SmallVector<Value> elements(
      vector::ToElementsOp::create(rewriter, op.getLoc(), types, op.getValue())
          .getElements());
  Value isValid;
  for (Value &element : elements) {
    gpu::ShuffleOp part = shuffleLike(op, element, rewriter);
    element = part.getShuffleResult();
    isValid = part.getValid();
  }
  Value whole =
      vector::FromElementsOp::create(rewriter, op.getLoc(), type, elements);
  rewriter.replaceOp(op, {whole, isValid});
  return success();
}

void lowering::populateMissingScalarPatterns(RewritePatternSet &patterns) {
  patterns.add(expandSubgroupSize)
      .add(expandNumSubgroups)
      .add(widenShuffle)
      .add(splitShuffle);
  patterns.add(expandStridedCopy).add(castBeforeFreeing);
  patterns.add(raiseToMath<LLVM::CosOp, math::CosOp>);
  patterns.add(raiseToMath<LLVM::ExpOp, math::ExpOp>);
  patterns.add(raiseToMath<LLVM::Log10Op, math::Log10Op>);
  patterns.add(raiseToMath<LLVM::Log2Op, math::Log2Op>);
  patterns.add(raiseToMath<LLVM::LogOp, math::LogOp>);
  patterns.add(raiseToMath<LLVM::PowOp, math::PowFOp>);
  patterns.add(raiseToMath<LLVM::SinOp, math::SinOp>);
  patterns.add(raiseToMath<LLVM::TanOp, math::TanOp>);
  patterns.add(raiseToMath<LLVM::TanhOp, math::TanhOp>);
}

/// Only transfers are unrolled into rows.
static LogicalResult expandLoadOfRows(vector::LoadOp load,
                                      PatternRewriter &rewriter) {
  VectorType type = load.getVectorType();
  if (type.getRank() < 2 ||
      isa<VectorType>(load.getMemRefType().getElementType()))
    return failure();
  rewriter.replaceOpWithNewOp<vector::TransferReadOp>(
      load, type, load.getBase(), load.getIndices(), /*padding=*/std::nullopt,
      ArrayRef<bool>(SmallVector<bool>(type.getRank(), true)));
  return success();
}

static LogicalResult expandStoreOfRows(vector::StoreOp store,
                                       PatternRewriter &rewriter) {
  VectorType type = store.getVectorType();
  if (type.getRank() < 2 ||
      isa<VectorType>(store.getMemRefType().getElementType()))
    return failure();
  rewriter.replaceOpWithNewOp<vector::TransferWriteOp>(
      store, store.getValueToStore(), store.getBase(), store.getIndices(),
      ArrayRef<bool>(SmallVector<bool>(type.getRank(), true)));
  return success();
}

/// A contraction multiplies in the type of its sum, but upstream's patterns
/// expect factors that have that type already. Upstream leaves open how
/// integers are extended, so those stay.
static LogicalResult extendFactors(vector::ContractionOp op,
                                   PatternRewriter &rewriter) {
  auto sum = dyn_cast<FloatType>(getElementTypeOrSelf(op.getAccType()));
  OpBuilder::InsertionGuard guard(rewriter);
  if (op.isMasked())
    rewriter.setInsertionPoint(op.getMaskingOp());
  for (OpOperand *factor : {&op.getLhsMutable(), &op.getRhsMutable()}) {
    auto type = cast<VectorType>(factor->get().getType());
    auto element = dyn_cast<FloatType>(type.getElementType());
    if (!sum || !element || element.getWidth() >= sum.getWidth())
      continue;
    Value wide = arith::ExtFOp::create(rewriter, op.getLoc(), type.clone(sum),
                                       factor->get());
    rewriter.modifyOpInPlace(op, [&] { factor->set(wide); });
    return success();
  }
  return failure();
}

void lowering::populateMissingVectorPatterns(RewritePatternSet &patterns) {
  patterns.add(expandLoadOfRows).add(expandStoreOfRows).add(extendFactors);
}
