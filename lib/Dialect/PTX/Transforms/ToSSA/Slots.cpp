//===- Slots.cpp - The scalars that registers hold ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Slots.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::to_ssa;
using ISA::Effects;
using ISA::Term;

Slots::Slots(FunctionOpInterface function)
    : types({IntegerType::get(function.getContext(), 1)}) {
  for (BlockArgument argument : function.getArguments()) {
    add(argument, 1);
    if (function.getArgAttr(argument.getArgNumber(),
                            PTXDialect::ResultAttrHelper::getNameStr()))
      llvm::append_range(returned, get(argument));
  }
  for (auto declaration : function.getFunctionBody().getOps<RegOp>())
    if (declaration->getNumResults() > 0)
      add(declaration->getResult(0), declaration->getNumResults());
}

void Slots::add(Value first, unsigned count) {
  auto type = dyn_cast<RegisterType>(first.getType());
  if (!type)
    return;
  firstSlots[first] = types.size();
  types.insert(types.end(), size_t(count) * type.getLanes(),
               getValueType(first.getContext(), type.getDataType()));
}

/// The register that a value is, or has as its base if it is an address.
static TypedValue<RegisterType> getRegister(Value value) {
  if (isa<AddressType>(value.getType()))
    if (auto address = value.getDefiningOp<AddressOp>())
      value = address.getBase();
  return dyn_cast_or_null<TypedValue<RegisterType>>(value);
}

Slot Slots::getFirst(Value value) const {
  TypedValue<RegisterType> reg = getRegister(value);
  if (!reg)
    return none;
  auto member = dyn_cast<OpResult>(Value(reg));
  return member ? firstSlots.lookup(member.getOwner()->getResult(0)) +
                      member.getResultNumber() * reg.getType().getLanes()
                : firstSlots.lookup(reg);
}

SlotRange Slots::get(Value value, ISA::Modifier selector) const {
  TypedValue<RegisterType> reg = getRegister(value);
  if (!reg)
    return llvm::seq<Slot>(0);
  unsigned lanes = reg.getType().getLanes();
  Slot first = getFirst(reg);
  if (lanes == 1 || selector == ISA::Modifier::None)
    return llvm::seq(first, first + lanes);
  first += ISA::getVectorLane(selector).value_or(0);
  return llvm::seq(first, first + 1);
}

bool to_ssa::hasHiddenCarry(InstructionOpInterface op,
                            const ISA::Variant &variant) {
  return op->getNumResults() == 0 &&
         variant.hasEffect(Effects::ReadsCarry | Effects::WritesCarry);
}

Accesses Slots::getAccesses(InstructionOpInterface op,
                            const ISA::Binding &binding) const {
  Accesses accesses;
  SyntaxAttr syntax = op.getSyntaxAttr();
  auto note = [&](auto range, bool isRead, bool isWritten) {
    if (isRead || (isWritten && syntax.isGuarded()))
      llvm::append_range(accesses.reads, range);
    if (isWritten)
      llvm::append_range(accesses.writes, range);
  };
  for (auto [term, operand] : llvm::zip(syntax.getTerms(), binding.operands))
    if (term.kind == Term::Kind::Input)
      note(get(op->getOperand(term.index), term.selector),
           operand->spec->registerAccess != ISA::Access::Write,
           operand->isWritten());
  if (syntax.isGuarded())
    note(get(op.getGuard()), true, false);
  if (hasHiddenCarry(op, *binding.variant))
    note(ArrayRef(carry), binding.variant->hasEffect(Effects::ReadsCarry),
         binding.variant->hasEffect(Effects::WritesCarry));
  if (isa<RetOp>(*op))
    note(getReturned(), true, false);
  return accesses;
}

void Slots::relaxTypes(InstructionOpInterface op, const ISA::Binding &binding) {
  for (auto [term, operand] :
       llvm::zip(op.getSyntaxAttr().getTerms(), binding.operands)) {
    if (term.kind != Term::Kind::Input ||
        operand->spec->shape == ISA::OperandSpec::Shape::List)
      continue;
    for (Slot slot : get(op->getOperand(term.index), term.selector)) {
      if (isa<IntegerType>(types[slot]))
        continue;
      ISA::ValueInfo info = getValueInfo(types[slot]);
      bool mayBeWider = operand->spec->has(ISA::Allows::WiderRegister);
      if (llvm::none_of(operand->types, [&](ISA::DataType type) {
            return ISA::fitsType(info, type, mayBeWider);
          }))
        types[slot] =
            IntegerType::get(op.getContext(), ISA::getBitWidth(info.type));
    }
  }
}
