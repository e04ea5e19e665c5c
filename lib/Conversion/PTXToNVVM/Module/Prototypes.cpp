//===- Prototypes.cpp - Keeping the prototypes that others rely on --------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Module.h"
#include "ptx/Conversion/PTXToNVVM/PrototypeComment.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::lowering;
using ISA::DataType;

void lowering::findExposedFunctions(ModuleState &state) {
  auto expose = [&](FlatSymbolRefAttr name) {
    if (state.symbols.lookup<FuncOp>(name.getAttr()))
      state.exposed.insert(name.getAttr());
  };
  for (Operation *op : findOps(
           state.module,
           llvm::IsaPred<AliasOp, CallTargetsOp, FuncOp, GlobalOp, SymbolOp>)) {
    if (auto symbol = dyn_cast<SymbolOp>(op))
      expose(symbol.getSymbolAttr());
    else if (isa<AliasOp, CallTargetsOp, GlobalOp>(op))
      op->getAttrDictionary().walk(expose);
    else if (auto function = dyn_cast<FuncOp>(op);
             function &&
             (function.isExternal() || getEffectiveLinkage(function)))
      state.exposed.insert(function.getSymNameAttr());
  }
}

/// The parameter's type as nvlink sees it, which is without a sign.
static DataType getLinkedType(Type type) {
  DataType own = getValueInfo(type).type;
  return own == DataType::F16 || own == DataType::F32 || own == DataType::F64
             ? own
             : ISA::findDataType(ISA::TypeKind::Bits, ISA::getBitWidth(own));
}

/// Whether LLVM's declaration of the parameter is as good as the original.
static bool isWrittenByLLVM(const Parameter &parameter) {
  DataType type = getLinkedType(parameter.type);
  auto variable = dyn_cast<VariableType>(parameter.type);
  // A function that takes a predicate has no calling convention to keep.
  if (!isAggregate(parameter.type))
    return type == DataType::B32 || type == DataType::B64 ||
           getValueInfo(parameter.type).type == DataType::Pred;
  // LLVM aligns an array that is returned by the elements that we give it.
  return variable.isArray() && variable.getElementSize() == 1 &&
         (!parameter.isResult ||
          variable.getSize() % variable.getEffectiveAlignment() == 0);
}

static void printParameter(raw_ostream &os, Type type) {
  auto variable = dyn_cast<VariableType>(type);
  if (isAggregate(type))
    os << ".align " << variable.getEffectiveAlignment() << ' ';
  if (variable && variable.getLanes() > 1)
    os << ".v" << variable.getLanes() << ' ';
  os << '.' << ISA::getName(getLinkedType(type)) << ' '
     << prototype_comment::anyName;
  if (variable && variable.isArray())
    os << '[' << variable.getShape().front() << ']';
}

/// Empty if LLVM needs no help. Several results have no calling convention.
static std::string getComment(StringRef name, const Signature &signature) {
  std::string comment;
  if (signature.getResults().size() > 1 ||
      llvm::all_of(signature.parameters, isWrittenByLLVM))
    return comment;
  llvm::raw_string_ostream os(comment);
  os << prototype_comment::prefix << name;
  for (const Parameter &parameter : signature.parameters) {
    os << prototype_comment::separator;
    printParameter(os, parameter.type);
  }
  return comment;
}

static LogicalResult checkExposed(Operation *user, const Signature &signature) {
  for (const Parameter &parameter : signature.parameters)
    if (parameter.lanes > 1)
      return refuse(user)
             << "LLVM would pass each element of a vector in '.reg' by itself, "
                "which changes a prototype that other code relies on; pass one "
                "register of the vector's size";
  return success();
}

LogicalResult lowering::keepPrototype(ModuleState &state, FuncOp function,
                                      LLVM::LLVMFuncOp lowered) {
  if (!state.exposed.contains(function.getSymNameAttr()))
    return success();
  Signature signature = *Signature::of(function);
  if (failed(checkExposed(function, signature)))
    return failure();
  std::string comment = getComment(signature.name, signature);
  if (comment.empty())
    return success();
  state.assembly.push_back(state.builder.getStringAttr(comment));
  // LLVM removes unused parameters once it has seen all uses of a function.
  if (lowered && lowered.getLinkage() == LLVM::Linkage::Internal)
    state.kept.push_back(lowered);
  return success();
}

LogicalResult lowering::checkIndirectCall(CallOp call,
                                          const Signature &callee) {
  return call.getCallee() ? success() : checkExposed(call, callee);
}

Value lowering::markPrototype(OpBuilder &builder, Location loc, Value address,
                              const Signature &callee) {
  std::string comment = getComment(prototype_comment::anyName, callee);
  if (comment.empty())
    return address;
  // LLVM cannot see through the copy, so the call stays indirect and below it.
  InlineAsmBuilder assembly(builder, loc);
  std::string result = assembly.addResult(address.getType());
  std::string source = assembly.addInput(address);
  AsmEffects effects;
  effects.isVolatile = effects.isConvergent = true;
  return assembly
      .create("mov.b64 " + result + ", " + source + "; " + comment, effects)
      .front();
}
