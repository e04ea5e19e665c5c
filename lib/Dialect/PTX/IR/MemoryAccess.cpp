//===- MemoryAccess.cpp - Ordinary loads and stores -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/MemoryAccess.h"

#include "Simplify/Optimization.h"
#include "ptx/Dialect/PTX/IR/DeclaredEffects.h"
#include "ptx/Dialect/PTX/IR/InstructionParts.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::DataType;
using ISA::Primitive;
using ISA::Term;

Primitive ptx::getPrimitive(Operation *op) {
  auto instruction = dyn_cast_or_null<InstructionOpInterface>(op);
  const ISA::Binding *binding =
      instruction ? instruction.findBinding() : nullptr;
  return binding ? binding->variant->getForm().primitive : Primitive::None;
}

bool ptx::isBasePlusOffset(AddressOp address) {
  return address->getNumOperands() == 1 &&
         !isa<BaseMemRefType>(address.getBase().getType());
}

bool AccessLane::isExact() const {
  if (!value)
    return false;
  auto vector = dyn_cast<VectorType>(value.getType());
  if (vector && vector.getElementType().isIntOrFloat())
    return vector.getNumElements() * vector.getElementTypeBitWidth() ==
           int64_t(size) * 8;
  return getBitWidth(value.getType()) == 8 * size;
}

/// Gives a lane the value or literal of its term, if the bits are only moved.
static void readTerm(Operation *op, const Term &term, bool mayBeWider,
                     AccessLane &lane) {
  if (!isPlain(term))
    return;
  bool isResult = term.kind == Term::Kind::Result;
  if (!isResult && term.kind != Term::Kind::Input) {
    if (lane.size <= 8)
      lane.literal = getExactLiteral(term, lane.type);
    return;
  }
  lane.isLoaded = isResult;
  lane.value =
      isResult ? op->getResult(term.index) : op->getOperand(term.index);
  Type type = lane.value.getType();
  // A store converts a wider float, and does not cut it.
  bool isExtended = mayBeWider && ISA::isIntegerOrBits(lane.type) &&
                    isa<IntegerType>(type) && getBitWidth(type) <= 64;
  // Up to 8 bytes may be copied by one `mov`, which cannot take a fragment.
  if (isa<RegisterType, VariableType>(type) ||
      (lane.size <= 8 && isa<VectorType>(type) && !isValueType(type)) ||
      !(lane.isExact() || isExtended) ||
      (isResult && isAsynchronousRegister(lane.value)))
    lane.value = nullptr;
}

/// `data` holds the terms of the operand that is loaded or stored.
static SmallVector<AccessLane, 4> getLanes(Operation *op, ArrayRef<Term> data,
                                           const ISA::Operand &operand,
                                           int64_t offset) {
  AccessLane shape;
  shape.offset = offset;
  shape.type = operand.types.front();
  shape.size = ISA::getBitWidth(shape.type) / 8;
  data = data.drop_front(data.front().isGroup());
  // One register or value may stand for a whole vector.
  bool isWhole = data.size() != operand.lengths.front();
  if (isWhole) {
    assert(data.size() == 1 && "expected a term for each element, or one");
    shape.size *= operand.lengths.front();
    shape.type = shape.size <= 8
                     ? ISA::findDataType(ISA::TypeKind::Bits, 8 * shape.size)
                     : DataType::None;
  }
  SmallVector<AccessLane, 4> lanes;
  for (const Term &term : data) {
    if (term.kind != Term::Kind::Sink)
      readTerm(op, term, !isWhole, lanes.emplace_back(shape));
    shape.offset += shape.size;
  }
  return lanes;
}

