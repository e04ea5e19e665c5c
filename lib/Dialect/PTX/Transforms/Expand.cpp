//===- Expand.cpp - Composite ops into instructions -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/Transforms/Transforms.h"

#include "ptx/Dialect/PTX/IR/CompositeOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::ptx;

namespace {
/// Builds the instructions of one composite op, before it.
class Expander {
public:
  using Values = SmallVector<Value>;

  Expander(Operation *op, OpBuilder::Listener *listener)
      : builder(op, listener), loc(op->getLoc()) {}

  /// Each gives the values that replace the op's results.
  Values expand(AddWithCarryOp op);
  Values expand(SubWithBorrowOp op);
  Values expand(MulWideOp op);
  Values expand(MaskedLoadOp op) { return emit(op.getInstruction()); }
  Values expand(ReinterpretPointerOp op) {
    return {createBitcast(builder, loc, op.getPointer(), op.getType())};
  }
  Values expand(GlobalIndexOp op) { return {emitGlobalIndex(op.getAxis())}; }
  Values expand(LoadElementOp op);
  Values expand(StoreElementOp op) { return emitStore(op, op.getIndex()); }
  Values expand(StoreAtGlobalIndexOp op) {
    return emitStore(op, emitGlobalIndex(op.getAxis()));
  }
  Values expand(PredToIntOp op);
  Values expand(WgmmaDescriptorOp op) {
    return {emitDescriptor(op.getFixedBits(), op->getOperands())};
  }
  Values expand(Tcgen05DescriptorOp op) {
    return {emitDescriptor(op.getFixedBits(), op->getOperands())};
  }
  Values expand(Tcgen05InstructionDescriptorOp op) {
    return {emitConstant(APInt(32, op.getFields().encode()))};
  }

private:
  InstructionParts start(const Twine &spelling) {
    return {builder.getContext(), spelling.str()};
  }
  /// An instruction with one destination.
  InstructionParts start(const Twine &spelling, Type type) {
    return start(spelling).addResult(type);
  }
  Values emit(const InstructionParts &parts) {
    return Values(parts.create(builder, loc)->getResults());
  }
  Value emitValue(const InstructionParts &parts) { return emit(parts).front(); }

  Value emitNot(Value predicate) {
    return emitValue(start("not.pred", predicate.getType()).add(predicate));
  }
  Value emitStep(StringRef stem, Value a, Value b, Value c, bool writesFlag);
  Values emitChain(StringRef first, StringRef next, ValueRange lhs,
                   ValueRange rhs);
  Value emitGlobalIndex(Axis axis);
  Value emitElementAddress(Value base, Value index, Type element);
  template <typename StoreOp>
  Values emitStore(StoreOp op, Value index);
  Value emitConstant(const APInt &bits) {
    return ConstantOp::create(
        builder, loc,
        builder.getIntegerAttr(builder.getIntegerType(bits.getBitWidth()),
                               bits));
  }
  Value emitSharedAddress(Value address);
  Value emitDescriptor(uint64_t bits, ValueRange addresses);

  OpBuilder builder;
  Location loc;
  /// The carry flag that the next step reads; null if a chain is to start.
  Value flag;
};
} // namespace

//===----------------------------------------------------------------------===//
// Limbs
//===----------------------------------------------------------------------===//

/// An unsigned instruction on two or three limbs; `c` may be null.
Value Expander::emitStep(StringRef stem, Value a, Value b, Value c,
                         bool writesFlag) {
  InstructionParts parts = start(stem + (writesFlag ? ".cc.u" : ".u") +
                                     Twine(getBitWidth(a.getType())),
                                 a.getType());
  parts.add(a).add(b);
  if (c)
    parts.add(c);
  if (flag)
    parts.implicit.push_back(flag);
  if (writesFlag)
    parts.resultTypes.push_back(builder.getI1Type());
  Values results = emit(parts);
  flag = writesFlag ? results.back() : Value();
  return results.front();
}

