//===- Names.cpp - Choosing the names in a function -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Names.h"

#include "mlir/IR/Dominance.h"

#include <charconv>

using namespace mlir;
using namespace mlir::ptx;

SmallVector<Block *, 2> ptx::getWrittenSuccessors(Operation *op) {
  if (!op->hasSuccessors())
    return {};
  SmallVector<Block *, 2> successors(op->getSuccessors());
  if ((isa<FallthroughOp>(op) || getUntakenSuccessor(op)) &&
      successors.back() == op->getBlock()->getNextNode())
    successors.pop_back();
  return successors;
}

SmallVector<StringAttr, 1> ptx::getNamedSymbols(Operation *op) {
  Attribute holder;
  if (auto call = dyn_cast<CallOp>(op))
    holder = call.getCalleeAttr();
  else if (auto targets = dyn_cast<CallTargetsOp>(op))
    holder = targets.getCallees();
  else if (auto alias = dyn_cast<AliasOp>(op))
    return {alias.getAliasAttr().getAttr(), alias.getAliaseeAttr().getAttr()};
  else if (std::optional<Storage> storage = Storage::of(op))
    holder = storage->initializer;
  SmallVector<StringAttr, 1> names;
  if (holder)
    holder.walk(
        [&](FlatSymbolRefAttr name) { names.push_back(name.getAttr()); });
  return names;
}

FunctionNames::FunctionNames(FunctionOpInterface function,
                             const SymbolTable &symbols)
    : body(function.getFunctionBody()), symbols(symbols) {
  if (std::optional<Signature> signature = Signature::of(function))
    for (const Parameter &parameter : signature->parameters)
      parameters.push_back(&add(parameter.name, nullptr));
  collect();
  // Only a kernel may leave a parameter without a name.
  for (Name *parameter : parameters)
    if (parameter->name.empty() && !isa<KernelOp>(function))
      rename(*parameter);
  if (!assignScopes()) {
    hasScopes = false;
    assignScopes();
  }
  resolve();
}

//===----------------------------------------------------------------------===//
// Finding declarations and scopes
//===----------------------------------------------------------------------===//

FunctionNames::Name &FunctionNames::add(StringRef wish, Operation *op) {
  Name &name = all.emplace_back();
  name.name = wish;
  name.op = name.place = op;
  for (StringRef key : {wish, splitIndex(wish).first})
    if (Name *first = taken.try_emplace(key, &name).first->second;
        first != &name)
      first->hasRival = name.hasRival = true;
  if (op)
    declared[op] = &name;
  if (auto range = dyn_cast_or_null<RegOp>(op))
    name.indices = range.getIndices().value_or(ArrayRef<int64_t>());
  return name;
}

void FunctionNames::collect() {
  SmallVector<DeclaredHereOp> markers;
  for (Operation &op : body.getOps()) {
    if (isa<RegOp, VarOp, LabelOp, BranchTargetsOp, CallTargetsOp,
            CallPrototypeOp, ForwardFuncOp>(op))
      add(op.getAttrOfType<StringAttr>("name"), &op).isLabel = isa<LabelOp>(op);
    else if (auto marker = dyn_cast<DeclaredHereOp>(op))
      markers.push_back(marker);
  }
  for (DeclaredHereOp marker : markers)
    if (Name *name = declared.lookup(marker.getDeclared().getDefiningOp()))
      name->place = marker;

  // A label that a builder has yet to place is an empty block.
  for (Block &source : body) {
    if (source.empty())
      continue;
    for (Block *block : getWrittenSuccessors(&source.back())) {
      Name *&label = blockLabels[block];
      if (!label && !block->empty() && isa<LabelOp>(block->front()))
        label = declared.lookup(&block->front());
      if (!label) {
        label = &add("$L__BB", nullptr);
        label->isLabel = true;
        rename(*label);
      }
    }
  }
}

/// Fails if the markers do not pair up, or if a branch would enter a scope.
bool FunctionNames::assignScopes() {
  scopes.assign(1, Scope());
  DenseMap<Block *, unsigned> blockScopes;
  SmallVector<std::pair<Block *, unsigned>> branches;
  unsigned current = 0;
  for (Block &block : body) {
    blockScopes[&block] = current;
    if (block.empty())
      continue;
    for (Operation &op : block) {
      if (hasScopes && isa<ScopeBeginOp>(op)) {
        scopes.emplace_back().parent = current;
        current = scopes.size() - 1;
      } else if (hasScopes && isa<ScopeEndOp>(op)) {
        if (current == 0)
          return false;
        scopes[current].end = scopes.size();
        current = scopes[current].parent;
      } else if (isa<LabelOp>(op)) {
        scopes[current].labels.push_back(declared.lookup(&op));
      }
    }
    for (Block *successor : getWrittenSuccessors(&block.back()))
      branches.emplace_back(successor, current);
  }
  return current == 0 && llvm::all_of(branches, [&](const auto &branch) {
           unsigned outer = blockScopes.lookup(branch.first);
           return outer <= branch.second && branch.second < scopes[outer].end;
         });
}

