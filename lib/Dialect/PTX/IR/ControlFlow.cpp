//===- ControlFlow.cpp - Branches and calls, as MLIR sees them ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Simplify/Optimization.h"
#include "Verify/OpChecker.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"

#include <numeric>

using namespace mlir;
using namespace mlir::ptx;

//===----------------------------------------------------------------------===//
// Branches
//===----------------------------------------------------------------------===//

Block *ptx::getUntakenSuccessor(Operation *terminator) {
  auto instruction = dyn_cast<InstructionOpInterface>(terminator);
  if (!instruction || !instruction.getSyntaxAttr().isGuarded() ||
      !terminator->hasSuccessors())
    return nullptr;
  return terminator->getSuccessors().back();
}

SuccessorRange ptx::getTakenSuccessors(Operation *terminator) {
  return terminator->getSuccessors().drop_back(
      getUntakenSuccessor(terminator) ? 1 : 0);
}

DenseI32ArrayAttr ptx::getSuccessorSizes(Operation *op) {
  if (!op->hasSuccessors())
    return {};
  return dyn_cast_or_null<DenseI32ArrayAttr>(
      op->getInherentAttr(successorSizesName).value_or(Attribute()));
}

DenseI32ArrayAttr ptx::makeSuccessorSizes(MLIRContext *context,
                                          ArrayRef<int32_t> sizes) {
  if (sizes.size() <= 2 &&
      llvm::all_of(sizes, [](int32_t size) { return size == 0; }))
    return {};
  return DenseI32ArrayAttr::get(context, sizes);
}

SmallVector<OperandRange, 2>
ptx::getAllSuccessorOperands(Operation *terminator) {
  OperandRange operands = terminator->getOperands();
  if (isa<FallthroughOp>(terminator))
    return {operands};
  SmallVector<OperandRange, 2> all(terminator->getNumSuccessors(),
                                   operands.take_front(0));
  if (DenseI32ArrayAttr sizes = getSuccessorSizes(terminator)) {
    for (auto [passed, size] :
         llvm::reverse(llvm::zip(all, sizes.asArrayRef()))) {
      passed = operands.take_back(size);
      operands = operands.drop_back(size);
    }
  }
  return all;
}

/// MLIR asks for these before the op's own verifier has refused wrong sizes.
template <typename Branch>
static SuccessorOperands getPassed(Branch op, unsigned index) {
  DenseI32ArrayAttr sizes = op.getSuccessorSizesAttr();
  if (!sizes)
    sizes = DenseI32ArrayAttr::get(
        op.getContext(), SmallVector<int32_t>(op->getNumSuccessors(), 0));
  ArrayRef<int32_t> all = sizes.asArrayRef();
  auto none = [&] { return SuccessorOperands(MutableOperandRange(op, 0, 0)); };
  if (index >= all.size() || all[index] < 0)
    return none();
  SyntaxAttr syntax = op.getSyntaxAttr();
  int64_t start = int64_t(syntax.getGuardIndex()) + syntax.isGuarded();
  if (start < op->getNumOperands())
    start = std::accumulate(all.begin(), all.begin() + index, start);
  if (start < 0 || start + all[index] > op->getNumOperands())
    return none();
  return SuccessorOperands(MutableOperandRange(
      op, start, all[index],
      MutableOperandRange::OperandSegment(
          index, NamedAttribute(op.getSuccessorSizesAttrName(), sizes))));
}

std::optional<bool> ptx::evaluateGuard(SyntaxAttr syntax,
                                       ArrayRef<Attribute> operands) {
  if (!syntax.isGuarded())
    return true;
  std::optional<APInt> guard =
      getConstantBits(operands[syntax.getGuardIndex()]);
  if (!guard)
    return std::nullopt;
  return guard->isOne() == (syntax.getGuard() == Guard::IfTrue);
}

SuccessorOperands BraOp::getSuccessorOperands(unsigned index) {
  return getPassed(*this, index);
}

// A constant guard or index decides nothing here; canonicalization resolves it.
// If an analysis found a block dead, `--remove-dead-values` would take the
// arguments from the live blocks that it branches to.
Block *BraOp::getSuccessorForOperands(ArrayRef<Attribute>) {
  return getSyntax().isGuarded() ? nullptr : getTargets().front();
}

