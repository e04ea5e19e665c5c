//===- ThreadVariables.cpp - Lowering .local at module scope --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Before PTX 3.0, the functions of a thread could share a `.local` variable.
// LLVM writes no such version, so each kernel allocates the variable, and
// passes its address to the functions that need it.
//
//===----------------------------------------------------------------------===//

#include "Module.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::lowering;

bool lowering::isThreadVariable(Operation *op) {
  if (!isa<GlobalOp, ForwardGlobalOp>(op))
    return false;
  auto variable = dyn_cast<VariableType>(Storage::of(op)->type);
  return !variable || variable.getSpace() == ISA::StateSpace::Local;
}

LogicalResult lowering::localizeThreadVariables(ModuleState &state) {
  auto globals =
      llvm::filter_to_vector(state.module.getOps<GlobalOp>(), isThreadVariable);
  if (globals.empty())
    return success();
  for (GlobalOp global : globals)
    if (global.getLinkage() == Linkage::Extern)
      return refuse(global) << "a variable of each thread cannot be shared "
                               "with another module";

  DenseMap<std::pair<Operation *, StringAttr>, Value> copies;
  state.module.walk([&](SymbolOp symbol) {
    StringAttr name = symbol.getSymbolAttr().getAttr();
    if (!isThreadVariable(state.symbols.lookup(name)))
      return;
    auto function = symbol->getParentOfType<FunctionOpInterface>();
    Value &copy = copies[{function, name}];
    if (!copy) {
      auto builder = OpBuilder::atBlockBegin(&function.front());
      copy = VarOp::create(builder, symbol.getLoc(), symbol.getType(),
                           ValueRange(), builder.getNamedAttr("name", name));
      state.threadVariables[function.getNameAttr()].push_back({name, copy});
    }
    symbol.replaceAllUsesWith(copy);
    symbol.erase();
  });
  for (GlobalOp global : globals)
    state.symbols.erase(global);
  return success();
}

/// The attributes of arguments, with none for one more.
static ArrayAttr addEmptyAttrs(ArrayAttr attrs) {
  if (!attrs)
    return attrs;
  SmallVector<Attribute> all(attrs.getValue());
  all.push_back(DictionaryAttr::get(attrs.getContext()));
  return ArrayAttr::get(attrs.getContext(), all);
}

static Value addParameter(LLVM::LLVMFuncOp function, Type type) {
  auto inputs = llvm::to_vector(function.getArgumentTypes());
  inputs.push_back(type);
  function.setFunctionType(LLVM::LLVMFunctionType::get(
      function.getFunctionType().getReturnType(), inputs));
  function.setArgAttrsAttr(addEmptyAttrs(function.getArgAttrsAttr()));
  return function.front().addArgument(type, function.getLoc());
}

static LLVM::AllocaOp cloneInto(LLVM::LLVMFuncOp function,
                                LLVM::AllocaOp memory) {
  auto builder = OpBuilder::atBlockBegin(&function.front());
  IRMapping mapping;
  builder.clone(*memory.getArraySize().getDefiningOp(), mapping);
  return cast<LLVM::AllocaOp>(builder.clone(*memory, mapping));
}

using CallsByCallee = DenseMap<StringAttr, SmallVector<LLVM::CallOp>>;

/// Replaces the memory of each device function by that of its callers.
static LogicalResult passVariable(ModuleState &state, StringAttr name,
                                  ArrayRef<LLVM::AllocaOp> memories,
                                  CallsByCallee &calls) {
  auto getOwner = [](Operation *op) {
    return op->getParentOfType<LLVM::LLVMFuncOp>();
  };
  SmallVector<LLVM::AllocaOp> pending(memories);
  DenseMap<Operation *, Value> addresses;
  for (LLVM::AllocaOp memory : memories)
    addresses[getOwner(memory)] = memory;

  while (!pending.empty()) {
    LLVM::AllocaOp memory = pending.pop_back_val();
    LLVM::LLVMFuncOp function = getOwner(memory);
    if (function->hasAttr(NVVM::NVVMDialect::getKernelFuncAttrName()))
      continue;
    if (state.exposed.contains(function.getSymNameAttr()))
      return refuse(state.symbols.lookup(function.getSymNameAttr()))
             << "it needs a new parameter for '" << name.getValue()
             << "', a variable of each thread at module scope, but other code "
                "relies on its prototype";
    for (LLVM::CallOp call : calls[function.getSymNameAttr()]) {
      Value &address = addresses[getOwner(call)];
      if (!address)
        address = pending.emplace_back(cloneInto(getOwner(call), memory));
      call.getCalleeOperandsMutable().append(address);
      call.setArgAttrsAttr(addEmptyAttrs(call.getArgAttrsAttr()));
    }
    addresses[function] = addParameter(function, memory.getType());
    memory.replaceAllUsesWith(addresses[function]);
    memory.erase();
  }
  return success();
}

LogicalResult
lowering::passThreadVariables(ModuleState &state,
                              ArrayRef<LLVM::LLVMFuncOp> functions) {
  if (state.threadMemory.empty())
    return success();
  CallsByCallee calls;
  for (LLVM::LLVMFuncOp function : functions)
    function.walk([&](LLVM::CallOp call) {
      if (call.getCallee())
        calls[call.getCalleeAttr().getAttr()].push_back(call);
    });
  for (auto &[name, memories] : state.threadMemory)
    if (failed(passVariable(state, name, memories, calls)))
      return failure();
  return success();
}
