//===- InstructionParts.cpp - An instruction, taken apart -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/InstructionParts.h"

#include "../Verify/OpChecker.h"
#include "ptx/Dialect/PTX/IR/Fragments.h"
#include "ptx/ISA/Fragments.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::DataType;
using ISA::Term;
using Kind = Term::Kind;

InstructionParts::InstructionParts(MLIRContext *context, StringRef spelling)
    : name(getOpName(*ISA::Instruction::resolve(spelling)), context),
      opcode(ISA::Instruction::resolve(spelling)->opcode),
      modifiers(ModifiersAttr::get(
          context, ISA::Instruction::get(opcode).getChain(spelling))) {}

InstructionParts::InstructionParts(InstructionOpInterface op)
    : name(op->getName()), opcode(op.getOpcode()),
      modifiers(op.getModifiersAttr()), terms(op.getSyntaxAttr().getTerms()),
      inputs(op->getOperands().take_front(op.getSyntaxAttr().getNumInputs())),
      implicit(op.getImplicitOperands()), guard(op.getSyntaxAttr().getGuard()),
      predicate(op.getGuard()), oldValues(op.getOldValues()),
      resultTypes(op->getResultTypes()),
      attributes(op->getDiscardableAttrDictionary()) {
  if (op->hasSuccessors())
    for (auto [block, passed] :
         llvm::zip(op->getSuccessors(), getAllSuccessorOperands(op)))
      successors.emplace_back(block, passed);
  if (auto call = dyn_cast<CallOp>(*op); call && call.getCallee())
    attributes.set(call.getCalleeAttrName(), call.getCalleeAttr());
  if (auto branch = dyn_cast<BrxIdxOp>(*op); branch && branch.getTable())
    attributes.set(branch.getTableAttrName(), branch.getTableAttr());
}

InstructionParts &InstructionParts::add(Term term) {
  terms.push_back(term);
  return *this;
}

InstructionParts &InstructionParts::add(Value input) {
  inputs.push_back(input);
  return add(Term::get(Kind::Input));
}

InstructionParts &InstructionParts::addInteger(int64_t value) {
  return add(Term::get(Kind::Integer, value));
}

InstructionParts &InstructionParts::addResult(Type type) {
  resultTypes.push_back(type);
  return add(Term::get(Kind::Result));
}

InstructionParts &InstructionParts::group(Kind kind, unsigned count) {
  terms.insert(terms.end() - count, Term::get(kind, count));
  return *this;
}

InstructionOpInterface InstructionParts::create(OpBuilder &builder,
                                                Location loc) const {
  SmallVector<Value, 8> operands(inputs.begin(), inputs.end());
  operands.append(implicit);
  if (guard != Guard::None) {
    operands.push_back(predicate);
    operands.append(oldValues);
  }
  SmallVector<Block *, 2> blocks;
  SmallVector<int32_t, 2> sizes;
  for (const auto &[block, passed] : successors) {
    blocks.push_back(block);
    sizes.push_back(passed.size());
    operands.append(passed);
  }
  auto numbered = terms;
  ISA::numberTerms(numbered);

  MLIRContext *context = builder.getContext();
  auto op = cast<InstructionOpInterface>(Operation::create(
      loc, name, resultTypes, operands, attributes.getDictionary(context),
      /*properties=*/nullptr, blocks, /*numRegions=*/0));
  op.setModifiersAttr(modifiers);
  op.setSyntaxAttr(SyntaxAttr::get(context, numbered, guard, implicit.size()));
  if (DenseI32ArrayAttr attribute = makeSuccessorSizes(context, sizes))
    op->setAttr(successorSizesName, attribute);
  builder.insert(op);
  return op;
}

//===----------------------------------------------------------------------===//
// Constants
//===----------------------------------------------------------------------===//

/// The literal that means to `operand` what a register with these bits does.
static std::optional<Term> getLiteral(APInt bits, const Term &term,
                                      const ISA::Operand &operand) {
  using Shape = ISA::OperandSpec::Shape;
  if ((operand.spec->shape != Shape::Scalar &&
       operand.spec->shape != Shape::Vector) ||
      operand.isWritten() || operand.types.empty() ||
      term.selector != ISA::Modifier::None ||
      term.prefix == Term::Prefix::Minus)
    return std::nullopt;
  if (term.prefix == Term::Prefix::Not)
    bits.flipAllBits();

  // If the operand allows several types, a literal is read as the first.
  DataType type = operand.types.front();
  unsigned width = ISA::getBitWidth(type);
  if (width > 64 || width == 0 || width > bits.getBitWidth() ||
      (width < bits.getBitWidth() && operand.types.size() > 1))
    return std::nullopt;
  bits = bits.trunc(width);
  if (type == DataType::F32 || type == DataType::F64)
    return term.hasOffset ? std::nullopt
                          : std::optional(Term::get(width == 32 ? Kind::Single
                                                                : Kind::Double,
                                                    bits.getZExtValue()));
  if (!ISA::fitsType(Kind::Integer, type))
    return std::nullopt;
  if (term.hasOffset)
    bits += term.value;
  bool isSigned = ISA::getKind(type) != ISA::TypeKind::Unsigned && width > 1;
  return Term::get(Kind::Integer,
                   isSigned ? bits.getSExtValue() : bits.getZExtValue());
}

