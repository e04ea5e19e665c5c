//===- Draft.cpp - An instruction that is being built ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Draft.h"

#include "ptx/Dialect/PTX/IR/Fragments.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::detail;

using ISA::Effects;
using ISA::Term;
using Kind = Term::Kind;
using Shape = ISA::OperandSpec::Shape;

void Draft::addOperandsTo(InstructionParts &parts) const {
  for (const Node &node : nodes) {
    parts.add(node.term);
    if (node.term.kind == Kind::Input)
      parts.inputs.push_back(node.value);
  }
}

SmallVector<Type, 2> Draft::getResultTypes(MLIRContext *context,
                                           ValueRange implicit) const {
  SmallVector<Type, 2> types;
  for (const Node &node : nodes)
    if (node.term.kind == Kind::Result)
      types.push_back(node.type);
  const ISA::Variant *variant = binding.variant;
  if (!variant)
    return types;
  bool hasDestination = !types.empty();
  for (auto [node, operand] : llvm::zip(nodes, binding.operands))
    if (node.value && operand->isWritten() &&
        (isValueType(node.value.getType()) ||
         isFragmentType(node.value.getType())))
      types.push_back(node.value.getType());
  if (variant->hasEffect(Effects::AwaitsResults | Effects::FencesRegisters))
    llvm::append_range(types, implicit.getTypes());
  if (hasDestination && variant->hasEffect(Effects::WritesCarry))
    types.push_back(IntegerType::get(context, 1));
  return types;
}

/// The spaces of the operands that stand in brackets, in order.
static SmallVector<ISA::StateSpace> getAddressSpaces(const ISA::Match &match) {
  SmallVector<ISA::StateSpace> longest;
  for (const ISA::Variant &variant : match.getVariants()) {
    SmallVector<ISA::StateSpace> spaces;
    for (const ISA::Operand &operand : variant.getOperands())
      if (operand.spec->shape == Shape::Address)
        spaces.push_back(operand.space);
      else if (operand.spec->shape == Shape::Brackets)
        spaces.push_back(operand.parts.front().space);
    llvm::append_range(longest, ArrayRef(spaces).drop_front(
                                    std::min(longest.size(), spaces.size())));
  }
  return longest;
}

void ptx::detail::createAddresses(OpBuilder &builder, Location loc,
                                  const ISA::Match &match,
                                  MutableArrayRef<Node> nodes,
                                  SmallVectorImpl<Operation *> &created) {
  SmallVector<ISA::StateSpace> spaces = getAddressSpaces(match);
  size_t count = 0;
  for (Node &node : nodes) {
    Term &term = node.term;
    ISA::ValueInfo base =
        node.value ? getValueInfo(node.value) : ISA::ValueInfo();
    count += node.isAddress || base.isAddress || term.kind == Kind::Brackets ||
             term.kind == Kind::Element;
    if (!node.isAddress)
      continue;
    ISA::StateSpace space =
        count <= spaces.size() ? spaces[count - 1] : ISA::StateSpace::Generic;
    if (base.isPointer || base.kind == ISA::ValueInfo::Kind::Variable)
      space = base.space;
    created.push_back(AddressOp::create(
        builder, loc, AddressType::get(loc.getContext(), space), node.value,
        term.hasOffset || !node.value ? builder.getI64IntegerAttr(term.value)
                                      : nullptr));
    node.value = created.back()->getResult(0);
    term.kind = Kind::Input;
    term.hasOffset = false;
    term.value = 0;
  }
}

ISA::MaybeFault ptx::detail::checkStructure(ArrayRef<Node> nodes) {
  SmallVector<Term> terms;
  for (const Node &node : nodes) {
    // An address takes its offset with it, and may then have a selector.
    Term &term = terms.emplace_back(node.term);
    term.hasOffset &= !node.isAddress;
  }
  return ISA::checkStructure(terms);
}

void ptx::detail::notifyCreated(OpBuilder &builder, Operation *op) {
  OpBuilder::Listener *listener = builder.getListener();
  if (!listener)
    return;
  listener->notifyOperationInserted(op, /*previous=*/{});
  for (Region &region : op->getRegions()) {
    for (Block &block : region) {
      listener->notifyBlockInserted(&block, /*previous=*/nullptr, {});
      for (Operation &nested : block)
        notifyCreated(builder, &nested);
    }
  }
}

std::string ptx::detail::describe(const ISA::Fault &fault) {
  return fault.message + (fault.hint.empty() ? "" : "; ") + fault.hint;
}
