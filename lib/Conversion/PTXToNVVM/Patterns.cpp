//===- Patterns.cpp - Lowering ops in value form --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Bits.h"
#include "HostCode.h"
#include "InlineAsm.h"
#include "Instructions.h"
#include "MemRefs.h"
#include "Refusals.h"
#include "Vectors.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "ptx/Conversion/PTXToNVVM/PTXToNVVM.h"
#include "ptx/Dialect/PTX/IR/CompositeOps.h"
#include "ptx/Dialect/PTX/IR/Fragments.h"
#include "ptx/Dialect/PTX/IR/InstructionParts.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Dialect/PTX/Transforms/Transforms.h"
#include "ptx/Support/LLVMVersion.h"

using namespace mlir;
using namespace mlir::ptx;

namespace {
/// The one pattern for all instructions: the table says how to write each.
struct InstructionLowering
    : OpInterfaceConversionPattern<InstructionOpInterface> {
  /// The pattern converts its operands itself, since the base of an address
  /// takes its place.
  InstructionLowering(const TypeConverter &converter, MLIRContext *context)
      : OpInterfaceConversionPattern(context), converter(converter) {}

  LogicalResult
  matchAndRewrite(InstructionOpInterface op, ArrayRef<Value>,
                  ConversionPatternRewriter &rewriter) const override;

  /// Casts each value back to its old type, which the driver does only for a
  /// pattern whose operands it converts.
  void replace(Operation *op, ArrayRef<Value> values,
               ConversionPatternRewriter &rewriter) const {
    SmallVector<Value> results(values);
    for (auto [value, old] : llvm::zip(results, op->getResults()))
      if (value && value.getType() != old.getType())
        value = converter.materializeSourceConversion(rewriter, op->getLoc(),
                                                      old.getType(), value);
    rewriter.replaceOp(op, results);
  }

  const TypeConverter &converter;
};

struct CompositeLowering : OpTraitConversionPattern<Composite> {
  using OpTraitConversionPattern::OpTraitConversionPattern;
  LogicalResult
  matchAndRewrite(Operation *op, ArrayRef<Value> operands,
                  ConversionPatternRewriter &rewriter) const override {
    // An op that writes no address in brackets needs its bits.
    for (OpOperand &use : op->getOpOperands()) {
      Type type = use.get().getType();
      if (!isa<AddressType>(type) || isUsedInBrackets(use))
        continue;
      Value bits = createLLVMBitcast(
          rewriter, op->getLoc(), operands[use.getOperandNumber()],
          rewriter.getIntegerType(getBitWidth(type)));
      rewriter.modifyOpInPlace(op, [&] { use.set(bits); });
    }
    SmallVector<Value> results = expandCompositeOp(rewriter, op);
    // The driver replaces uses only later. Until then, a copy gives each carry
    // flag a use, so that the lowering of its chain keeps it.
    for (auto [result, old] : llvm::zip(results, op->getResults()))
      if (result.getType().isInteger(1) && !old.use_empty())
        result = InstructionParts(getContext(), getCopySpelling(1))
                     .addResult(result.getType())
                     .add(result)
                     .create(rewriter, op->getLoc())
                     ->getResult(0);
    rewriter.replaceOp(op, results);
    return success();
  }
};

struct SregLowering : ConvertOpToLLVMPattern<SregOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;
  LogicalResult
  matchAndRewrite(SregOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override;
};

struct ConstantLowering : ConvertOpToLLVMPattern<ConstantOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;
  LogicalResult
  matchAndRewrite(ConstantOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Location loc = op.getLoc();
    Type type = getTypeConverter()->convertType(op.getType());
    if (std::optional<APInt> bits = getConstantBits(op.getValue())) {
      rewriter.replaceOp(
          op, createLLVMConstant(rewriter, loc, type,
                                 bits->sextOrTrunc(getBitWidth(type))));
      return success();
    }
    APInt bits = *getVectorBits(op.getValue());
    SmallVector<Value> parts(countDefaultRegisters(op.getType()));
    Type partType = getLLVMPartType(type, parts.size());
    unsigned width = getBitWidth(partType);
    for (auto [index, part] : llvm::enumerate(parts))
      part = createLLVMConstant(rewriter, loc, partType,
                                bits.extractBits(width, index * width));
    rewriter.replaceOp(op, joinLLVMVector(rewriter, loc, type, parts));
    return success();
  }
};

struct UndefLowering : ConvertOpToLLVMPattern<UndefOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;
  LogicalResult
  matchAndRewrite(UndefOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Type type = getTypeConverter()->convertType(op.getType());
    // LLVM's `undef` may differ between its uses, and a frozen one becomes a
    // constant that costs an instruction. An empty statement is one register
    // that nothing writes.
    InlineAsmBuilder assembly(rewriter, op.getLoc());
    assembly.addResult(type, /*exactWidth=*/false,
                       countDefaultRegisters(op.getType()));
    rewriter.replaceOp(op, assembly.create("", AsmEffects()));
    return success();
  }
};

/// A symbol becomes part of the text of each instruction that uses it.
struct SymbolLowering : OpConversionPattern<SymbolOp> {
  using OpConversionPattern::OpConversionPattern;
  LogicalResult
  matchAndRewrite(SymbolOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    rewriter.eraseOp(op);
    return success();
  }
};

