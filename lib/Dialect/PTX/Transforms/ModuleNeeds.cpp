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

void ModuleNeeds::add(Need need) {
  support &= need.support;
  if (llvm::none_of(needs, [&](const Need &other) {
        return other.support == need.support;
      }))
    needs.push_back(std::move(need));
}

std::vector<ModuleNeeds> ModuleNeeds::collect(Operation *root) {
  std::vector<ModuleNeeds> modules;
  DenseMap<Operation *, size_t> indices;
  SymbolTableCollection symbols;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    bool isOurs = isa_and_nonnull<PTXDialect>(op->getDialect());
    std::vector<Need> foreign;
    if (auto *interface = dyn_cast_or_null<NeedsInterface>(op->getDialect()))
      foreign = interface->getNeeds(op);
    Operation *module = isOurs || !foreign.empty()
                            ? SymbolTable::getNearestSymbolTable(op)
                            : nullptr;
    if (!module)
      return;
    auto [entry, isNew] = indices.try_emplace(module, modules.size());
    if (isNew)
      modules.push_back(ModuleNeeds(module));
    ModuleNeeds &found = modules[entry->second];
    for (Need &need : foreign)
      found.add(std::move(need));
    if (!isOurs)
      return;
    found.ops.push_back(op);
    found.add({op, ptx::getSupport(op)});
    if (auto symbol = dyn_cast<SymbolOp>(op);
        symbol &&
        symbols.lookupSymbolIn<KernelOp>(module, symbol.getSymbolAttr()))
      found.add({op, ISA::getSupport(ISA::Feature::KernelAddress)});
  });
  return modules;
}

const ISA::Target *ModuleNeeds::getLeastTarget(unsigned least) const {
  return ptx::getLeastTarget(support, least);
}

const ISA::Target *ptx::getLeastTarget(const ISA::Support &support,
                                       unsigned least) {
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
