//===- InstructionOperand.cpp - An operand as PTX writes it ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/IR/InstructionOperand.h"

#include "ptx/Dialect/PTX/IR/Matchers.h"

using namespace mlir;
using namespace mlir::ptx;

using ISA::DataType;
using ISA::Term;
using Kind = Term::Kind;
using Shape = ISA::OperandSpec::Shape;

static ArrayRef<Term> getTerms(InstructionOpInterface op) {
  return op.getSyntaxAttr().getTerms();
}

static bool isPlain(const Term &term) {
  return term.prefix == Term::Prefix::None && !term.hasOffset &&
         term.selector == ISA::Modifier::None;
}

/// The operands that start at these terms and that `keep` accepts.
static SmallVector<InstructionOperand, 4>
findOperands(InstructionOpInterface op, ArrayRef<unsigned> indices,
             function_ref<bool(const ISA::OperandSpec &)> keep) {
  SmallVector<InstructionOperand, 4> found;
  const ISA::Binding *binding = op.findBinding();
  if (!binding)
    return found;
  for (unsigned index : indices)
    if (const ISA::Operand *row = binding->operands[index]; keep(*row->spec))
      found.emplace_back(op, index, row);
  return found;
}

static InstructionOperand getOrNull(ArrayRef<InstructionOperand> operands,
                                    unsigned index) {
  return index < operands.size() ? operands[index] : InstructionOperand();
}

static SmallVector<unsigned> getAllTerms(InstructionOpInterface op) {
  return llvm::to_vector(llvm::seq<unsigned>(getTerms(op).size()));
}

static bool isDestination(const ISA::OperandSpec &spec) {
  return spec.registerAccess == ISA::Access::Write;
}

//===----------------------------------------------------------------------===//
// Finding operands
//===----------------------------------------------------------------------===//

SmallVector<InstructionOperand, 4> InstructionOpInterface::getDestinations() {
  return findOperands(*this, ISA::getOperandTerms(getTerms(*this)),
                      isDestination);
}

SmallVector<InstructionOperand, 4> InstructionOpInterface::getSources() {
  return findOperands(*this, ISA::getOperandTerms(getTerms(*this)),
                      std::not_fn(isDestination));
}

InstructionOperand InstructionOpInterface::getDestination(unsigned index) {
  return getOrNull(getDestinations(), index);
}

InstructionOperand InstructionOpInterface::getSource(unsigned index) {
  return getOrNull(getSources(), index);
}

InstructionOperand
InstructionOpInterface::getNamedOperand(ISA::OperandName name) {
  auto hasName = [&](const ISA::OperandSpec &spec) {
    return spec.name == ISA::getName(name);
  };
  // A group comes before its elements, which share its name.
  return getOrNull(findOperands(*this, getAllTerms(*this), hasName), 0);
}

InstructionOperand InstructionOpInterface::getAddress(unsigned index) {
  auto isAddress = [](const ISA::OperandSpec &spec) {
    return spec.shape == Shape::Address;
  };
  // The terms inside `array[2]` belong to the same address.
  SmallVector<InstructionOperand, 4> addresses =
      findOperands(*this, getAllTerms(*this), isAddress);
  addresses.erase(llvm::unique(addresses,
                               [](const auto &first, const auto &second) {
                                 return first.getRow() == second.getRow();
                               }),
                  addresses.end());
  return getOrNull(addresses, index);
}

bool ptx::detail::hasStableSources(InstructionOpInterface op) {
  return !ISA::readsVolatileRegister(getTerms(op)) &&
         llvm::none_of(op->getOperands(), [](Value operand) {
           return getValueInfo(operand).kind == ISA::ValueInfo::Kind::Register;
         });
}

//===----------------------------------------------------------------------===//
// InstructionOperand
//===----------------------------------------------------------------------===//

Term InstructionOperand::getTerm() const {
  return row ? getTerms(op)[index] : Term();
}

Value InstructionOperand::getBase() const {
  Term term = getTerm();
  if (row && term.kind == Kind::Input)
    return op->getOperand(term.index);
  return term.kind == Kind::Result ? op->getResult(term.index) : Value();
}

Value InstructionOperand::getValue() const {
  return isPlain(getTerm()) ? getBase() : Value();
}

std::optional<int64_t> InstructionOperand::getInteger() const {
  Term term = getTerm();
  std::optional<APInt> bits;
  if (term.kind == Kind::Integer && isPlain(term))
    bits = APInt(64, term.value);
  else if (Value value = getValue(); value && !isa<VectorType>(value.getType()))
    bits = getConstantBits(value);
  DataType type = getDataType();
  if (bits && type == DataType::Pred)
    return !bits->isZero();
  if (!bits || !ISA::isIntegerOrBits(type))
    return std::nullopt;
  unsigned width = std::min(ISA::getBitWidth(type), bits->getBitWidth());
  if (width > 64)
    return std::nullopt;
  return ISA::getKind(type) == ISA::TypeKind::Unsigned
             ? static_cast<int64_t>(bits->trunc(width).getZExtValue())
             : bits->trunc(width).getSExtValue();
}

std::optional<double> InstructionOperand::getFloat() const {
  Term term = getTerm();
  DataType type = getDataType();
  if (!isPlain(term) || (type != DataType::F32 && type != DataType::F64))
    return std::nullopt;
  if (term.kind == Kind::Double) {
    auto number = llvm::bit_cast<double>(term.value);
    return type == DataType::F32 ? static_cast<float>(number) : number;
  }
  std::optional<APInt> bits;
  if (term.kind == Kind::Single)
    bits = APInt(64, term.value).trunc(32);
  else if (Value value = getValue())
    bits = getConstantBits(value);
  if (!bits || bits->getBitWidth() != ISA::getBitWidth(type))
    return std::nullopt;
  return type == DataType::F32 ? bits->bitsToFloat() : bits->bitsToDouble();
}

SmallVector<InstructionOperand, 4> InstructionOperand::getElements() const {
  if (isGroup())
    return findOperands(op, ISA::getChildren(getTerms(op), index),
                        [](const ISA::OperandSpec &) { return true; });
  return SmallVector<InstructionOperand, 4>(row ? 1 : 0, *this);
}

DataType InstructionOperand::getDataType() const {
  return row && !row->types.empty() ? row->types.front() : DataType::None;
}

std::optional<ISA::StateSpace> InstructionOperand::getStateSpace() const {
  if (row && row->spec->shape == Shape::Address)
    return row->space;
  return std::nullopt;
}