/// An address becomes part of the text too, unless it is passed on as a value.
struct AddressLowering : ConvertOpToLLVMPattern<AddressOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;
  LogicalResult
  matchAndRewrite(AddressOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    if (op.getMemRef())
      return rewriter.notifyMatchFailure(op, "it needs a pointer first");
    if (std::string why = explainNoLowering(op); !why.empty())
      return refuse(op) << why;
    // Without rollback, the op is gone before its users are lowered.
    if (compat::allowsRollback(rewriter) &&
        llvm::all_of(op->getUses(), isUsedInBrackets)) {
      rewriter.eraseOp(op);
      return success();
    }
    Type type = getTypeConverter()->convertType(op.getType());
    if (!type)
      return rewriter.notifyMatchFailure(op, "its type has none in LLVM");
    Value bits = createAddressBits(
        rewriter, op, rewriter.getIntegerType(getBitWidth(op.getType())));
    rewriter.replaceOp(op,
                       createLLVMBitcast(rewriter, op.getLoc(), bits, type));
    return success();
  }
};
} // namespace

/// Replaces device code that the host never runs.
static LogicalResult lowerToTrap(Operation *op, const TypeConverter &converter,
                                 ConversionPatternRewriter &rewriter) {
  SmallVector<Type> types;
  if (failed(converter.convertTypes(op->getResultTypes(), types)))
    return rewriter.notifyMatchFailure(op, "a type has none in LLVM");
  LLVM::Trap::create(rewriter, op->getLoc());
  rewriter.replaceOp(op, llvm::map_to_vector(types, [&](Type type) -> Value {
                       return LLVM::PoisonOp::create(rewriter, op->getLoc(),
                                                     type);
                     }));
  return success();
}

LogicalResult InstructionLowering::matchAndRewrite(
    InstructionOpInterface op, ArrayRef<Value>,
    ConversionPatternRewriter &rewriter) const {
  if (std::string why = explainNoLowering(op); !why.empty())
    return refuse(op) << why;
  if (isInHostCode(op))
    return lowerToTrap(op, converter, rewriter);
  auto convertType = [&](Type type) { return converter.convertType(type); };
  for (Value operand : op->getOperands()) {
    auto address = operand.getDefiningOp<AddressOp>();
    if (isa<AddressType>(operand.getType()) &&
        (!address || address.getMemRef()) && !convertType(operand.getType()))
      return rewriter.notifyMatchFailure(op, "an address has no type in LLVM");
  }
  auto convertValue = [&](Value value) {
    Type type = convertType(value.getType());
    Value current = rewriter.getRemappedValue(value);
    return current.getType() == type
               ? current
               : converter.materializeTargetConversion(rewriter, value.getLoc(),
                                                       type, current);
  };
  CarryChain chain = findCarryChain(op);
  auto getIndexWidth = [&] {
    return getBitWidth(convertType(rewriter.getIndexType()));
  };
  for (Operation *member : chain) {
    if (failed(checkIndexWidth(member, getIndexWidth)))
      return failure();
    for (Type type : llvm::concat<Type>(member->getOperandTypes(),
                                        member->getResultTypes()))
      if ((isValueType(type) || isFragmentType(type)) && !convertType(type))
        return rewriter.notifyMatchFailure(member, "a type has none in LLVM");
  }

  auto resolve = [&](Value argument) {
    Value current = rewriter.getRemappedValue(argument);
    return isa<BlockArgument>(current) ? current : argument;
  };
  SmallVector<Value> results;
  if (failed(lowerChain(rewriter, chain, {convertValue, convertType}, resolve,
                        results)))
    return failure();
  // The rewriter is not told of this hint, since it would then insist that the
  // function be legal. To keep the hint after a rollback does no harm.
  if (auto function = op->getParentOfType<FunctionOpInterface>();
      function && hasFragments(op))
    function->setDiscardableAttr(fragmentsAttrName, rewriter.getUnitAttr());
  ArrayRef<Value> rest = results;
  for (Operation *member : llvm::reverse(chain)) {
    unsigned count = member->getNumResults();
    replace(member, rest.take_back(count), rewriter);
    rest = rest.drop_back(count);
  }
  return success();
}

LogicalResult
SregLowering::matchAndRewrite(SregOp op, OpAdaptor,
                              ConversionPatternRewriter &rewriter) const {
  if (std::string why = explainNoLowering(op); !why.empty())
    return refuse(op) << why;
  if (isInHostCode(op))
    return lowerToTrap(op, *getTypeConverter(), rewriter);
  const ISA::SpecialRegister *special = op.getSpecialRegister();
  if (!special) {
    rewriter.replaceOpWithNewOp<LLVM::ConstantOp>(op, op.getType(),
                                                  ISA::warpSize);
    return success();
  }
  if (Value read = createNVVMRead(rewriter, op.getLoc(), *special,
                                  op.getName().split('.').second)) {
    rewriter.replaceOp(op, read);
    return success();
  }

  InlineAsmBuilder assembly(rewriter, op.getLoc());
  AsmEffects effects;
  effects.isVolatile = special->isVolatile;
  std::string text =
      ("mov." + ISA::getName(special->type) + " " +
       assembly.addResult(op.getType()) + ", %" + op.getBareName() + ";")
          .str();
  rewriter.replaceOp(op, assembly.create(text, effects));
  return success();
}

void ptx::populatePTXToNVVMConversionPatterns(
    const LLVMTypeConverter &converter, RewritePatternSet &patterns) {
  MLIRContext *context = patterns.getContext();
  patterns.add<InstructionLowering>(converter, context);
  patterns.add<AddressLowering, ConstantLowering, SregLowering, UndefLowering>(
      converter);
  patterns.add<CompositeLowering, SymbolLowering>(context);
  populateMemRefAddressPatterns(converter, patterns);
  populatePackingPatterns(converter, patterns);
}
