//===- ModuleNeeds.cpp - What modules need to run -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Dialect/PTX/Transforms/ModuleNeeds.h"

#include "ptx/Dialect/PTX/IR/Checks.h"
#include "ptx/Dialect/PTX/IR/PTXOps.h"

using namespace mlir;
using namespace mlir::ptx;

void ModuleNeeds::add(Operation *op, const ISA::Support &needed) {
  support &= needed;
  if (llvm::none_of(needs,
                    [&](const Need &need) { return need.support == needed; }))
    needs.push_back({op, needed});
}

std::vector<ModuleNeeds> ModuleNeeds::collect(Operation *root) {
  std::vector<ModuleNeeds> modules;
  DenseMap<Operation *, size_t> indices;
  SymbolTableCollection symbols;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    Operation *module = isa_and_nonnull<PTXDialect>(op->getDialect())
                            ? SymbolTable::getNearestSymbolTable(op)
                            : nullptr;
    if (!module)
      return;
    auto [entry, isNew] = indices.try_emplace(module, modules.size());
    if (isNew)
      modules.push_back(ModuleNeeds(module));
    ModuleNeeds &found = modules[entry->second];
    found.ops.push_back(op);
    found.add(op, ptx::getSupport(op));
    if (auto symbol = dyn_cast<SymbolOp>(op);
        symbol &&
        symbols.lookupSymbolIn<KernelOp>(module, symbol.getSymbolAttr()))
      found.add(op, ISA::getSupport(ISA::Feature::KernelAddress));
  });
  return modules;
}

const ISA::Target *ModuleNeeds::getLeastTarget(unsigned least) const {
  // For each chip, the table lists the plain target, then `f`, then `a`.
  for (const ISA::Target &target : ISA::Target::all())
    if (!target.obscure && target.number >= least &&
        support.getLeastVersion(target))
      return &target;
  return nullptr;
}

void ptx::setPlatform(Operation *module, ISA::Version version,
                      const ISA::Target &target) {
  Builder builder(module);
  if (auto file = dyn_cast<ptx::ModuleOp>(module)) {
    file.setVersion(version.str());
    file.setTarget(target.name);
    file.setFuture(false);
    file.walk([](TargetOp change) { change.erase(); });
    return;
  }
  module->setDiscardableAttr(PTXDialect::VersionAttrHelper::getNameStr(),
                             builder.getStringAttr(version.str()));
  module->setDiscardableAttr(PTXDialect::TargetAttrHelper::getNameStr(),
                             builder.getStringAttr(target.name));
}