SuccessorOperands BrxIdxOp::getSuccessorOperands(unsigned index) {
  return getPassed(*this, index);
}

Block *BrxIdxOp::getSuccessorForOperands(ArrayRef<Attribute>) {
  return nullptr;
}

SuccessorOperands RetOp::getSuccessorOperands(unsigned index) {
  return getPassed(*this, index);
}

Block *RetOp::getSuccessorForOperands(ArrayRef<Attribute>) { return nullptr; }

SuccessorOperands FallthroughOp::getSuccessorOperands(unsigned) {
  return SuccessorOperands(getValuesMutable());
}

Block *FallthroughOp::getSuccessorForOperands(ArrayRef<Attribute>) {
  return getNext();
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

/// The op that gives an indirect call its prototype or its list of targets.
static Operation *getTargetsSource(CallOp call) {
  return call->getOperand(call.getSyntax().getTerms().back().index)
      .getDefiningOp();
}

SmallVector<StringAttr, 1>
ptx::getCallees(CallOp call, function_ref<Operation *(StringAttr)> lookup) {
  Attribute list = call.getCalleeAttr();
  if (!list) {
    Operation *source = getTargetsSource(call);
    if (auto symbol = dyn_cast_or_null<SymbolOp>(source))
      source = lookup(symbol.getSymbolAttr().getAttr());
    if (auto targets = dyn_cast_or_null<CallTargetsOp>(source))
      list = targets.getCallees();
    else if (std::optional<Storage> table = Storage::of(source))
      list = table->initializer;
  }
  SmallVector<StringAttr, 1> callees;
  if (list)
    list.walk(
        [&](FlatSymbolRefAttr name) { callees.push_back(name.getAttr()); });
  return callees;
}

std::optional<Signature>
ptx::getCalleeSignature(CallOp call,
                        function_ref<Operation *(StringAttr)> lookup) {
  SmallVector<StringAttr, 1> callees = getCallees(call, lookup);
  return Signature::of(callees.empty() ? getTargetsSource(call)
                                       : lookup(callees.front()));
}

static bool givesValues(Operation *user) {
  if (isa<AddressOp>(user))
    return llvm::any_of(user->getUsers(),
                        [](Operation *op) { return op->getNumResults() > 0; });
  return user->getNumResults() > 0;
}

ISA::MaybeFault ptx::checkPairing(CallOp call, Operation *callee) {
  auto function = dyn_cast<FuncOp>(callee);
  if (!function || function.isExternal() ||
      (call.getArgOperands().size() == function.getNumArguments() &&
       call->getNumResults() == function.getNumResults()))
    return std::nullopt;
  if (function.getNumResults() == 0 &&
      llvm::none_of(function.getArguments(), [](Value argument) {
        return isValueOrAddressType(argument.getType()) ||
               llvm::any_of(argument.getUsers(), givesValues);
      }))
    return std::nullopt;
  return ISA::Fault("'" + function.getSymName() +
                    "' is in value form, so its call needs an operand for each "
                    "argument and a result for each result; "
                    "pass a 'ptx.constant' in place of a literal");
}

/// Some analyses ask for each successor of the block, and not of the op.
SuccessorOperands CallOp::getSuccessorOperands(unsigned) {
  return SuccessorOperands(MutableOperandRange(*this, 0, 0));
}

CallInterfaceCallable CallOp::getCallableForCallee() {
  if (FlatSymbolRefAttr callee = getCalleeAttr())
    return callee;
  return getOperand(getSyntax().getTerms().back().index);
}

void CallOp::setCalleeFromCallable(CallInterfaceCallable callee) {
  if (auto symbol = dyn_cast<SymbolRefAttr>(callee))
    setCalleeAttr(cast<FlatSymbolRefAttr>(symbol));
  else
    setOperand(getSyntax().getTerms().back().index, cast<Value>(callee));
}

OperandRange CallOp::getArgOperands() { return getArgOperandsMutable(); }

/// For an indirect call these include the pointer to the callee. That does no
/// harm, since no analysis resolves such a call.
MutableOperandRange CallOp::getArgOperandsMutable() {
  return {*this, 0, getSyntax().getNumInputs() - !getCallee()};
}
