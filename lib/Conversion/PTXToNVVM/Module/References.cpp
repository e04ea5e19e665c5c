//===- References.cpp - Lowering the uses of variables --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Module.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::lowering;
using ISA::StateSpace;
using ISA::Term;
using Kind = Term::Kind;

static VariableType getVariableType(Value variable) {
  return cast<VariableType>(variable.getType());
}

std::optional<Frame::Reference> Frame::getReference(InstructionOpInterface op,
                                                    unsigned at) {
  ArrayRef<Term> terms = op.getSyntaxAttr().getTerms().drop_front(at);
  Reference reference;
  if (terms[0].kind == Kind::Element) {
    reference.variable = op->getOperand(terms[1].index);
    reference.offset = static_cast<int64_t>(
        terms[2].value * getVariableType(reference.variable).getElementSize());
    if (terms[2].kind == Kind::Input)
      reference.index = op->getOperand(terms[2].index);
  } else if (terms[0].kind == Kind::Input) {
    reference.variable = op->getOperand(terms[0].index);
    reference.offset = terms[0].value;
    if (auto address = reference.variable.getDefiningOp<AddressOp>()) {
      reference.variable = address.getBase();
      reference.offset = static_cast<int64_t>(address.getOffset().value_or(0));
    }
  }
  if (!reference.variable || !isa<VariableType>(reference.variable.getType()))
    return std::nullopt;
  return reference;
}

Value Frame::getScaledIndex(OpBuilder &builder, Location loc,
                            const Reference &reference) {
  Value stride = LLVM::ConstantOp::create(
      builder, loc, builder.getI64Type(),
      getVariableType(reference.variable).getElementSize());
  return LLVM::MulOp::create(
      builder, loc,
      resize(builder, loc, reference.index, 64, /*isSigned=*/true), stride);
}

/// The 64 bits of the address in `space`, without the offset.
Value Frame::getAddress(OpBuilder &builder, Location loc,
                        const Reference &reference, StateSpace space) {
  MLIRContext *context = builder.getContext();
  Value address;
  if (reference.variable.getDefiningOp<SymbolOp>()) {
    StringRef own =
        ISA::getName(getVariableType(reference.variable).getSpace());
    address = InstructionParts(context, space == StateSpace::Generic
                                            ? ("cvta." + own + ".u64").str()
                                            : "mov.u64")
                  .addResult(builder.getI64Type())
                  .add(reference.variable)
                  .create(builder, loc)
                  ->getResult(0);
  } else {
    address = getMemory(reference.variable);
    if (space != StateSpace::Generic)
      address = LLVM::AddrSpaceCastOp::create(
          builder, loc, getPointerType(context, StateSpace::Local), address);
    address =
        LLVM::PtrToIntOp::create(builder, loc, builder.getI64Type(), address);
  }
  if (reference.index)
    address = LLVM::AddOp::create(builder, loc, address,
                                  getScaledIndex(builder, loc, reference));
  return address;
}

/// A pointer into the variable's memory, and its alignment.
std::pair<Value, unsigned> Frame::getPointer(OpBuilder &builder, Location loc,
                                             const Reference &reference) {
  VariableType type = getVariableType(reference.variable);
  uint64_t alignment =
      llvm::MinAlign(type.getEffectiveAlignment(), reference.offset);
  Value offset = LLVM::ConstantOp::create(builder, loc, builder.getI64Type(),
                                          reference.offset);
  if (reference.index) {
    offset = LLVM::AddOp::create(builder, loc, offset,
                                 getScaledIndex(builder, loc, reference));
    alignment = llvm::MinAlign(alignment, type.getElementSize());
  }
  Value base = getMemory(reference.variable);
  return {LLVM::GEPOp::create(builder, loc, base.getType(), builder.getI8Type(),
                              base, ValueRange{offset}),
          alignment};
}

Value Frame::load(OpBuilder &builder, Location loc, const Reference &reference,
                  unsigned bitWidth) {
  Value argument = arguments.lookup(reference.variable);
  if (argument && !addressed.contains(reference.variable) &&
      isValueType(argument.getType()) && !reference.index &&
      reference.offset == 0 && bitWidth <= getBitWidth(argument.getType()))
    return resize(builder, loc, argument, bitWidth);
  auto [pointer, alignment] = getPointer(builder, loc, reference);
  return LLVM::LoadOp::create(builder, loc, builder.getIntegerType(bitWidth),
                              pointer, alignment);
}

