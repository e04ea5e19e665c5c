//===- Frame.cpp - Lowering parameters and local variables ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM writes the `.param` variables of calls and functions itself, so here
// they become memory that it can see through. A kernel's can still be named.
//
//===----------------------------------------------------------------------===//

#include "Module.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::lowering;

Frame::Frame(LLVM::LLVMFuncOp function, const Signature &signature)
    : function(function) {
  Block &entry = function.front();
  auto builder = OpBuilder::atBlockBegin(&entry);
  Location loc = function.getLoc();
  SmallVector<Value> olds(entry.getArguments());
  ArrayRef<Type> types = function.getArgumentTypes();
  for (auto [position, old] : llvm::enumerate(olds)) {
    auto type = dyn_cast<VariableType>(old.getType());
    // A return parameter comes first, and is no argument of LLVM.
    bool isResult = position + types.size() < olds.size();
    size_t index = position + types.size() - olds.size();
    Value argument = isResult ? Value() : entry.addArgument(types[index], loc);
    if (!type) {
      old.replaceAllUsesWith(
          createLLVMBitcast(builder, loc, argument, old.getType()));
      continue;
    }
    Value variable;
    if (signature.isKernel) {
      StringAttr name = builder.getStringAttr(function.getSymName() +
                                              "_param_" + Twine(index));
      variable = SymbolOp::create(builder, loc, type, name.getValue());
      variable.getDefiningOp()->setAttr(
          PTXDialect::NameAttrHelper::getNameStr(), name);
    } else {
      variable = VarOp::create(
          builder, loc, type, ValueRange(),
          builder.getNamedAttr("name", builder.getStringAttr("param")));
    }
    old.replaceAllUsesWith(variable);
    if (!signature.isKernel &&
        !llvm::all_of(variable.getUsers(), llvm::IsaPred<AddressOp>))
      addressed.insert(variable);
    if (isResult)
      returnVariable = variable;
    else if (!signature.isKernel ||
             !function.getArgAttr(index, LLVM::LLVMDialect::getByValAttrName()))
      arguments[variable] = argument;
  }
  entry.eraseArguments(0, olds.size());
}

Value Frame::getMemory(Value variable) {
  Value &pointer = memory[variable];
  if (pointer)
    return pointer;
  auto builder = OpBuilder::atBlockBegin(&function.front());
  Location loc = variable.getLoc();
  auto type = cast<VariableType>(variable.getType());
  pointer = LLVM::AllocaOp::create(
      builder, loc, getPointerType(loc.getContext()),
      LLVM::LLVMArrayType::get(builder.getI8Type(), type.getSize()),
      LLVM::ConstantOp::create(builder, loc, builder.getI32Type(), 1),
      type.getEffectiveAlignment());
  Value initial = arguments.lookup(variable);
  // LLVM sees the loads of a `.param`, and would make unwritten bytes `undef`.
  if (!initial && type.getSpace() == ISA::StateSpace::Param)
    initial = LLVM::ZeroOp::create(builder, loc, getPassedType(type));
  if (initial)
    LLVM::StoreOp::create(builder, loc, initial, pointer,
                          type.getEffectiveAlignment());
  return pointer;
}

void Frame::eraseVariables() {
  SmallVector<Operation *> declarations;
  function.walk([&](Operation *op) {
    if (isa<CallPrototypeOp, CallTargetsOp, VarOp>(op))
      declarations.push_back(op);
    else if (isa<AddressOp>(op) && op->use_empty())
      op->erase();
  });
  for (Operation *declaration : declarations)
    if (declaration->use_empty())
      declaration->erase();
}