Expander::Values Expander::emitChain(StringRef first, StringRef next,
                                     ValueRange lhs, ValueRange rhs) {
  Values limbs;
  for (auto [a, b] : llvm::zip(lhs, rhs))
    limbs.push_back(
        emitStep(flag ? next : first, a, b, {}, /*writesFlag=*/true));
  return limbs;
}

Expander::Values Expander::expand(AddWithCarryOp op) {
  flag = op.getCarryIn();
  Values results = emitChain("add", "addc", op.getLhs(), op.getRhs());
  results.push_back(flag);
  return results;
}

Expander::Values Expander::expand(SubWithBorrowOp op) {
  // The hardware's flag is 1 if nothing was borrowed.
  if (op.getBorrowIn())
    flag = emitNot(op.getBorrowIn());
  Values results = emitChain("sub", "subc", op.getLhs(), op.getRhs());
  results.push_back(op.getBorrowOut().use_empty() ? flag : emitNot(flag));
  return results;
}

Expander::Values Expander::expand(MulWideOp op) {
  Value a0 = op.getLhs()[0], a1 = op.getLhs()[1];
  Value b0 = op.getRhs()[0], b1 = op.getRhs()[1];
  Value zero =
      ConstantOp::create(builder, loc, builder.getZeroAttr(a0.getType()));
  constexpr bool carryOut = true, noCarryOut = false;
  Value r0 = emitStep("mul.lo", a0, b0, {}, noCarryOut);
  Value r1 = emitStep("mul.hi", a0, b0, {}, noCarryOut);
  // The high half of a product is at most 2^n - 2, so it has room for a carry.
  r1 = emitStep("mad.lo", a1, b0, r1, carryOut);
  Value r2 = emitStep("madc.hi", a1, b0, zero, noCarryOut);
  r1 = emitStep("mad.lo", a0, b1, r1, carryOut);
  r2 = emitStep("madc.hi", a0, b1, r2, carryOut);
  Value r3 = emitStep("addc", zero, zero, {}, noCarryOut);
  r2 = emitStep("mad.lo", a1, b1, r2, carryOut);
  r3 = emitStep("madc.hi", a1, b1, r3, noCarryOut);
  return {r0, r1, r2, r3};
}

//===----------------------------------------------------------------------===//
// Elements of arrays
//===----------------------------------------------------------------------===//

Value Expander::emitGlobalIndex(Axis axis) {
  auto read = [&](const Twine &name) -> Value {
    return SregOp::create(builder, loc, builder.getI32Type(),
                          builder.getStringAttr(name + stringifyAxis(axis)));
  };
  Value block = read("ctaid."), size = read("ntid."), thread = read("tid.");
  Type wide = builder.getI64Type();
  thread = emitValue(start("cvt.u64.u32", wide).add(thread));
  return emitValue(
      start("mad.wide.u32", wide).add(block).add(size).add(thread));
}

Value Expander::emitElementAddress(Value base, Value index, Type element) {
  auto type = builder.getType<AddressType>(getValueInfo(base.getType()).space);
  Type wide = builder.getI64Type();
  base = createBitcast(builder, loc, base, wide);
  Value sum = emitValue(start("mad.lo.s64", wide)
                            .add(index)
                            .addInteger(getBitWidth(element) / 8)
                            .add(base));
  return AddressOp::create(builder, loc, type, sum, IntegerAttr());
}

Expander::Values Expander::expand(LoadElementOp op) {
  Type element = op.getElementType().value_or(op.getType());
  return emit(
      start(getElementAccessSpelling(ISA::Opcode::Ld, op.getBase().getType(),
                                     element),
            op.getType())
          .add(emitElementAddress(op.getBase(), op.getIndex(), element)));
}

template <typename StoreOp>
Expander::Values Expander::emitStore(StoreOp op, Value index) {
  Type element = op.getElementType().value_or(op.getValue().getType());
  return emit(start(getElementAccessSpelling(ISA::Opcode::St,
                                             op.getBase().getType(), element))
                  .add(emitElementAddress(op.getBase(), index, element))
                  .add(op.getValue()));
}

