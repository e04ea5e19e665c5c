//===- Ranges.cpp - The ranges of integer results -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Optimization.h"

#include "mlir/Interfaces/InferIntRangeInterface.h"
#include "ptx/Dialect/PTX/IR/DeclaredEffects.h"
#include "ptx/Dialect/PTX/IR/LaunchBounds.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/InstrTypes.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::DataType;
using ISA::Primitive;
using ISA::Term;
using llvm::CmpInst;
using llvm::ConstantRange;

static ConstantRange getInclusive(const APInt &least, const APInt &greatest) {
  return ConstantRange::getNonEmpty(least, greatest + 1);
}

static ConstantRange convert(const ConstantIntRanges &range) {
  return getInclusive(range.umin(), range.umax())
      .intersectWith(getInclusive(range.smin(), range.smax()));
}

static ConstantIntRanges convert(const ConstantRange &range) {
  if (range.isEmptySet())
    return ConstantIntRanges::maxRange(range.getBitWidth());
  return {range.getUnsignedMin(), range.getUnsignedMax(), range.getSignedMin(),
          range.getSignedMax()};
}

static ConstantRange resize(const ConstantRange &range, unsigned width,
                            bool isSigned) {
  return isSigned ? range.sextOrTrunc(width) : range.zextOrTrunc(width);
}

