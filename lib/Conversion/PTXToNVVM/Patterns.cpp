//===- Patterns.cpp - From ptx ops to inline asm --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Patterns.h"

#include "InlineAsm.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "ptx/Conversion/PTXToNVVM/PTXToNVVM.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::Effects;
using ISA::Term;

std::string ptx::explainNoLowering(Operation *op) {
  auto instruction = dyn_cast<InstructionOpInterface>(op);
  if (isa<ptx::ModuleOp>(op))
    return "lowering takes ops in value form inside functions of other "
           "dialects, not whole PTX modules; export this one with '--emit=ptx'";
  if ((!instruction && !isa<AddressOp, SregOp>(op)) || isa<CallOp>(op) ||
      llvm::any_of(op->getOperandTypes(),
                   llvm::IsaPred<RegisterType, VariableType>))
    return "lowering takes only instructions in value form, 'ptx.address' and "
           "'ptx.sreg'";
  if (isa<AddressOp>(op) &&
      !llvm::all_of(op->getUsers(), llvm::IsaPred<InstructionOpInterface>))
    return "only 'ptx' instructions can use an address";
  if (!instruction)
    return "";

  for (Value operand : op->getOperands())
    if (isa<AddressType>(operand.getType()) &&
        !operand.getDefiningOp<AddressOp>())
      return "an address must come straight from 'ptx.address'; pass its base "
             "instead";
  FailureOr<ISA::Binding> binding = instruction.bind();
  if (failed(binding))
    return "it is not valid";
  if (binding->variant->hasEffect(Effects::ReadsCarry | Effects::WritesCarry))
    return "LLVM cannot see the carry flag, and could separate its writer from "
           "its reader";
  if (binding->variant->hasEffect(Effects::AsyncResult))
    return "its results arrive later, and LLVM could move their uses above the "
           "wait";
  return "";
}

namespace {
/// The one pattern for all instructions: the table says how to write each.
struct InstructionLowering
    : OpInterfaceConversionPattern<InstructionOpInterface> {
  /// The pattern converts its operands itself, since an address has no type in
  /// LLVM: its base takes its place.
  InstructionLowering(const TypeConverter &converter, MLIRContext *context)
      : OpInterfaceConversionPattern(context), converter(converter) {}

  const TypeConverter &converter;

  LogicalResult
  matchAndRewrite(InstructionOpInterface op, ArrayRef<Value>,
                  ConversionPatternRewriter &rewriter) const override;
};

struct SregLowering : ConvertOpToLLVMPattern<SregOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(SregOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override;
};

/// An address becomes part of the text of each instruction that uses it.
struct AddressLowering : ConvertOpToLLVMPattern<AddressOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(AddressOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    if (std::string why = explainNoLowering(op); !why.empty())
      return rewriter.notifyMatchFailure(op, why);
    rewriter.eraseOp(op);
    return success();
  }
};
} // namespace

/// Gives the value a type of LLVM; null if it has none.
static Value convert(Value value, const TypeConverter &converter,
                     ConversionPatternRewriter &rewriter) {
  Type type = converter.convertType(value.getType());
  Value current = rewriter.getRemappedValue(value);
  if (!type || !current || current.getType() == type)
    return type ? current : Value();
  return converter.materializeTargetConversion(rewriter, value.getLoc(), type,
                                               current);
}

static AsmEffects getAsmEffects(const ISA::Variant &variant,
                                ArrayRef<Term> terms) {
  AsmEffects effects;
  effects.readsMemory = variant.readsMemory();
  effects.writesMemory = variant.writesMemory();
  effects.isConvergent = variant.hasEffect(Effects::Convergent);
  effects.isVolatile =
      variant.hasEffect(Effects::Volatile | Effects::EndsThread) ||
      ISA::readsVolatileRegister(terms);
  return effects;
}