std::optional<PlainAccess> PlainAccess::of(Operation *op) {
  Primitive primitive = getPrimitive(op);
  if (!isLoadOrStore(primitive))
    return std::nullopt;
  PlainAccess access;
  access.op = cast<InstructionOpInterface>(op);
  access.isStore = primitive == Primitive::Store;
  const ISA::Binding &binding = access.op.getBinding();
  ArrayRef<Term> terms = access.op.getSyntaxAttr().getTerms();
  unsigned addressAt = 0, dataAt = terms.front().getSpan();
  if (!access.isStore)
    std::swap(addressAt, dataAt);
  if (binding.variant->hasEffect(ISA::Effects::Volatile) ||
      hasDeclaredEffects(op) || hasUsedBytesPragma(op) ||
      terms[addressAt].kind != Term::Kind::Input || !isPlain(terms[addressAt]))
    return std::nullopt;

  access.address = &op->getOpOperand(terms[addressAt].index);
  access.space = binding.operands[addressAt]->space;
  access.base = access.address->get();
  int64_t offset = 0;
  if (auto address = access.base.getDefiningOp<AddressOp>();
      address && isBasePlusOffset(address)) {
    access.base = address.getBase();
    offset = static_cast<int64_t>(address.getOffset().value_or(0));
  }
  if (!llvm::isInt<32>(offset))
    return std::nullopt;
  access.lanes = getLanes(op, terms.slice(dataAt, terms[dataAt].getSpan()),
                          *binding.operands[dataAt], offset);
  return access;
}

PlainAccess PlainAccess::get(Operation *op) {
  std::optional<PlainAccess> access = of(op);
  assert(access && "expected an ordinary load or store");
  return std::move(*access);
}

/// Whether the source's value is the lane's as it stands.
static bool isSameValue(const AccessLane &source, const AccessLane &lane) {
  return source.value && source.value.getType() == lane.value.getType() &&
         source.size == lane.size && lane.isExact();
}

bool ptx::canSupply(const AccessLane &source, const AccessLane &lane,
                    PlainAccess &load) {
  if (!source.isKnown() || !lane.value || source.size < lane.size)
    return false;
  return source.size <= 8 || (isSameValue(source, lane) && !load.op.getGuard());
}

Value ptx::createLoadedBits(OpBuilder &builder, Location loc,
                            const AccessLane &source, DataType loaded,
                            Type type) {
  assert(source.isKnown() && source.size <= 8 && "expected a known scalar");
  unsigned from = ISA::getBitWidth(loaded), to = getBitWidth(type);
  Value value = source.value;
  if (source.literal)
    value = ConstantOp::create(
        builder, loc,
        builder.getIntegerAttr(
            builder.getIntegerType(8 * source.size),
            APInt(64, *source.literal).trunc(8 * source.size)));
  unsigned width = getBitWidth(value.getType());
  if (width == from && from == to)
    return createBitcast(builder, loc, value, type);

  StringRef sign = ISA::getKind(loaded) == ISA::TypeKind::Signed ? ".s" : ".u";
  value =
      InstructionParts(builder.getContext(),
                       ("cvt" + sign + Twine(to) + sign + Twine(from)).str())
          .addResult(builder.getIntegerType(to))
          .add(
              createBitcast(builder, loc, value, builder.getIntegerType(width)))
          .create(builder, loc)
          ->getResult(0);
  return createBitcast(builder, loc, value, type);
}

Value ptx::createGuardedCopy(OpBuilder &builder, InstructionOpInterface guarded,
                             Value value, Value old) {
  InstructionParts copy(builder.getContext(),
                        getCopySpelling(getBitWidth(value.getType())));
  copy.addResult(value.getType()).add(value);
  copy.guard = guarded.getSyntaxAttr().getGuard();
  copy.predicate = guarded.getGuard();
  copy.oldValues = {old};
  return copy.create(builder, guarded.getLoc())->getResult(0);
}

/// Whether an earlier load has extended the same bytes in the same way.
static bool isSameLoad(const AccessLane &source, const AccessLane &lane) {
  return source.isLoaded && source.type == lane.type &&
         source.size == lane.size &&
         source.value.getType() == lane.value.getType();
}

Value ptx::createSuppliedValue(OpBuilder &builder, const AccessLane &source,
                               const AccessLane &lane, PlainAccess &load) {
  assert(canSupply(source, lane, load) && "expected a fitting source");
  Value value = isSameValue(source, lane) || isSameLoad(source, lane)
                    ? source.value
                    : createLoadedBits(builder, load.op.getLoc(), source,
                                       lane.type, lane.value.getType());
  OperandRange oldValues = load.op.getOldValues();
  if (oldValues.empty())
    return value;
  return createGuardedCopy(
      builder, load.op, value,
      oldValues[cast<OpResult>(lane.value).getResultNumber()]);
}
