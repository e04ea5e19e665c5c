//===- Calls.cpp - Making calls match their callees -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// PTX lets a literal, a register or a `.param` variable stand for a parameter
// of either kind. MLIR pairs operands with arguments, and results with results.
//
//===----------------------------------------------------------------------===//

#include "Steps.h"
#include "ptx/Dialect/PTX/IR/Variables.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::Term;
using Kind = Term::Kind;

namespace {
class CallMatcher {
public:
  explicit CallMatcher(CallOp call)
      : call(call), terms(call.getSyntax().getTerms()), loc(call.getLoc()),
        before(call), after(call->getNextNode()), parts(withoutOperands(call)) {
  }

  void run(const Signature &callee);

private:
  /// The operand of a term, or null.
  Value getInput(const Term &term) {
    return term.kind == Kind::Input ? call->getOperand(term.index) : Value();
  }
  void keep(const Term &term);
  Value createVariable(VariableType type);
  void addArgument(const Term &term, Type formal);
  void addResult(const Term &term, Type formal);

  CallOp call;
  ArrayRef<Term> terms;
  Location loc;
  OpBuilder before, after;
  InstructionParts parts;
  /// The `.param` variables that the call no longer names.
  SetVector<Operation *> orphans;
};
} // namespace

static Type getValueTypeOf(Type type) {
  auto reg = dyn_cast<RegisterType>(type);
  return reg ? getValueType(type.getContext(), reg.getDataType()) : type;
}

static RegisterType getRegisterType(Type formal) {
  ISA::ValueInfo info = getValueInfo(formal);
  return ISA::isDeclarable(info.type)
             ? RegisterType::get(formal.getContext(), info.type, info.lanes)
             : getBitsRegisterType(formal.getContext(), getBitWidth(formal));
}

/// Whether the operand can stay as it is.
static bool matches(Type actual, Type formal) {
  if (isa<VariableType>(actual) || isa<VariableType>(formal))
    return isa<VariableType>(actual) && isa<VariableType>(formal);
  return getValueTypeOf(actual) == getValueTypeOf(formal);
}

void CallMatcher::keep(const Term &term) {
  if (Value input = getInput(term))
    parts.inputs.push_back(input);
  parts.add(term);
}

Value CallMatcher::createVariable(VariableType type) {
  if (type.isUnsized())
    type = VariableType::get(type.getContext(), type.getSpace(),
                             type.getAlignment(), type.getDataType(),
                             type.getLanes(), {1});
  return VarOp::create(before, loc, type, before.getStringAttr("passed"),
                       Attribute(), ValueRange(), UnitAttr(),
                       DenseI64ArrayAttr(), IntegerAttr());
}

void CallMatcher::addArgument(const Term &term, Type formal) {
  Value actual = getInput(term);
  RegisterType type = getRegisterType(formal);
  if (term.isLiteral())
    actual = createConstant(before, loc, term, getValueTypeOf(type));
  Value passed = actual;
  if (matches(actual.getType(), formal)) {
    // The argument is passed as it is.
  } else if (auto variable = dyn_cast<VariableType>(formal)) {
    createStore(before, loc, passed = createVariable(variable), actual);
  } else if (isa<VariableType>(actual.getType())) {
    createLoad(before, loc, passed = createRegister(before, loc, type), actual);
    orphans.insert(actual.getDefiningOp());
  } else if (type.getLanes() == 1) {
    passed = createRead(before, loc, actual, getValueTypeOf(formal));
  }
  parts.add(passed);
}

void CallMatcher::addResult(const Term &term, Type formal) {
  Value actual = getInput(term);
  auto variable = dyn_cast<VariableType>(formal);
  RegisterType type = getRegisterType(formal);
  if (actual && (matches(actual.getType(), formal) || type.getLanes() > 1))
    return keep(term);
  Value passed =
      variable ? createVariable(variable) : createRegister(before, loc, type);
  parts.add(passed);
  if (term.kind == Kind::Sink)
    return;

  // What the destination holds if the guard fails goes through `copy` too.
  bool isVariable = actual && isa<VariableType>(actual.getType());
  Value copy = variable ? createRegister(before, loc, type) : passed;
  OperandRange oldValues = cast<InstructionOpInterface>(*call).getOldValues();
  Value old = actual || oldValues.empty() ? actual : oldValues[term.index];
  if (old && parts.guard != Guard::None && !isVariable)
    createCopy(before, loc, copy, old);
  if (variable) {
    Value loaded = createRegister(before, loc, type);
    createLoad(after, loc, loaded, passed);
    InstructionParts select(loc.getContext(),
                            getCopySpelling(getBitWidth(type)));
    select.guard = parts.guard;
    select.predicate = parts.predicate;
    select.add(copy).add(loaded).create(after, loc);
  }

  if (isVariable) {
    createStore(after, loc, actual, copy);
    orphans.insert(actual.getDefiningOp());
  } else if (actual) {
    createCopy(after, loc, actual, copy);
  } else {
    Value result = call->getResult(term.index);
    result.replaceAllUsesWith(createRead(after, loc, copy, result.getType()));
  }
}

void CallMatcher::run(const Signature &callee) {
  ArrayRef<Term> rest = terms;
  auto takeList = [&]() -> ArrayRef<Term> {
    if (rest.empty() || rest.front().kind != Kind::List)
      return {};
    ArrayRef<Term> list = rest.slice(1, rest.front().value);
    rest = rest.drop_front(list.size() + 1);
    return list;
  };
  ArrayRef<Term> results = takeList();
  Term target = rest.consume_front();
  ArrayRef<Term> arguments = takeList();

  // A call in value form that has the results of its callee keeps them.
  bool keepsResults =
      call->getNumResults() == results.size() &&
      llvm::equal(
          call->getResultTypes(),
          llvm::map_range(callee.getResults(), [](const Parameter &result) {
            return getValueTypeOf(result.type);
          }));
  for (auto [term, formal] : llvm::zip(results, callee.getResults())) {
    if (keepsResults)
      parts.addResult(getValueTypeOf(formal.type));
    else
      addResult(term, formal.type);
  }
  if (!keepsResults)
    parts.oldValues.clear();
  if (!results.empty())
    parts.group(Kind::List, results.size());

  keep(target);
  for (auto [term, formal] : llvm::zip(arguments, callee.getInputs()))
    addArgument(term, formal.type);
  if (arguments.size() < callee.getInputs().size())
    parts.add(
        createVariable(cast<VariableType>(callee.parameters.back().type)));
  if (!callee.getInputs().empty())
    parts.group(Kind::List, callee.getInputs().size());
  for (const Term &term : rest)
    keep(term);

  Operation *created = parts.create(before, loc);
  if (keepsResults)
    call->replaceAllUsesWith(created);
  call.erase();
  for (Operation *orphan : orphans)
    moveToLocal(cast<VarOp>(orphan));
}

void to_ssa::matchParameters(CallOp call, const Signature &callee) {
  CallMatcher(call).run(callee);
}
