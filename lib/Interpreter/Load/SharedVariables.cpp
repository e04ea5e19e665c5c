//===- SharedVariables.cpp - The order of shared memory -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Load/SharedVariables.h"

namespace mlir::ptx::interpreter {

namespace {
/// The parts of shared memory, from the lowest address. Each holds its
/// variables in the order of the text.
enum class Part : uint8_t { Linked, OfKernel, OfModule, OfCallees };
} // namespace

static bool isDefinedInSharedMemory(const Storage &storage) {
  auto type = dyn_cast<VariableType>(storage.type);
  return type && type.getSpace() == StateSpace::Shared &&
         storage.linkage != Linkage::Extern;
}

SmallVector<std::pair<Operation *, Location>>
findSharedVariables(const ModuleLayout &layout, KernelOp kernel) {
  // By the variable itself if it is at module scope, or else by its function.
  DenseMap<Operation *, llvm::MapVector<Operation *, Location>> found;
  llvm::SetVector<Operation *> functions;
  functions.insert(kernel);
  for (size_t next = 0; next < functions.size(); ++next) {
    Operation *function = functions[next];
    function->walk([&](Operation *op) {
      if (auto call = dyn_cast<CallOp>(op); call && call.getCalleeAttr())
        functions.insert(layout.lookup(call.getCalleeAttr().getAttr()));
      if (!isa<SymbolOp, VarOp>(op) || op->use_empty())
        return;
      auto symbol = dyn_cast<SymbolOp>(op);
      Operation *named =
          symbol ? layout.lookup(symbol.getSymbolAttr().getAttr()) : op;
      if (std::optional<Storage> storage = Storage::of(named);
          storage && isDefinedInSharedMemory(*storage))
        found[symbol ? named : function].try_emplace(
            named, op->user_begin()->getLoc());
    });
  }

  auto getPart = [&](Operation *owner) {
    if (std::optional<Storage> storage = Storage::of(owner))
      return storage->linkage ? Part::Linked : Part::OfModule;
    return owner == kernel ? Part::OfKernel : Part::OfCallees;
  };
  SmallVector<std::pair<Operation *, Location>> variables;
  for (Part part :
       {Part::Linked, Part::OfKernel, Part::OfModule, Part::OfCallees})
    for (Operation &owner : *kernel->getBlock())
      if (found.contains(&owner) && getPart(&owner) == part)
        llvm::append_range(variables, found[&owner]);
  return variables;
}

} // namespace mlir::ptx::interpreter
