//===- PatternSupport.cpp - What DRR and PDLL patterns call ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/PatternSupport.h"

#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/Matchers.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::Modifier;
using ISA::Term;

SyntaxAttr patterns::getPlainSyntax(MLIRContext *context, unsigned numSources) {
  SmallVector<Term> terms(numSources + 1, Term::get(Term::Kind::Input));
  terms.front().kind = Term::Kind::Result;
  ISA::numberTerms(terms);
  return SyntaxAttr::get(context, terms, Guard::None);
}

bool patterns::canAdd(InstructionOpInterface op, Modifier modifier) {
  InstructionEdit edit(op);
  if (!edit.add(modifier).check())
    return true;
  std::string spelling = edit.getSpelling();
  const ISA::Instruction *instruction = ISA::Instruction::resolve(spelling);
  if (!instruction)
    return false;

  // Try each form, with a literal for each source that the op lacks.
  SmallVector<InstructionOperand, 4> present = op.getSources();
  ISA::Match match(*instruction, instruction->getChain(spelling));
  return llvm::any_of(match.getVariants(), [&](const ISA::Variant &variant) {
    SmallVector<BuilderOperand> sources;
    ArrayRef<InstructionOperand> rest = present;
    for (const ISA::Operand &row : variant.getOperands()) {
      if (!rest.empty() && rest.front().getName() == row.spec->name)
        sources.emplace_back(rest.consume_front());
      else if (row.spec->condition && !row.isWritten())
        sources.emplace_back(0);
    }
    return rest.empty() && !InstructionEdit(edit).setSources(sources).check();
  });
}

//===----------------------------------------------------------------------===//
// The attributes that PDLL passes
//===----------------------------------------------------------------------===//

std::optional<Modifier> patterns::parseModifier(Operation *op, Attribute name) {
  auto text = dyn_cast<StringAttr>(name);
  Modifier modifier = text ? ISA::lookupModifier(text) : Modifier::None;
  if (modifier != Modifier::None)
    return modifier;
  op->emitError() << "a pattern names " << name << ", which is no modifier";
  return std::nullopt;
}

InstructionOperand patterns::getSource(Operation *op, Attribute position) {
  auto instruction = dyn_cast<InstructionOpInterface>(op);
  auto index = dyn_cast<IntegerAttr>(position);
  if (!instruction || !index)
    return {};
  return instruction.getSource(index.getValue().getLimitedValue(UINT_MAX));
}

bool patterns::isNumber(const InstructionOperand &source, Attribute number) {
  if (auto real = dyn_cast<FloatAttr>(number))
    return m_Float(real.getValueAsDouble()).match(source);
  auto integer = dyn_cast<IntegerAttr>(number);
  return integer && source.getInteger() &&
         source.getInteger() == integer.getValue().trySExtValue();
}

std::optional<InstructionEdit>
patterns::changeModifier(Operation *op, Attribute from, Attribute to) {
  auto instruction = dyn_cast<InstructionOpInterface>(op);
  std::optional<Modifier> removed =
      from ? parseModifier(op, from) : Modifier::None;
  std::optional<Modifier> added = to ? parseModifier(op, to) : Modifier::None;
  if (!instruction || !removed || !added)
    return std::nullopt;
  InstructionEdit edit(instruction);
  return from ? edit.replace(*removed, *added) : edit.add(*added);
}

std::optional<InstructionEdit>
patterns::respell(Operation *op, Attribute spelling, Attribute positions) {
  auto instruction = dyn_cast<InstructionOpInterface>(op);
  if (!instruction)
    return std::nullopt;
  auto text = dyn_cast<StringAttr>(spelling);
  auto kept = dyn_cast<ArrayAttr>(positions);
  if (!text || !kept) {
    op->emitError("a pattern must give a spelling and an array of positions");
    return std::nullopt;
  }
  SmallVector<BuilderOperand> sources;
  for (Attribute position : kept)
    sources.emplace_back(getSource(op, position));
  return InstructionEdit(instruction)
      .respell(expandSpelling(text, instruction))
      .setSources(sources);
}

//===----------------------------------------------------------------------===//
// Creating instructions
//===----------------------------------------------------------------------===//

Chain patterns::expandSpelling(StringRef spelling, InstructionOpInterface op) {
  if (!spelling.contains('*'))
    return spelling;
  auto [before, after] = spelling.split('*');
  return Chain(before.rtrim('.')) + op.getModifiersAttr() + after;
}

/// An op that no pattern for instructions matches, and that lacks its guard.
static Operation *createInvalid(OpBuilder &builder, Location loc,
                                TypeRange types) {
  MLIRContext *context = builder.getContext();
  OperationState state(loc, UnknownOp::getOperationName());
  ptx::detail::buildInstruction(
      state, types, ModifiersAttr::get(context, "invalid"),
      SyntaxAttr::get(context, {}, Guard::IfTrue), {});
  return builder.create(state);
}

Operation *patterns::create(OpBuilder &builder, Operation *op,
                            const std::optional<InstructionEdit> &edit) {
  if (edit) {
    if (InstructionOpInterface copy = edit->create(builder))
      return copy;
    emitFault(op, *edit->check());
  }
  return createInvalid(builder, op->getLoc(), op->getResultTypes());
}

Operation *patterns::create(OpBuilder &builder, Location loc,
                            StringRef spelling,
                            ArrayRef<BuilderOperand> sources) {
  PTXBuilder checked(loc, builder);
  if (InstructionOpInterface op = checked(spelling).create(sources).getOp())
    return op;
  return createInvalid(builder, loc, builder.getI32Type());
}