bool InstructionParts::absorbConstants(const ISA::Platform &platform) {
  if (llvm::none_of(inputs, [](Value input) {
        return getConstantBits(input).has_value();
      }))
    return false;

  auto inputInfos = llvm::map_to_vector(
      inputs, [](Value input) { return getValueInfo(input); });
  auto resultInfos = llvm::map_to_vector(
      resultTypes, [](Type type) { return getValueInfo(type); });
  const ISA::Match &match = modifiers.match(opcode);
  ISA::numberTerms(terms);
  ISA::Binding binding, changed;
  if (ISA::check(match, {terms, inputInfos, resultInfos}, platform, &binding))
    return false;

  // The inputs keep their numbers until the end.
  SmallVector<Value> remaining;
  size_t addressEnd = 0;
  for (auto [at, term] : llvm::enumerate(terms)) {
    if (term.kind == Kind::Brackets || term.kind == Kind::Element)
      addressEnd = std::max<size_t>(addressEnd, at + term.getSpan());
    if (term.kind != Kind::Input)
      continue;
    const ISA::Operand &operand = *binding.operands[at];
    // ptxas allocates the fragments of matrices as groups of registers.
    bool isFragment = operand.spec->shape == ISA::OperandSpec::Shape::Vector &&
                      binding.variant->hasEffect(ISA::Effects::Convergent);
    // One literal cannot stand for several registers.
    isFragment |= ISA::countFragmentRegisters({terms, inputInfos, resultInfos},
                                              binding.operands, at) > 0;
    std::optional<APInt> bits = getConstantBits(inputs[term.index]);
    std::optional<Term> literal = bits && !isFragment && at >= addressEnd
                                      ? getLiteral(*bits, term, operand)
                                      : std::nullopt;
    Term input = term;
    if (literal) {
      term = *literal;
      if (!ISA::check(match, {terms, inputInfos, resultInfos}, platform,
                      &changed) &&
          changed.variant == binding.variant)
        continue;
      term = input;
    }
    remaining.push_back(inputs[input.index]);
  }
  bool hasChanged = remaining.size() < inputs.size();
  inputs = std::move(remaining);
  ISA::numberTerms(terms);
  return hasChanged;
}

//===----------------------------------------------------------------------===//
// Copies
//===----------------------------------------------------------------------===//

StringRef ptx::getCopySpelling(unsigned bitWidth) {
  switch (bitWidth) {
  case 1:
    return "mov.pred";
  case 8:
    return "cvt.u8.u8";
  case 16:
    return "mov.b16";
  case 32:
    return "mov.b32";
  case 64:
    return "mov.b64";
  default:
    return "mov.b128";
  }
}

Value ptx::createMove(OpBuilder &builder, Location loc, Value value,
                      Type type) {
  return InstructionParts(builder.getContext(),
                          getCopySpelling(getBitWidth(type)))
      .addResult(type)
      .add(value)
      .create(builder, loc)
      ->getResult(0);
}

Value ptx::createBitcast(OpBuilder &builder, Location loc, Value value,
                         Type type) {
  return value.getType() == type ? value
                                 : createMove(builder, loc, value, type);
}

Value ptx::getCopySource(InstructionOpInterface op) {
  ArrayRef<Term> terms = op.getSyntaxAttr().getTerms();
  if (op.getOpcode() != ISA::Opcode::Mov || terms.size() != 2 ||
      terms[1].kind != Kind::Input || llvm::any_of(terms, [](const Term &term) {
        return term.hasOffset || term.prefix != Term::Prefix::None ||
               term.selector != ISA::Modifier::None;
      }))
    return {};
  Value source = op->getOperand(terms[1].index);
  ISA::ValueInfo info = getValueInfo(source);
  return info.isRegisterOrValue() && info.lanes == 1 && !hasFragments(op)
             ? source
             : Value();
}