Expander::Values Expander::expand(PredToIntOp op) {
  // `selp` has no 8-bit form.
  unsigned width = std::max(getBitWidth(op.getType()), 16U);
  Value result =
      emitValue(start("selp.u" + Twine(width), builder.getIntegerType(width))
                    .addInteger(1)
                    .addInteger(0)
                    .add(op.getPredicate()));
  if (result.getType() == op.getType())
    return {result};
  return emit(start("cvt.u8.u16", op.getType()).add(result));
}

//===----------------------------------------------------------------------===//
// Descriptors
//===----------------------------------------------------------------------===//

/// The low 32 bits of an address, pointer, variable or integer.
Value Expander::emitSharedAddress(Value address) {
  Type word = builder.getI32Type();
  if (auto source = address.getDefiningOp<AddressOp>())
    return createAddressBits(builder, source, word);
  if (isa<VariableType>(address.getType()))
    return emitValue(start("mov.u32", word).add(address));
  if (address.getType() == word)
    return address;
  return emitValue(start("cvt.u32.u64", word).add(address));
}

/// `addresses` are the start and, if there is one, the leading address. Both go
/// into the low word, so the high one stays a constant.
Value Expander::emitDescriptor(uint64_t bits, ValueRange addresses) {
  using Layout = ISA::MatrixLayout;
  Type word = builder.getI32Type();
  Values fields;
  for (auto [index, address] : llvm::enumerate(addresses)) {
    unsigned position = index * Layout::leadingPosition;
    if (std::optional<APInt> known = getConstantBits(address)) {
      bits |= Layout::encodeAddress(known->getZExtValue()) << position;
      continue;
    }
    Value field = emitValue(start("bfe.u32", word)
                                .add(emitSharedAddress(address))
                                .addInteger(Layout::firstKeptBit)
                                .addInteger(Layout::numKeptBits));
    if (position > 0)
      field = emitValue(start("shl.b32", word).add(field).addInteger(position));
    fields.push_back(field);
  }
  if (fields.empty())
    return emitConstant(APInt(64, bits));
  Value low = emitConstant(APInt(32, llvm::Lo_32(bits)));
  for (Value field : fields)
    low = emitValue(start("or.b32", word).add(field).add(low));
  return emitValue(start("mov.b64", builder.getI64Type())
                       .add(low)
                       .add(emitConstant(APInt(32, llvm::Hi_32(bits))))
                       .group(ISA::Term::Kind::Vector, 2));
}

//===----------------------------------------------------------------------===//
// Entry points
//===----------------------------------------------------------------------===//

bool ptx::canExpandCompositeOp(Operation *op) {
  return llvm::all_of(op->getOpOperands(), [](OpOperand &use) {
    auto address = use.get().getDefiningOp<AddressOp>();
    return !isa<AddressType>(use.get().getType()) || isUsedInBrackets(use) ||
           (address && !address.getMemRef());
  });
}

SmallVector<Value> ptx::expandCompositeOp(OpBuilder &builder, Operation *op) {
  assert(canExpandCompositeOp(op) && "expected addresses that have bits");
  return llvm::TypeSwitch<Operation *, SmallVector<Value>>(op)
      .Case<AddWithCarryOp, SubWithBorrowOp, MulWideOp, MaskedLoadOp,
            ReinterpretPointerOp, GlobalIndexOp, LoadElementOp, StoreElementOp,
            StoreAtGlobalIndexOp, PredToIntOp, WgmmaDescriptorOp,
            Tcgen05DescriptorOp, Tcgen05InstructionDescriptorOp>(
          [&](auto composite) {
            return Expander(op, builder.getListener()).expand(composite);
          });
}

LogicalResult ptx::expandCompositeOps(Operation *root) {
  OpBuilder builder(root->getContext());
  root->walk([&](Operation *op) {
    if (op == root || !op->hasTrait<Composite>() || !canExpandCompositeOp(op))
      return;
    op->replaceAllUsesWith(expandCompositeOp(builder, op));
    op->erase();
  });
  return success();
}
