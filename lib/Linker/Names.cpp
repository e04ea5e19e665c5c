//===- Names.cpp - Keeping the names of modules apart ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Steps.h"
#include "mlir/IR/AttrTypeSubElements.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::linker;

using NameSet = DenseSet<StringAttr>;
using NameMapper = function_ref<StringAttr(StringAttr)>;

static void mapAttr(Operation *op, StringAttr key, NameMapper map) {
  if (auto name = op->getAttrOfType<StringAttr>(key))
    if (StringAttr other = map(name); other != name)
      op->setAttr(key, other);
}

/// Replaces each name that `op` declares.
static void mapDeclaredNames(Operation *op, NameMapper map) {
  if (auto label = dyn_cast<LabelOp>(op))
    return mapAttr(op, label.getNameAttrName(), map);
  if (auto variable = dyn_cast<VarOp>(op))
    return mapAttr(op, variable.getNameAttrName(), map);
  if (auto global = dyn_cast<GlobalOp>(op))
    return mapAttr(op, global.getSymNameAttrName(), map);
  if (!isa<FuncOp, KernelOp>(op))
    return;
  auto function = cast<FunctionOpInterface>(op);
  mapAttr(op,
          StringAttr::get(op->getContext(), SymbolTable::getSymbolAttrName()),
          map);
  StringRef key = PTXDialect::NameAttrHelper::getNameStr();
  for (unsigned index = 0; index < function.getNumArguments(); ++index)
    if (auto name = function.getArgAttrOfType<StringAttr>(index, key))
      if (StringAttr other = map(name); other != name)
        function.setArgAttr(index, key, other);
}

/// Replaces each name that debug data in `op` refers to.
static void mapDebugNames(Operation *op, NameMapper map) {
  if (auto loc = dyn_cast<LocOp>(op)) {
    mapAttr(op, loc.getFunctionNameAttrName(), map);
  } else if (auto reference = dyn_cast<DataRefOp>(op)) {
    mapAttr(op, reference.getNameAttrName(), map);
    mapAttr(op, reference.getMinusAttrName(), map);
  }
}

static void rename(ptx::ModuleOp module,
                   const DenseMap<StringAttr, StringAttr> &newNames) {
  auto map = [&](StringAttr name) { return newNames.lookup_or(name, name); };
  AttrTypeReplacer symbols;
  symbols.addReplacement([&](FlatSymbolRefAttr symbol) {
    return FlatSymbolRefAttr::get(map(symbol.getAttr()));
  });
  module.walk([&](Operation *op) {
    mapDeclaredNames(op, map);
    mapDebugNames(op, map);
    if (auto forward = dyn_cast<ForwardFuncOp>(op)) {
      mapAttr(op, forward.getNameAttrName(), map);
    } else if (auto table = dyn_cast<BranchTargetsOp>(op)) {
      SmallVector<Attribute> labels;
      for (auto label : table.getLabels().getAsRange<StringAttr>())
        labels.push_back(map(label));
      table.setLabelsAttr(ArrayAttr::get(op->getContext(), labels));
    } else if (isa<SymbolUserOpInterface>(op)) {
      // Unlike the replacer's own walk, this reaches properties.
      for (NamedAttribute attribute : op->getAttrDictionary())
        if (Attribute other = symbols.replace(attribute.getValue());
            other != attribute.getValue())
          op->setAttr(attribute.getName(), other);
    }
  });
}

/// In the order of the text, with repetitions.
static std::vector<StringAttr>
collectNames(ptx::ModuleOp module, void (&mapNames)(Operation *, NameMapper)) {
  std::vector<StringAttr> names;
  module.walk<WalkOrder::PreOrder>([&](Operation *op) {
    mapNames(op, [&](StringAttr name) { return names.emplace_back(name); });
  });
  return names;
}

NameSet linker::getDeclaredNames(ptx::ModuleOp module) {
  return NameSet(llvm::from_range, collectNames(module, mapDeclaredNames));
}

void linker::renameClashes(Modules modules) {
  // The assembler looks up `debugNames` in the whole module, whatever their
  // scope.
  NameSet taken, debugNames, symbolNames;
  SmallVector<NameSet> publicNames;
  for (ptx::ModuleOp module : modules) {
    taken.insert_range(collectNames(module, mapDeclaredNames));
    debugNames.insert_range(collectNames(module, mapDebugNames));
    for (SectionOp section : module.getOps<SectionOp>())
      for (LabelOp label : section.getOps<LabelOp>())
        debugNames.insert(label.getNameAttr());
    NameSet &own = publicNames.emplace_back();
    for (const PublicSymbol &symbol : PublicSymbol::collect(module))
      own.insert(symbol.name);
    symbolNames.insert_range(own);
  }

  NameSet earlierNames = symbolNames;
  for (auto [index, module, own] : llvm::enumerate(modules, publicNames)) {
    SymbolTable symbols(module);
    DenseMap<StringAttr, StringAttr> newNames;
    std::vector<StringAttr> names = collectNames(module, mapDeclaredNames);
    for (StringAttr name : names) {
      Operation *symbol = symbols.lookup(name);
      bool clashes = (symbol && symbolNames.contains(name)) ||
                     (debugNames.contains(name) && earlierNames.contains(name));
      if (!clashes || own.contains(name) || newNames.contains(name))
        continue;
      StringAttr &fresh = newNames[name];
      for (size_t suffix = index; !fresh || !taken.insert(fresh).second;
           ++suffix)
        fresh = StringAttr::get(module.getContext(),
                                name.getValue() + "$" + Twine(suffix));
      // The host launches even a private kernel by its name.
      if (isa_and_nonnull<KernelOp>(symbol))
        emitWarning(symbol->getLoc())
            << "another module uses the name of the private kernel '"
            << name.getValue() << "', which becomes '" << fresh.getValue()
            << "'";
    }
    earlierNames.insert_range(names);
    for (StringAttr name : names)
      if (symbols.lookup(name))
        symbolNames.insert(name);
    if (!newNames.empty())
      rename(module, newNames);
  }
}
