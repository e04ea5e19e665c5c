//===- CheckInstruction.cpp - Checking an op against the table ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Binding.cpp keeps the verdicts, so its key must cover all that is read here.
//
//===----------------------------------------------------------------------===//

#include "OpChecker.h"

#include "ptx/Dialect/PTX/IR/Fragments.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::Effects;
using ISA::Term;

OperandInfos::OperandInfos(Operation *op, SyntaxAttr syntax)
    : terms(syntax.getTerms()) {
  bool isCall = isa<CallOp>(op);
  auto getInfo = [&](Value value) {
    if (!isCall || !isa<AddressType>(value.getType()))
      return getValueInfo(value);
    // A call passes the bits of an address, as it does those of a pointer.
    ISA::ValueInfo info = getValueInfo(value.getType());
    info.isPointer = true;
    return info;
  };
  for (Value input : op->getOperands().take_front(syntax.getNumInputs()))
    inputs.push_back(getInfo(input));
  for (Value result : op->getResults())
    results.push_back(getInfo(result));
}

ISA::MaybeFault ptx::checkOperandCounts(Operation *op, SyntaxAttr syntax) {
  unsigned inputs = syntax.getGuardIndex(), results = syntax.getNumResults();
  uint64_t least = inputs + syntax.isGuarded();
  if (DenseI32ArrayAttr sizes = getSuccessorSizes(op)) {
    if (static_cast<size_t>(sizes.size()) != op->getNumSuccessors())
      return ISA::Fault("expected a size for each successor");
    for (int32_t size : sizes.asArrayRef())
      least += static_cast<uint32_t>(size);
  }
  if (op->getNumOperands() < least ||
      (!syntax.isGuarded() && op->getNumOperands() > least))
    return ISA::Fault("the syntax has " + Twine(least) +
                      " inputs, but the op has " + Twine(op->getNumOperands()) +
                      " operands");
  if (op->getNumResults() < results)
    return ISA::Fault("the syntax has " + Twine(results) +
                      " results, but the op has " + Twine(op->getNumResults()));
  if (!syntax.isGuarded())
    return std::nullopt;

  ISA::ValueInfo guard = getValueInfo(op->getOperand(inputs));
  if (!guard.isRegisterOrValue() || guard.type != ISA::DataType::Pred)
    return ISA::Fault("a guard must be a predicate");
  OperandRange oldValues = op->getOperands().drop_front(least);
  if (!oldValues.empty() &&
      !llvm::equal(oldValues.getTypes(),
                   op->getResults().take_front(results).getTypes()))
    return ISA::Fault("'else' needs one value for each result, of its type");
  return std::nullopt;
}

/// Checks the implicit operands, and adds the types of the implicit results.
static ISA::MaybeFault checkImplicit(InstructionOpInterface op,
                                     const ISA::Variant &variant,
                                     SmallVectorImpl<Type> &results) {
  SyntaxAttr syntax = op.getSyntaxAttr();
  bool hasFlag = syntax.getNumResults() > 0 &&
                 variant.hasEffect(Effects::ReadsCarry | Effects::WritesCarry);
  if (!hasFlag && syntax.getNumImplicit() == 0)
    return std::nullopt;

  TypeRange types(op.getImplicitOperands());
  if (variant.hasEffect(Effects::AwaitsResults | Effects::FencesRegisters)) {
    llvm::append_range(results, types);
    return std::nullopt;
  }
  if (isa<RetOp>(*op))
    return std::nullopt;

  // If the guard fails, the flag stays as it was.
  bool readsFlag =
      hasFlag && (variant.hasEffect(Effects::ReadsCarry) || syntax.isGuarded());
  if (!readsFlag && !types.empty())
    return ISA::Fault("'" + op.getMatch().getSpelling() +
                      "' takes no operand after 'with' here");
  if (readsFlag && (types.size() != 1 || !types.front().isSignlessInteger(1)))
    return ISA::Fault("in value form, '" + op.getMatch().getSpelling() +
                      "' needs the carry flag as an i1 after 'with'");
  if (variant.hasEffect(Effects::WritesCarry))
    results.push_back(IntegerType::get(op.getContext(), 1));
  return std::nullopt;
}

/// In value form, the results of the destinations are followed by one for each
/// operand that is read and written, and then by the implicit ones.
static ISA::MaybeFault checkResults(InstructionOpInterface op,
                                    SyntaxAttr syntax,
                                    const ISA::Binding &binding) {
  SmallVector<Type> updated;
  bool writesRegister = false;
  for (auto [term, operand] : llvm::zip(syntax.getTerms(), binding.operands)) {
    if (term.kind != Term::Kind::Input || !operand->isWritten())
      continue;
    Type type = op->getOperand(term.index).getType();
    if (isa<RegisterType, VariableType>(type))
      writesRegister = true;
    else
      updated.push_back(type);
  }
  if (ISA::MaybeFault fault = checkImplicit(op, *binding.variant, updated))
    return fault;
  ResultRange rest = op->getResults().drop_front(syntax.getNumResults());
  if (rest.size() != updated.size())
    return ISA::Fault("expected " +
                      Twine(syntax.getNumResults() + updated.size()) +
                      " results; found " + Twine(op->getNumResults()));
  if (!llvm::equal(rest.getTypes(), updated))
    return ISA::Fault(
        binding.variant->hasEffect(Effects::WritesCarry)
            ? "the last result is the carry flag, an i1"
            : "a result must have the type of the value it updates");
  if (writesRegister && op->getNumResults() > 0)
    return ISA::Fault("the destinations must be all registers or all results");
  for (Type type : op->getResultTypes())
    if (!isValueType(type) &&
        !(isa<CallOp>(*op) ? isa<AddressType>(type) : isFragmentType(type)))
      return ISA::Fault(
          "a result must have a type of values, such as i32; found " +
          quote(type));
  return std::nullopt;
}

ISA::MaybeFault InstructionOpInterface::check(const ISA::Platform &platform,
                                              ISA::Binding *binding) {
  SyntaxAttr syntax = getSyntaxAttr();
  if (ISA::MaybeFault fault = checkOperandCounts(*this, syntax))
    return fault;
  ISA::Binding local;
  if (!binding)
    binding = &local;
  if (ISA::MaybeFault fault = ISA::check(
          getMatch(), OperandInfos(*this, syntax).getList(), platform, binding))
    return fault;
  return checkResults(*this, syntax, *binding);
}