LogicalResult InstructionLowering::matchAndRewrite(
    InstructionOpInterface op, ArrayRef<Value>,
    ConversionPatternRewriter &rewriter) const {
  if (std::string why = explainNoLowering(op); !why.empty())
    return rewriter.notifyMatchFailure(op, why);
  FailureOr<ISA::Binding> binding = op.bind();
  SmallVector<Type> resultTypes;
  if (failed(binding) ||
      failed(converter.convertTypes(op->getResultTypes(), resultTypes)))
    return failure();
  SyntaxAttr syntax = op.getSyntaxAttr();
  ArrayRef<Term> terms = syntax.getTerms();
  auto needsExactWidth = [&](unsigned at) {
    return !binding->operands[at]->spec->has(ISA::Allows::WiderRegister);
  };

  SmallVector<Value> operands;
  for (Value operand : op->getOperands()) {
    if (auto address = operand.getDefiningOp<AddressOp>())
      operand = address.getBase();
    operands.push_back(operand ? convert(operand, converter, rewriter)
                               : Value());
    if (operand && !operands.back())
      return failure();
  }

  InlineAsmBuilder assembly(rewriter, op.getLoc());
  SmallVector<std::string> names(terms.size());
  for (auto [at, term] : llvm::enumerate(terms))
    if (term.kind == Term::Kind::Result)
      names[at] =
          assembly.addResult(resultTypes[term.index], needsExactWidth(at));

  size_t bracketsEnd = 0;
  for (auto [at, term] : llvm::enumerate(terms)) {
    if (term.kind == Term::Kind::Brackets)
      bracketsEnd = at + term.getSpan();
    if (term.kind != Term::Kind::Input)
      continue;
    std::string &name = names[at];
    auto address = op->getOperand(term.index).getDefiningOp<AddressOp>();
    if (!address || address.getBase())
      name = assembly.addInput(operands[term.index], needsExactWidth(at));
    if (IntegerAttr offset = address ? address.getOffsetAttr() : nullptr)
      name += (name.empty() ? "" : "+") + std::to_string(offset.getInt());
    if (at >= bracketsEnd && (address || binding->operands[at]->spec->shape ==
                                             ISA::OperandSpec::Shape::Address))
      name = "[" + name + "]";
  }

  std::string text;
  llvm::raw_string_ostream os(text);
  if (syntax.isGuarded()) {
    ArrayRef<Value> rest = ArrayRef(operands).drop_front(syntax.getGuardIndex());
    os << (syntax.getGuard() == Guard::IfFalse ? "@!" : "@")
       << assembly.addInput(rest.front()) << ' ';
    for (auto [result, oldValue] : llvm::enumerate(rest.drop_front()))
      assembly.tie(result, oldValue);
  }
  os << op.getMatch().getSpelling() << (terms.empty() ? "" : " ");
  ISA::printTerms(os, terms, [&](unsigned at) { os << names[at]; });
  os << ';';
  rewriter.replaceOp(
      op, assembly.create(text, getAsmEffects(*binding->variant, terms)));
  return success();
}

LogicalResult
SregLowering::matchAndRewrite(SregOp op, OpAdaptor,
                              ConversionPatternRewriter &rewriter) const {
  const ISA::SpecialRegister *special = op.getSpecialRegister();
  if (!special) {
    rewriter.replaceOpWithNewOp<LLVM::ConstantOp>(op, op.getType(),
                                                  ISA::warpSize);
    return success();
  }

  // LLVM knows the ranges of the registers that NVVM has ops for.
  std::string name = ("nvvm.read.ptx.sreg." + op.getBareName()).str();
  llvm::replace(name, '_', '.');
  if (auto nvvm = RegisteredOperationName::lookup(name, getContext());
      nvvm && !special->isVolatile && op.getType().isInteger(32)) {
    rewriter.replaceOp(op, rewriter.create(op.getLoc(), nvvm->getIdentifier(),
                                           {}, op.getType()));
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
  patterns.add<InstructionLowering>(converter, patterns.getContext());
  patterns.add<SregLowering, AddressLowering>(converter);
}