//===----------------------------------------------------------------------===//
// Reading the function as the importer would
//===----------------------------------------------------------------------===//

bool FunctionNames::isTaken(StringRef name) const {
  return taken.contains(name) || symbols.lookup(name);
}

/// A new name ends in `_`, so that no range can cover it.
void FunctionNames::rename(Name &name) {
  if (name.isRenamed || isa_and_nonnull<ForwardFuncOp>(name.op))
    return;
  StringRef stem = name.name.empty() ? "param" : name.name;
  do
    name.name = saver.save(stem + "_" + Twine(++nextSuffix) + "_");
  while (isTaken(name.name));
  taken.try_emplace(name.name, &name);
  name.isRenamed = true;
}

void FunctionNames::enter(unsigned scope) {
  visible.push();
  visibleLabels.push();
  for (Name *label : scopes[scope].labels) {
    if (visibleLabels.lookup(label->name, /*onlyInnermost=*/true).declaration)
      rename(*label);
    visibleLabels.declare(label->name, label);
  }
}

void FunctionNames::declare(Name &name, unsigned scope) {
  name.isVisible = true;
  scopes[scope].others.push_back(&name);
  auto range = dyn_cast_or_null<RegOp>(name.op);
  if (std::optional<uint64_t> count = range ? range.getCount() : std::nullopt) {
    if (visible.findRangeClash(name.name, *count))
      rename(name);
    return visible.declareRange(name.name, *count, &name);
  }
  if (name.name.empty())
    return;
  // A function cannot be renamed, so the name that clashes with it is.
  if (Name *clash =
          visible.lookup(name.name, /*onlyInnermost=*/true).declaration)
    rename(isa_and_nonnull<ForwardFuncOp>(name.op) ? *clash : name);
  visible.declare(name.name, &name);
}

FunctionNames::Name *FunctionNames::find(Value value) const {
  // In value form, the function's results are parameters but no arguments.
  if (auto argument = dyn_cast<BlockArgument>(value))
    return argument.getOwner() == &body.front()
               ? parameters[parameters.size() - body.getNumArguments() +
                            argument.getArgNumber()]
               : nullptr;
  return declared.lookup(value.getDefiningOp());
}

StringRef FunctionNames::getName(Value value,
                                 SmallVectorImpl<char> &storage) const {
  Name *name = find(value);
  if (!name) {
    auto symbol = value.getDefiningOp<SymbolOp>();
    return symbol ? symbol.getSymbol() : "";
  }
  if (name->indices.empty())
    return name->name;
  constexpr size_t maxDigits = 20;
  storage.resize_for_overwrite(name->name.size() + maxDigits);
  int64_t index = name->indices[cast<OpResult>(value).getResultNumber()];
  char *digits = llvm::copy(name->name, storage.begin());
  char *end = std::to_chars(digits, storage.end(), index).ptr;
  return StringRef(storage.data(), end - storage.data());
}

/// Renames whatever would capture a name that is declared outside the function.
void FunctionNames::useGlobalName(StringRef name) {
  for (Name *local; (local = visible.lookup(name).declaration) &&
                    !isa_and_nonnull<ForwardFuncOp>(local->op);)
    rename(*local);
}

void FunctionNames::useSymbol(StringAttr symbol) {
  useGlobalName(symbol);
  if (!visible.lookup(symbol).declaration)
    usedSymbols.insert(symbol);
}

void FunctionNames::use(Value value) {
  if (auto address = value.getDefiningOp<AddressOp>())
    value = address.getBase();
  if (!value)
    return;
  Name *name = find(value);
  if (!name) {
    if (auto symbol = value.getDefiningOp<SymbolOp>())
      useSymbol(symbol.getSymbolAttr().getAttr());
    else if (auto special = value.getDefiningOp<SregOp>())
      useGlobalName(("%" + special.getBareName()).str());
    return;
  }
  if (!name->isVisible && name->place) {
    name->place = nullptr;
    hoisted.push_back(name->op);
  }
  if (!name->isVisible || name->name.empty())
    rename(*name);
  while (name->hasRival && !name->isRenamed) {
    SmallString<32> storage;
    Name *found = visible.lookup(getName(value, storage)).declaration;
    if (found == name)
      break;
    rename(found && !isa_and_nonnull<ForwardFuncOp>(found->op) ? *found
                                                               : *name);
  }
}

