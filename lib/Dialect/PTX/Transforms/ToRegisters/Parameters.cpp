//===- Parameters.cpp - Parameters that are values ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Steps.h"

using namespace mlir;
using namespace mlir::ptx;
using ISA::Term;
using Kind = Term::Kind;

static VariableType getKernelParameterType(Type type) {
  ISA::DataType dataType = getValueInfo(type).type;
  if (!type.isF32() && !type.isF64() && !ISA::isInteger(dataType))
    dataType = ISA::findDataType(ISA::TypeKind::Unsigned, getBitWidth(type));
  return VariableType::get(
      type.getContext(), ISA::StateSpace::Param, /*alignment=*/0,
      dataType == ISA::DataType::None ? ISA::DataType::B128 : dataType,
      /*lanes=*/1, {});
}

/// ptxas takes a narrower scalar only for a function that it inlines.
static RegisterType getRegisterType(const Parameter &parameter) {
  unsigned width = getBitWidth(parameter.type);
  return getBitsRegisterType(parameter.type.getContext(),
                             parameter.lanes > 1 ? width : std::max(width, 32u),
                             parameter.lanes);
}

static bool needsPacking(const Parameter &parameter) {
  return isValueType(parameter.type) &&
         (parameter.lanes > 1 || getBitWidth(parameter.type) < 32);
}

Signature to_registers::withRegisterParameters(const Signature &signature,
                                               bool isPrototype) {
  MLIRContext *context = signature.name.getContext();
  Signature converted = signature;
  converted.parameters.clear();
  unsigned counts[2] = {};
  for (size_t index = 0; index < signature.parameters.size();) {
    Parameter parameter = signature.parameters[index];
    index += parameter.lanes;
    unsigned number = counts[parameter.isResult]++;
    if (isValueType(parameter.type)) {
      parameter.type = signature.isKernel
                           ? Type(getKernelParameterType(parameter.type))
                           : getRegisterType(parameter);
      parameter.lanes = 1;
      if (parameter.name.empty() && !isPrototype)
        parameter.name = StringAttr::get(
            context, signature.name.getValue() +
                         (parameter.isResult ? "_retval_" : "_param_") +
                         Twine(number));
    }
    converted.parameters.push_back(parameter);
  }
  return converted;
}

void to_registers::convertParameters(FunctionOpInterface function) {
  Signature old = *Signature::of(function);
  Signature signature = withRegisterParameters(old, /*isPrototype=*/false);
  Block &entry = function.front();
  auto builder = OpBuilder::atBlockBegin(&entry);
  Location loc = function.getLoc();

  unsigned position = 0;
  SmallVector<Place> returned;
  for (const Parameter &parameter : signature.parameters) {
    unsigned lanes = getValueInfo(parameter.type).lanes;
    if (parameter.isResult && function.getNumResults() > 0) {
      Value reg = entry.insertArgument(position, parameter.type, loc);
      for (unsigned lane : llvm::seq(lanes))
        returned.emplace_back(reg, lane);
    } else if (isValueType(entry.getArgument(position).getType())) {
      Value formal = entry.insertArgument(position, parameter.type, loc);
      for (unsigned lane : llvm::seq(lanes)) {
        Value value = entry.getArgument(position + 1);
        if (!value.use_empty())
          value.replaceAllUsesWith(
              signature.isKernel
                  ? createLoad(builder, loc, value.getType(), formal)
                  : createRead(builder, loc, {formal, lane}, value.getType()));
        entry.eraseArgument(position + 1);
      }
    }
    ++position;
  }

  for (auto ret : function.getFunctionBody().getOps<RetOp>()) {
    if (returned.empty())
      break;
    builder.setInsertionPoint(ret);
    for (auto [place, value] : llvm::zip(returned, ret->getOperands()))
      createCopy(builder, ret.getLoc(), place, value);
    ret->setOperands({});
    ret.setSyntaxAttr(SyntaxAttr::get(builder.getContext(), {}, Guard::None));
  }
}

void to_registers::packArguments(CallOp call, const Signature &callee) {
  if (llvm::none_of(callee.parameters, needsPacking))
    return;
  OpBuilder before(call), after(call->getNextNode());
  Location loc = call.getLoc();
  ArrayRef<Term> terms = call.getSyntax().getTerms();
  InstructionParts parts = withoutOperands(call);
  auto oldValues = std::exchange(parts.oldValues, {});

  // All results become registers, since one of them may have to.
  const Parameter *parameter = callee.parameters.begin();
  size_t listEnd = 0;
  Value packed;
  unsigned lane = 0;
  rewriteTerms(terms, parts, [&](unsigned at) {
    const Term &term = terms[at];
    if (at > 0 && terms[at - 1].kind == Kind::List)
      listEnd = at + terms[at - 1].value;
    Value input =
        term.kind == Kind::Input ? call->getOperand(term.index) : Value();
    const Parameter *formal = at < listEnd ? parameter++ : nullptr;
    if (formal && (!packed || ++lane == getValueInfo(packed).lanes)) {
      lane = 0;
      packed = nullptr;
      if (needsPacking(*formal) || term.kind == Kind::Result) {
        packed = createRegister(before, loc, getRegisterType(*formal));
        parts.add(packed);
      }
    }
    if (!formal || !packed) {
      if (input)
        parts.inputs.push_back(input);
      parts.add(term);
    } else if (term.kind == Kind::Result) {
      Value result = call->getResult(term.index);
      if (!oldValues.empty())
        createCopy(before, loc, {packed, lane}, oldValues[term.index]);
      result.replaceAllUsesWith(
          createRead(after, loc, {packed, lane}, result.getType()));
    } else if (term.kind != Kind::Sink) {
      createCopy(before, loc, {packed, lane},
                 input ? input
                       : createConstant(before, loc, term, formal->type));
      if (formal->isResult)
        createCopy(after, loc, input, {packed, lane});
    }
  });
  parts.create(before, loc);
  call.erase();
}
