//===- ConvertInstruction.cpp - One instruction in value form -------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "BodyConverter.h"
#include "ptx/Dialect/PTX/IR/Checks.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::to_ssa;
using ISA::Effects;
using ISA::Term;
using Kind = Term::Kind;

/// An address that stands just before its one user, as in imported code, is
/// changed in place.
Value BodyConverter::convertAddress(AddressOp address, Slot base) {
  if (!address->hasOneUse() ||
      std::next(address->getIterator()) != builder.getInsertionPoint())
    return AddressOp::create(builder, address.getLoc(), address.getType(),
                             read(base), address.getOffsetAttr());
  address->setOperand(0, read(base));
  return address;
}

PlainForm PlainForm::of(InstructionOpInterface op,
                        const ISA::Binding &binding) {
  auto isVector = [](Type type) {
    auto reg = dyn_cast<RegisterType>(type);
    return reg && reg.getLanes() > 1;
  };
  SyntaxAttr syntax = op.getSyntaxAttr();
  if (op->getNumResults() > 0 || isa<RetOp>(*op) ||
      binding.variant->hasEffect(Effects::ReadsCarry | Effects::WritesCarry |
                                 Effects::AwaitsResults |
                                 Effects::FencesRegisters) ||
      llvm::any_of(op->getOperandTypes(), isVector))
    return {};
  uint32_t written = 0;
  SmallVector<Term, 8> terms(syntax.getTerms());
  for (auto [term, operand] : llvm::zip(terms, binding.operands)) {
    if (term.isGroup() || operand->spec->registerAccess == ISA::Access::Update)
      return {};
    if (term.kind != Kind::Input || !operand->isWritten() ||
        !isa<RegisterType>(op->getOperand(term.index).getType()))
      continue;
    // If the guard fails, the old value stays.
    if (syntax.isGuarded())
      return {};
    written |= 1u << term.index;
    term.kind = Kind::Result;
  }
  if (!written)
    return {syntax};
  ISA::numberTerms(terms);
  return {SyntaxAttr::get(op.getContext(), terms, Guard::None), written};
}

void BodyConverter::convertPlain(const BoundInstruction &instruction) {
  InstructionOpInterface op = instruction.op;
  const PlainForm &form = instruction.plain;
  builder.setInsertionPoint(op);
  SmallVector<Value> inputs;
  SmallVector<Type> types;
  SmallVector<Slot> written;
  for (size_t index = 0; index < instruction.operandSlots.size(); ++index) {
    Slot slot = instruction.operandSlots[index];
    Value input = op->getOperand(index);
    if (slot == Slots::none) {
      inputs.push_back(input);
    } else if (form.writes(index)) {
      written.push_back(slot);
      types.push_back(slots.getType(slot));
    } else if (isa<AddressType>(input.getType())) {
      inputs.push_back(convertAddress(input.getDefiningOp<AddressOp>(), slot));
    } else {
      inputs.push_back(read(slot));
    }
  }
  if (written.empty())
    return op->setOperands(inputs);
  op.setSyntaxAttr(form.syntax);
  Operation *created = builder.insert(Operation::create(
      op.getLoc(), op->getName(), types, inputs, op->getRawDictionaryAttrs(),
      op->getPropertiesStorage(), /*successors=*/{}, /*numRegions=*/0));
  for (auto [slot, result] : llvm::zip(written, created->getResults()))
    write(slot, result);
  op.erase();
}