FunctionNames::Name *FunctionNames::useLabel(Block *block) {
  Name *label = blockLabels.lookup(block);
  Name *other = visible.lookup(label->name).declaration;
  if ((other && !other->isLabel) ||
      visibleLabels.lookup(label->name).declaration != label)
    rename(*label);
  return label;
}

void FunctionNames::useTable(BrxIdxOp branch) {
  SmallVector<Name *> labels;
  for (Block *block : getTakenSuccessors(branch))
    labels.push_back(blockLabels.lookup(block));
  Name *table = visible.lookup(branch.getTable().value_or("")).declaration;
  bool isNew = !table || !llvm::equal(table->labels, labels);
  if (isNew) {
    table = &add("$L__table", nullptr);
    rename(*table);
  }
  branchTables[branch] = {table, isNew};
}

void FunctionNames::visit(Operation *op, unsigned scope) {
  if (isa<AddressOp, LocOp>(op))
    return;
  auto instruction = dyn_cast<InstructionOpInterface>(op);
  Operation *declaration = instruction ? nullptr : getDeclarationAt(op);
  Operation *user = declaration ? declaration : op;
  if (instruction || declaration ||
      !(isa<DeclaredHereOp>(op) || declared.contains(op))) {
    for (Value operand : user->getOperands())
      use(operand);
    if (!instruction || isa<CallOp>(op))
      for (StringAttr symbol : getNamedSymbols(user))
        useSymbol(symbol);
  }
  if (instruction)
    for (const ISA::Term &term : instruction.getSyntaxAttr().getTerms())
      if (term.kind == ISA::Term::Kind::SpecialRegister)
        useGlobalName(("%" + term.getSpecialRegister().name).str());

  if (auto branch = dyn_cast<BrxIdxOp>(op))
    useTable(branch);
  for (Block *successor : getWrittenSuccessors(op))
    useLabel(successor);
  if (!declaration)
    return;

  Name &name = *declared.lookup(declaration);
  if (auto table = dyn_cast<BranchTargetsOp>(declaration)) {
    for (StringRef label : table.getLabels().getAsValueRange<StringAttr>())
      name.labels.push_back(visibleLabels.lookup(label).declaration);
    if (llvm::is_contained(name.labels, nullptr))
      name.labels.clear();
  }
  declare(name, scope);
}

void FunctionNames::resolve() {
  unsigned current = 0, last = 0;
  enter(current);
  for (Name *parameter : parameters)
    declare(*parameter, current);
  for (Operation &op : body.getOps()) {
    if (hasScopes && isa<ScopeBeginOp>(op)) {
      enter(current = ++last);
    } else if (hasScopes && isa<ScopeEndOp>(op)) {
      for (Name *name : scopes[current].others)
        name->isVisible = false;
      visible.pop();
      visibleLabels.pop();
      current = scopes[current].parent;
    } else {
      visit(&op, current);
    }
  }

  // At the top, a declaration needs what its initializer names to be there too.
  for (size_t index = 0; index < hoisted.size(); ++index) {
    for (StringAttr symbol : getNamedSymbols(hoisted[index])) {
      usedSymbols.insert(symbol);
      for (Name *parameter : parameters)
        if (parameter->name == symbol.getValue())
          rename(*parameter);
    }
    for (Value operand : hoisted[index]->getOperands()) {
      if (Name *name = find(operand); name && name->place) {
        name->isVisible = false;
        use(operand);
      }
    }
  }
  // A variable's initializer can name only those that dominate it.
  DominanceInfo dominance;
  DenseMap<Operation *, size_t> depths;
  for (Operation *op : hoisted)
    depths[op] = op->getNumOperands() == 0
                     ? 0
                     : llvm::count_if(hoisted, [&](Operation *other) {
                         return dominance.properlyDominates(other, op);
                       });
  llvm::sort(hoisted, [&](Operation *a, Operation *b) {
    return std::pair(depths[a], getName(a)) < std::pair(depths[b], getName(b));
  });
}

//===----------------------------------------------------------------------===//
// Answers
//===----------------------------------------------------------------------===//

Operation *FunctionNames::getDeclarationAt(Operation *op) const {
  auto marker = dyn_cast<DeclaredHereOp>(op);
  Name *name =
      declared.lookup(marker ? marker.getDeclared().getDefiningOp() : op);
  return name && name->place == op ? name->op : nullptr;
}

bool FunctionNames::needsNewLabel(Block *block) const {
  Name *label = blockLabels.lookup(block);
  return label && !label->op;
}

SmallVector<StringRef> FunctionNames::getLabels(BranchTargetsOp table) const {
  return llvm::map_to_vector(declared.lookup(table)->labels,
                             [](Name *label) { return label->name; });
}
