//===- CompositeOps.cpp - Ops of several instructions ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/CompositeOps.h"

#include "Verify/OpChecker.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::StateSpace;
using ISA::Term;
using UnresolvedOperands = ArrayRef<OpAsmParser::UnresolvedOperand>;

//===----------------------------------------------------------------------===//
// Syntax
//===----------------------------------------------------------------------===//

/// One type stands for all limbs.
static ParseResult parseLimbTypes(OpAsmParser &parser, UnresolvedOperands lhs,
                                  UnresolvedOperands rhs,
                                  SmallVectorImpl<Type> &lhsTypes,
                                  SmallVectorImpl<Type> &rhsTypes,
                                  SmallVectorImpl<Type> &resultTypes) {
  if (lhs.size() != rhs.size())
    return parser.emitError(parser.getNameLoc())
           << "the operands must have the same number of limbs; found "
           << lhs.size() << " and " << rhs.size();
  Type type;
  if (parser.parseType(type))
    return failure();
  for (SmallVectorImpl<Type> *types : {&lhsTypes, &rhsTypes, &resultTypes})
    types->assign(lhs.size(), type);
  return success();
}

static void printLimbTypes(OpAsmPrinter &printer, Operation *, OperandRange,
                           OperandRange, TypeRange lhsTypes, TypeRange,
                           TypeRange) {
  printer << lhsTypes.front();
}

static ParseResult parseProductTypes(OpAsmParser &parser,
                                     UnresolvedOperands lhs,
                                     UnresolvedOperands rhs,
                                     SmallVectorImpl<Type> &lhsTypes,
                                     SmallVectorImpl<Type> &rhsTypes,
                                     SmallVectorImpl<Type> &resultTypes) {
  if (parseLimbTypes(parser, lhs, rhs, lhsTypes, rhsTypes, resultTypes))
    return failure();
  resultTypes.append(rhsTypes);
  return success();
}

static constexpr auto printProductTypes = printLimbTypes;

static constexpr StringLiteral noLiveLane =
    "the mask must have at least one true lane";

/// One type stands for all live lanes.
static ParseResult parseLaneTypes(OpAsmParser &parser, DenseBoolArrayAttr mask,
                                  SmallVectorImpl<Type> &types) {
  Type type;
  if (parser.parseType(type))
    return failure();
  types.assign(llvm::count(mask.asArrayRef(), true), type);
  if (types.empty())
    return parser.emitError(parser.getNameLoc(), noLiveLane);
  return success();
}

static void printLaneTypes(OpAsmPrinter &printer, Operation *,
                           DenseBoolArrayAttr, TypeRange types) {
  printer << types.front();
}

#include "ptx/Dialect/PTX/IR/CompositeEnums.cpp.inc"

#define GET_OP_CLASSES
#include "ptx/Dialect/PTX/IR/CompositeOps.cpp.inc"

void PTXDialect::registerCompositeOps() {
  addOperations<
#define GET_OP_LIST
#include "ptx/Dialect/PTX/IR/CompositeOps.cpp.inc"
      >();
}

//===----------------------------------------------------------------------===//
// Memory accesses
//===----------------------------------------------------------------------===//

std::string ptx::getElementAccessSpelling(ISA::Opcode opcode, Type base,
                                          Type element) {
  std::string spelling = ISA::Instruction::get(opcode).mnemonic.str();
  StateSpace space = getValueInfo(base).space;
  if (space == StateSpace::SharedCluster)
    spelling += ".shared::cluster";
  else if (space != StateSpace::Generic)
    spelling += ("." + ISA::getName(space)).str();
  return spelling + (element.isSignlessInteger() ? ".u" : ".b") +
         std::to_string(getBitWidth(element));
}

InstructionParts MaskedLoadOp::getInstruction() {
  InstructionParts load(getContext(), ("ld." + getModifiers()).str());
  for (bool isLive : getMask())
    load.add(Term::get(isLive ? Term::Kind::Result : Term::Kind::Sink));
  load.group(Term::Kind::Vector, getMask().size()).add(getAddress());
  llvm::append_range(load.resultTypes, getResultTypes());
  ISA::numberTerms(load.terms);
  return load;
}

void MaskedLoadOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  effects.emplace_back(MemoryEffects::Read::get());
  InstructionParts load = getInstruction();
  if (llvm::any_of(load.modifiers.match(load.opcode).getVariants(),
                   [](const ISA::Variant &variant) {
                     return variant.hasEffect(ISA::Effects::Volatile);
                   }))
    effects.emplace_back(MemoryEffects::Write::get());
}

//===----------------------------------------------------------------------===//
// Checks
//===----------------------------------------------------------------------===//

static std::string describe(Type type) {
  std::string text;
  llvm::raw_string_ostream(text) << type;
  return text;
}

void OpChecker::requireInstruction(const ISA::Match &match,
                                   const ISA::OperandList &operands) {
  if (fault)
    return;
  fault = ISA::check(match, operands, platform);
  if (fault)
    fault->place = ISA::Fault::Place::Whole;
  else if (support)
    *support &= ISA::getSupport(match, operands, platform);
}

void OpChecker::requireInstruction(StringRef spelling, TypeRange results,
                                   TypeRange inputs) {
  InstructionParts parts(inputs.front().getContext(), spelling);
  parts.terms.assign(results.size(), Term::get(Term::Kind::Result));
  parts.terms.append(inputs.size(), Term::get(Term::Kind::Input));
  ISA::numberTerms(parts.terms);
  auto getInfos = [](TypeRange types) {
    return llvm::map_to_vector(types,
                               [](Type type) { return getValueInfo(type); });
  };
  requireInstruction(parts.modifiers.match(parts.opcode),
                     {parts.terms, getInfos(inputs), getInfos(results)});
}

/// `spelling` is the newest instruction of the expansion, up to the width of
/// its type, and takes `numSources` limbs.
void OpChecker::checkLimbs(TypeRange lhs, TypeRange rhs, TypeRange results,
                           size_t numResults, StringRef spelling,
                           unsigned numSources) {
  if (!require(!lhs.empty(), "expected at least one limb") ||
      !require(lhs.size() == rhs.size(),
               "the operands must have the same number of limbs; found " +
                   Twine(lhs.size()) + " and " + Twine(rhs.size())))
    return;
  require(results.size() == numResults, "the result has " + Twine(numResults) +
                                            " limbs; found " +
                                            Twine(results.size()));
  Type limb = lhs.front();
  if (!limb.isSignlessInteger(32) && !limb.isSignlessInteger(64))
    require(false, "a limb is an i32 or i64; found " + describe(limb));
  for (TypeRange types : {lhs, rhs, results})
    require(static_cast<size_t>(llvm::count(types, limb)) == types.size(),
            "all limbs must have the same type");
  if (!fault)
    requireInstruction((spelling + Twine(getBitWidth(limb))).str(), limb,
                       SmallVector<Type, 3>(numSources, limb));
}

void OpChecker::checkElementAccess(ISA::Opcode opcode, Type base, Type value,
                                   std::optional<Type> narrow) {
  ISA::ValueInfo info = getValueInfo(base);
  if (!info.isPointer && !base.isSignlessInteger(64))
    require(false, "the base must be an '!llvm.ptr' or an i64; found " +
                       describe(base));
  require(info.space != StateSpace::Tensor && info.space != StateSpace::Param,
          "an array cannot be in the " + ISA::getName(info.space) + " space");
  require(info.space != StateSpace::Const || opcode == ISA::Opcode::Ld,
          "the const space cannot be written");
  Type element = narrow.value_or(value);
  for (Type type : {value, element})
    if (!isValueType(type) || getBitWidth(type) < 8 || getBitWidth(type) > 64)
      require(false, "expected a type of 8, 16, 32 or 64 bits; found " +
                         describe(type));
  if (element != value &&
      !(element.isSignlessInteger() && value.isSignlessInteger() &&
        getBitWidth(element) < getBitWidth(value)))
    require(false, "'as' needs an integer that is narrower than the value; "
                   "found " +
                       describe(element) + " for " + describe(value));
  if (fault)
    return;
  Type address = AddressType::get(base.getContext(), info.space);
  std::string spelling = getElementAccessSpelling(opcode, base, element);
  if (opcode == ISA::Opcode::Ld)
    requireInstruction(spelling, value, address);
  else
    requireInstruction(spelling, {}, {address, value});
}