LogicalResult BodyConverter::convert(InstructionOpInterface op,
                                     const ISA::Binding &binding) {
  builder.setInsertionPoint(op);
  ArrayRef<Term> terms = op.getSyntaxAttr().getTerms();
  InstructionParts parts = withoutOperands(op);
  // The results of a value-form op stay in front of those that it gains.
  llvm::append_range(parts.resultTypes, op->getResultTypes());
  SmallVector<Slot, 4> written, updated;

  rewriteTerms(terms, parts, [&](unsigned at) {
    Term term = terms[at];
    Value input =
        term.kind == Kind::Input ? op->getOperand(term.index) : Value();
    SlotRange lanes =
        input ? slots.get(input, term.selector) : llvm::seq<Slot>(0);
    if (!lanes.empty() && isa<AddressType>(input.getType())) {
      input = convertAddress(input.getDefiningOp<AddressOp>(), *lanes.begin());
      lanes = llvm::seq<Slot>(0);
    }
    if (lanes.empty()) {
      if (input)
        parts.inputs.push_back(input);
      parts.add(term);
      return;
    }
    const ISA::OperandSpec &spec = *binding.operands[at]->spec;
    if (cast<RegisterType>(input.getType()).getLanes() > 1)
      term.selector = ISA::Modifier::None;
    if (spec.registerAccess == ISA::Access::Write)
      term.kind = Kind::Result;
    for (Slot slot : lanes) {
      parts.add(term);
      if (term.kind == Kind::Input)
        parts.inputs.push_back(read(slot));
      if (ISA::writes(spec.registerAccess))
        (term.kind == Kind::Result ? written : updated).push_back(slot);
    }
    if (lanes.size() > 1 && spec.shape != ISA::OperandSpec::Shape::List)
      parts.group(Kind::Vector, lanes.size());
  });

  if (parts.predicate) {
    for (Slot slot : slots.get(parts.predicate))
      parts.predicate = read(slot);
    if (llvm::any_of(written, [&](Slot slot) { return current[slot]; }))
      for (Slot slot : written)
        parts.oldValues.push_back(read(slot));
  }
  written.append(updated);

  if (hasHiddenCarry(op, *binding.variant)) {
    if (binding.variant->hasEffect(Effects::ReadsCarry) || parts.predicate)
      parts.implicit.push_back(read(Slots::carry));
    if (binding.variant->hasEffect(Effects::WritesCarry))
      written.push_back(Slots::carry);
  }
  for (Slot slot : passed.lookup(op)) {
    parts.implicit.push_back(read(slot));
    written.push_back(slot);
  }
  passed.erase(op);
  if (isa<RetOp>(*op))
    for (auto [slot, result] :
         llvm::zip(slots.getReturned(), signature.getResults()))
      parts.implicit.push_back(
          createBitcast(builder, op.getLoc(), read(slot), result.type));
  return finish(parts, op, binding, written);
}

LogicalResult BodyConverter::finish(InstructionParts &parts,
                                    InstructionOpInterface old,
                                    const ISA::Binding &binding,
                                    ArrayRef<Slot> written) {
  for (Slot slot : written)
    parts.resultTypes.push_back(slots.getType(slot));
  InstructionOpInterface created = parts.create(builder, old->getLoc());
  // Only around braces do registers and values follow different rules.
  auto isVector = [](const Term &term) { return term.kind == Kind::Vector; };
  if (llvm::any_of(parts.terms, isVector)) {
    const ISA::Binding *rebound = created.findBinding();
    if (!rebound) {
      created.erase();
      replaceLiteralElements(builder, old->getLoc(), parts);
      created = parts.create(builder, old->getLoc());
      rebound = created.findBinding();
    }
    if (!rebound)
      return old->emitError() << "this instruction has no value form: "
                              << created.check(getPlatform(old))->message;
    StringRef last = binding.operands.back()->spec->name;
    if (rebound->variant == binding.variant &&
        rebound->operands.back()->spec->name != last)
      return old->emitError() << "this instruction has no value form: only the "
                                 "type of a register tells '"
                              << last << "' from '"
                              << rebound->operands.back()->spec->name << "'";
  }
  for (auto [slot, result] :
       llvm::zip(written, created->getResults().take_back(written.size())))
    write(slot, result);
  old->replaceAllUsesWith(created->getResults().drop_back(written.size()));
  old->erase();
  return success();
}