static bool isSigned(DataType type) {
  return ISA::getKind(type) == ISA::TypeKind::Signed;
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

static ConstantRange multiply(const ISA::Variant &variant,
                              ArrayRef<ConstantRange> sources, bool isSigned,
                              unsigned resultWidth) {
  unsigned width = sources[0].getBitWidth();
  ConstantRange product =
      resize(sources[0], 2 * width, isSigned)
          .multiply(resize(sources[1], 2 * width, isSigned));
  if (variant.has("hi")) {
    APInt shift(2 * width, width);
    product = isSigned ? product.ashr(shift) : product.lshr(shift);
  }
  product = product.zextOrTrunc(resultWidth);
  if (sources.size() < 3)
    return product;
  return variant.has("sat") ? product.sadd_sat(sources[2])
                            : product.add(sources[2]);
}

/// PTX leaves open a division by zero, one that overflows, and the sign of a
/// remainder.
static ConstantRange divide(const ConstantRange &a, const ConstantRange &b,
                            bool isSigned, bool isRemainder) {
  unsigned width = a.getBitWidth();
  bool isNatural = !isSigned || (a.isAllNonNegative() && b.isAllNonNegative());
  if (b.contains(APInt::getZero(width)))
    return ConstantRange::getFull(width);
  if (isNatural)
    return isRemainder ? a.urem(b) : a.udiv(b);
  if (isRemainder || (a.contains(APInt::getSignedMinValue(width)) &&
                      b.contains(APInt::getAllOnes(width))))
    return ConstantRange::getFull(width);
  return a.sdiv(b);
}

/// PTX clamps the amount to the width, where LLVM's shifts give poison. They
/// are defined for that amount at twice the width.
static ConstantRange shift(const ConstantRange &a, const ConstantRange &amount,
                           bool isSigned, bool isLeft) {
  unsigned width = a.getBitWidth();
  ConstantRange clamped =
      amount.umin(APInt(amount.getBitWidth(), width)).zextOrTrunc(2 * width);
  ConstantRange wide = resize(a, 2 * width, isSigned);
  return (isLeft     ? wide.shl(clamped)
          : isSigned ? wide.ashr(clamped)
                     : wide.lshr(clamped))
      .truncate(width);
}

static ConstantRange extractField(const ConstantRange &a,
                                  const ConstantRange &length, bool isSigned) {
  unsigned width = a.getBitWidth();
  uint64_t bits = length.getUnsignedMax().getZExtValue();
  if (bits >= width)
    return ConstantRange::getFull(width);
  if (bits == 0)
    return APInt::getZero(width);
  return resize(ConstantRange::getFull(bits), width, isSigned);
}

static ConstantRange saturate(const ConstantRange &a, bool isSourceSigned,
                              DataType type) {
  // One more bit than any type has holds both kinds of integer as signed.
  constexpr unsigned wide = 65;
  unsigned width = ISA::getBitWidth(type);
  ConstantRange limits =
      resize(ConstantRange::getFull(width), wide, isSigned(type));
  return resize(a, wide, isSourceSigned)
      .smax(limits.getSignedMin())
      .smin(limits.getSignedMax())
      .truncate(width);
}

/// The range of `p`, or of `q` in `p|q`.
static ConstantRange compare(const ISA::Variant &variant,
                             ArrayRef<ConstantRange> sources, bool isSigned,
                             bool isComplement) {
  CmpInst::Predicate predicate =
      llvm::StringSwitch<CmpInst::Predicate>(ISA::getName(variant.get("cmp")))
          .Case("eq", CmpInst::ICMP_EQ)
          .Case("ne", CmpInst::ICMP_NE)
          .Case("lt", isSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT)
          .Case("lo", isSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT)
          .Case("le", isSigned ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE)
          .Case("ls", isSigned ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE)
          .Case("gt", isSigned ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT)
          .Case("hi", isSigned ? CmpInst::ICMP_SGT : CmpInst::ICMP_UGT)
          .Case("ge", isSigned ? CmpInst::ICMP_SGE : CmpInst::ICMP_UGE)
          .Case("hs", isSigned ? CmpInst::ICMP_SGE : CmpInst::ICMP_UGE);
  ConstantRange holds = ConstantRange::getFull(1);
  if (sources[0].icmp(predicate, sources[1]))
    holds = APInt(1, !isComplement);
  else if (sources[0].icmp(CmpInst::getInversePredicate(predicate), sources[1]))
    holds = APInt(1, isComplement);
  if (sources.size() < 3)
    return holds;
  return variant.has("and")  ? holds.binaryAnd(sources[2])
         : variant.has("or") ? holds.binaryOr(sources[2])
                             : holds.binaryXor(sources[2]);
}

static ConstantRange choose(const ConstantRange &condition,
                            const ConstantRange &a, const ConstantRange &b) {
  if (const APInt *known = condition.getSingleElement())
    return known->isOne() ? a : b;
  return a.unionWith(b);
}

/// The range of a destination of this type. `in` has those of the sources.
static ConstantRange compute(const ISA::Variant &variant,
                             ArrayRef<ConstantRange> in, bool isSigned,
                             DataType type, bool isSecondOfPair) {
  unsigned width = ISA::getBitWidth(type);
  ConstantRange zero(APInt::getZero(width));
  auto rectify = [&](const ConstantRange &range) {
    return variant.has("relu") ? range.smax(zero) : range;
  };
  bool saturates = variant.has("sat");
  switch (Primitive primitive = variant.getForm().primitive) {
  case Primitive::Copy:
    return in[0];
  case Primitive::Add:
    if (saturates)
      return isSigned ? in[0].sadd_sat(in[1]) : in[0].uadd_sat(in[1]);
    return in[0].add(in[1]);
  case Primitive::Subtract:
    return saturates ? in[0].ssub_sat(in[1]) : in[0].sub(in[1]);
  case Primitive::Multiply:
    return multiply(variant, in, isSigned, width);
  case Primitive::Divide:
  case Primitive::Remainder:
    return divide(in[0], in[1], isSigned, primitive == Primitive::Remainder);
  case Primitive::Absolute:
    return in[0].abs();
  case Primitive::Negate:
    return zero.sub(in[0]);
  case Primitive::Minimum:
    return rectify(isSigned ? in[0].smin(in[1]) : in[0].umin(in[1]));
  case Primitive::Maximum:
    return rectify(isSigned ? in[0].smax(in[1]) : in[0].umax(in[1]));
  case Primitive::And:
    return in[0].binaryAnd(in[1]);
  case Primitive::Or:
    return in[0].binaryOr(in[1]);
  case Primitive::Xor:
    return in[0].binaryXor(in[1]);
  case Primitive::Not:
    return in[0].binaryNot();
  case Primitive::ShiftLeft:
  case Primitive::ShiftRight:
    return shift(in[0], in[1], isSigned, primitive == Primitive::ShiftLeft);
  case Primitive::ExtractField:
    return extractField(in[0], in[2], isSigned);
  case Primitive::Compare:
    return compare(variant, in, isSigned, isSecondOfPair);
  case Primitive::Select:
    return choose(in[2], in[0], in[1]);
  case Primitive::Convert:
    return saturates ? saturate(in[0], isSigned, type)
                     : resize(in[0], width, isSigned);
  default:
    return ConstantRange::getFull(width);
  }
}

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

/// The range of a special register, read into this many bits.
static ConstantRange readRegister(Operation *reader,
                                  const ISA::SpecialRegister &special,
                                  ISA::Modifier selector, unsigned width) {
  std::optional<RegisterBounds> bounds = getBounds(reader, special, selector);
  if (!bounds)
    return ConstantRange::getFull(width);
  return getInclusive(APInt(64, bounds->least), APInt(64, bounds->greatest))
      .zextOrTrunc(width);
}

namespace {
class InstructionRanges {
public:
  InstructionRanges(InstructionOpInterface op,
                    ArrayRef<IntegerValueRange> operands,
                    const ISA::Binding &binding)
      : op(op), terms(op.getSyntaxAttr().getTerms()), operands(operands),
        binding(binding) {}

  /// The range of an integer result.
  ConstantRange getResult(OpResult result);

private:
  ConstantRange getOperand(unsigned index, unsigned width);
  ConstantRange getSource(const Term &term, DataType type);
  ConstantRange getDestination(unsigned at);

  InstructionOpInterface op;
  ArrayRef<Term> terms;
  ArrayRef<IntegerValueRange> operands;
  const ISA::Binding &binding;
};
} // namespace

/// The range of an operand's low bits.
ConstantRange InstructionRanges::getOperand(unsigned index, unsigned width) {
  auto type = dyn_cast<IntegerType>(op->getOperand(index).getType());
  if (!type || type.getWidth() < width)
    return ConstantRange::getFull(width);
  return convert(operands[index].getValue()).zextOrTrunc(width);
}

ConstantRange InstructionRanges::getSource(const Term &term, DataType type) {
  unsigned width = ISA::getBitWidth(type);
  ConstantRange range = ConstantRange::getFull(width);
  if (std::optional<uint64_t> literal = getExactLiteral(term, type))
    range = APInt(64, *literal).zextOrTrunc(width);
  else if (term.kind == Term::Kind::SpecialRegister)
    range = readRegister(op, term.getSpecialRegister(), term.selector, width);
  else if (term.kind == Term::Kind::Input)
    range = getOperand(term.index, width);
  if (term.hasOffset)
    range = range.add(APInt(64, term.value).sextOrTrunc(width));
  return term.prefix == Term::Prefix::Not ? range.binaryNot() : range;
}

/// The range of the term, at the width of its operand, if the guard holds.
ConstantRange InstructionRanges::getDestination(unsigned at) {
  const ISA::Variant &variant = *binding.variant;
  DataType type = binding.operands[at]->types.front();
  unsigned width = ISA::getBitWidth(type);
  if (std::optional<uint64_t> greatest = variant.getMaxResult())
    return getInclusive(APInt::getZero(width), APInt(width, *greatest));

  SmallVector<ConstantRange, 3> sources;
  bool hasSign = false;
  for (auto [term, operand] : llvm::zip(terms, binding.operands)) {
    if (operand->isWritten())
      continue;
    if (operand->spec->shape != ISA::OperandSpec::Shape::Scalar ||
        term.isGroup())
      return ConstantRange::getFull(width);
    if (sources.empty())
      hasSign = isSigned(operand->types.front());
    sources.push_back(getSource(term, operand->types.front()));
  }
  return compute(variant, sources, hasSign, type,
                 terms.front().kind == Term::Kind::Pair && at == 2);
}

ConstantRange InstructionRanges::getResult(OpResult result) {
  unsigned width = result.getType().getIntOrFloatBitWidth();
  unsigned number = result.getResultNumber();
  const Term *term = llvm::find_if(terms, [&](const Term &candidate) {
    return candidate.kind == Term::Kind::Result && candidate.index == number;
  });
  ConstantRange full = ConstantRange::getFull(width);
  // No constant may replace the register of an asynchronous instruction.
  if (term == terms.end() || !isPlain(*term) || isAsynchronousRegister(result))
    return full;
  unsigned at = term - terms.begin();
  DataType type = binding.operands[at]->types.front();
  if (!ISA::isIntegerOrBits(type) && type != DataType::Pred)
    return full;

  ConstantRange range = resize(getDestination(at), width, isSigned(type));
  SyntaxAttr syntax = op.getSyntaxAttr();
  if (!syntax.isGuarded())
    return range;
  unsigned guard = syntax.getGuardIndex();
  ConstantRange old =
      op.getOldValues().empty() ? full : getOperand(guard + 1 + number, width);
  return syntax.getGuard() == Guard::IfTrue
             ? choose(getOperand(guard, 1), range, old)
             : choose(getOperand(guard, 1), old, range);
}

static bool hasRanges(const ISA::Form &form) {
  return form.primitive != Primitive::None || form.maxResult;
}

static std::optional<ConstantRange>
inferRange(OpResult result, ArrayRef<IntegerValueRange> operands) {
  auto type = dyn_cast<IntegerType>(result.getType());
  if (!type)
    return std::nullopt;
  Operation *op = result.getOwner();
  if (isa<ConstantOp>(op))
    return getConstantBits(result);
  if (auto read = dyn_cast<SregOp>(op)) {
    if (read.isWarpSize())
      return APInt(type.getWidth(), ISA::warpSize);
    return readRegister(op, *read.getSpecialRegister(),
                        ISA::lookupModifier(read.getName().split('.').second),
                        type.getWidth());
  }
  auto instruction = cast<InstructionOpInterface>(op);
  const ISA::Binding *binding = instruction.findBinding();
  if (!binding || !hasRanges(binding->variant->getForm()))
    return std::nullopt;
  return InstructionRanges(instruction, operands, *binding).getResult(result);
}

namespace {
struct RangeModel : InferIntRangeInterface::FallbackModel<RangeModel> {
  void inferResultRanges(Operation *op, ArrayRef<ConstantIntRanges> operands,
                         SetIntRangeFn setRange) const {
    intrange::detail::defaultInferResultRangesFromOptional(
        cast<InferIntRangeInterface>(op), operands, setRange);
  }

  void inferResultRangesFromOptional(Operation *op,
                                     ArrayRef<IntegerValueRange> operands,
                                     SetIntLatticeFn setRange) const {
    // The analysis comes back when it knows more.
    for (auto [type, range] : llvm::zip(op->getOperandTypes(), operands))
      if (isa<IntegerType>(type) && range.isUninitialized())
        return;
    for (OpResult result : op->getResults()) {
      std::optional<ConstantRange> range =
          hasDeclaredEffects(op) ? std::nullopt : inferRange(result, operands);
      setRange(result, range ? IntegerValueRange(convert(*range))
                             : IntegerValueRange::getMaxRange(result));
    }
  }
};
} // namespace

void ptx::attachRangeModels(MLIRContext &context) {
  attachToInstructions<RangeModel>(context, hasRanges);
  for (StringRef name :
       {ConstantOp::getOperationName(), SregOp::getOperationName()})
    OperationName(name, &context).attachInterface<RangeModel>();
}