/// Replaces a load or store of a `.param` variable.
void Frame::lowerAccess(InstructionOpInterface op, const ISA::Binding &binding,
                        Reference reference) {
  OpBuilder builder(op);
  Location loc = op.getLoc();
  SyntaxAttr syntax = op.getSyntaxAttr();
  auto guard = [&](Value changed, Value old) -> Value {
    if (syntax.getGuard() == Guard::IfFalse)
      std::swap(changed, old);
    return LLVM::SelectOp::create(builder, loc, op.getGuard(), changed, old);
  };
  bool isLoad = binding.variant->readsMemory();
  unsigned data = ISA::getOperandTerms(syntax.getTerms())[isLoad ? 0 : 1];
  ArrayRef<Term> elements =
      syntax.getTerms().slice(data, syntax.getTerms()[data].getSpan());
  ISA::DataType type = binding.operands[data]->types.front();
  unsigned width = ISA::getBitWidth(type);

  for (const Term &term : elements.drop_front(elements.front().isGroup())) {
    if (term.kind == Kind::Result) {
      Value result = op->getResult(term.index);
      Value value = resize(builder, loc, load(builder, loc, reference, width),
                           getBitWidth(result.getType()),
                           ISA::getKind(type) == ISA::TypeKind::Signed);
      value = createLLVMBitcast(builder, loc, value, result.getType());
      result.replaceAllUsesWith(
          op.getOldValues().empty()
              ? value
              : guard(value, op.getOldValues()[term.index]));
    } else if (term.kind != Kind::Sink) {
      Value value = evaluateTerm(builder, op, term, type);
      if (syntax.isGuarded())
        value = guard(value, load(builder, loc, reference, width));
      auto [pointer, alignment] = getPointer(builder, loc, reference);
      LLVM::StoreOp::create(builder, loc, value, pointer, alignment);
    }
    reference.offset += width / 8;
  }
  op.erase();
}

LogicalResult Frame::lowerOperands(InstructionOpInterface op) {
  ArrayRef<Term> terms = op.getSyntaxAttr().getTerms();
  SmallVector<std::pair<unsigned, Reference>, 1> references;
  for (unsigned at = 0; at < terms.size();
       at += terms[at].kind == Kind::Element ? terms[at].getSpan() : 1)
    if (std::optional<Reference> reference = getReference(op, at))
      references.emplace_back(at, *reference);
  if (references.empty())
    return success();
  const ISA::Binding *binding = op.findBinding();
  if (!binding)
    return refuse(op) << "it is not valid with 64-bit addresses";

  OpBuilder builder(op);
  Location loc = op.getLoc();
  InstructionParts parts(op);
  bool hasChanged = false;
  for (auto [at, reference] : llvm::reverse(references)) {
    const ISA::Operand &operand = *binding->operands[at];
    bool isAddress = operand.spec->shape == ISA::OperandSpec::Shape::Address;
    bool isSymbol = reference.variable.getDefiningOp<SymbolOp>();
    StateSpace space = getVariableType(reference.variable).getSpace();
    if (isAddress && space == StateSpace::Param) {
      bool isPlain = op.getOpcode() == ISA::Opcode::Ld ||
                     op.getOpcode() == ISA::Opcode::St;
      if (!isPlain && !isSymbol)
        return refuse(op)
               << "only 'ld' and 'st' can access the parameters of functions";
      if (isPlain && (!isSymbol || (arguments.contains(reference.variable) &&
                                    reference.offset == 0 && !reference.index &&
                                    op->getNumResults() == 1 &&
                                    terms.front().kind == Kind::Result))) {
        lowerAccess(op, *binding, reference);
        return success();
      }
    }
    if (isSymbol && terms[at].kind != Kind::Element)
      continue;

    Value input = reference.variable;
    if (!isSymbol || reference.index) {
      space = isAddress ? operand.space : space;
      input = getAddress(builder, loc, reference, space);
    }
    Term term;
    if (isAddress) {
      input = AddressOp::create(
          builder, loc, AddressType::get(op.getContext(), space), input,
          reference.offset ? builder.getI64IntegerAttr(reference.offset)
                           : nullptr);
    } else if (input == reference.variable) {
      term.hasOffset = true;
      term.value = reference.offset;
    } else {
      input = LLVM::AddOp::create(builder, loc, input,
                                  LLVM::ConstantOp::create(builder, loc,
                                                           input.getType(),
                                                           reference.offset));
      input =
          resize(builder, loc, input, ISA::getBitWidth(operand.types.front()));
    }

    // The one term takes the place of all those of the reference.
    unsigned removed = terms[at].getSpan() - 1;
    unsigned first = terms[at + (removed > 0)].index;
    if (removed == 0)
      term.selector = terms[at].selector;
    parts.inputs[first] = input;
    if (reference.index)
      parts.inputs.erase(parts.inputs.begin() + first + 1);
    parts.terms[at] = term;
    parts.terms.erase(parts.terms.begin() + at + 1,
                      parts.terms.begin() + at + 1 + removed);
    for (unsigned outer : llvm::seq(at))
      if (outer + terms[outer].getSpan() > at)
        parts.terms[outer].value -= removed;
    hasChanged = true;
  }
  if (hasChanged) {
    op->replaceAllUsesWith(parts.create(builder, loc));
    op.erase();
  }
  return success();
}