void OpChecker::checkOp(MaskedLoadOp op) {
  ArrayRef<bool> mask = op.getMask();
  size_t numLive = llvm::count(mask, true);
  if (!require(numLive > 0, noLiveLane) ||
      !require(op->getNumResults() == numLive,
               "expected one result for each of the " + Twine(numLive) +
                   " true lanes; found " + Twine(op->getNumResults())))
    return;
  Type lane = op->getResult(0).getType();
  unsigned width = isValueType(lane) ? getBitWidth(lane) : 0;
  require(llvm::all_equal(op.getResultTypes()),
          "all lanes must have the same type");
  if ((width != 32 && width != 64) || width * mask.size() != 256)
    require(false, "a masked load has 8 lanes of 32 bits or 4 of 64; found " +
                       Twine(mask.size()) + " of " + describe(lane));
  require(llvm::all_of(llvm::split(op.getModifiers(), '.'),
                       [](StringRef segment) {
                         return !segment.empty() &&
                                ISA::getModifierLength(segment) ==
                                    segment.size();
                       }),
          "expected the modifiers of a load, such as \"global.v8.f32\"");
  if (fault)
    return;
  InstructionParts load = op.getInstruction();
  const ISA::Match &match = load.modifiers.match(load.opcode);
  requireInstruction(
      match, {load.terms, getValueInfo(op.getAddress()),
              SmallVector<ISA::ValueInfo>(numLive, getValueInfo(lane))});
  // `ld` would also take wider destinations.
  if (!fault)
    require(
        ISA::getBitWidth(
            ISA::getDataType(match.getVariants().front().get("t"))) == width,
        "a masked load has 256 bits; '" + match.getSpelling() + "' has fewer");
}

void OpChecker::checkComposite(Operation *op) {
  llvm::TypeSwitch<Operation *>(op)
      .Case<AddWithCarryOp, SubWithBorrowOp>([&](auto chain) {
        checkLimbs(chain.getLhs().getTypes(), chain.getRhs().getTypes(),
                   chain.getLimbs().getTypes(), chain.getLhs().size(),
                   isa<AddWithCarryOp>(op) ? "addc.cc.u" : "subc.cc.u", 2);
      })
      .Case([&](MulWideOp product) {
        if (require(op->getNumOperands() == 4,
                    "each factor must have two limbs"))
          checkLimbs(product.getLhs().getTypes(), product.getRhs().getTypes(),
                     product.getLimbs().getTypes(), 4, "madc.hi.cc.u", 3);
      })
      .Case([&](MaskedLoadOp load) { checkOp(load); })
      .Case([&](ReinterpretPointerOp cast) {
        Type from = cast.getPointer().getType(), to = cast.getType();
        for (Type type : {from, to})
          if (!getValueInfo(type).isPointer)
            require(false, "expected an '!llvm.ptr' in an address space of "
                           "NVVM; found " +
                               describe(type));
        if (!fault)
          require(getBitWidth(from) == getBitWidth(to),
                  "the pointers must have the same width; found " +
                      Twine(getBitWidth(from)) + " and " +
                      Twine(getBitWidth(to)) + " bits");
      })
      .Case([&](WgmmaDescriptorOp matrix) {
        checkMatrixDescriptor(op, matrix.getLayout(),
                              ISA::DescriptorFamily::Wgmma);
      })
      .Case([&](Tcgen05DescriptorOp matrix) {
        checkMatrixDescriptor(op, matrix.getLayout(),
                              ISA::DescriptorFamily::Tcgen05);
      })
      .Case([&](Tcgen05InstructionDescriptorOp product) { checkOp(product); })
      .Case([&](LoadElementOp load) {
        checkElementAccess(ISA::Opcode::Ld, load.getBase().getType(),
                           load.getType(), load.getElementType());
      })
      .Case<StoreElementOp, StoreAtGlobalIndexOp>([&](auto store) {
        checkElementAccess(ISA::Opcode::St, store.getBase().getType(),
                           store.getValue().getType(), store.getElementType());
      });
}
