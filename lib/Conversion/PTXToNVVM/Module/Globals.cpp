//===- Globals.cpp - Lowering the variables of a module -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "InitialValue.h"
#include "Module.h"
#include "ptx/Target/PTX/Export.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::lowering;
using ISA::StateSpace;

//===----------------------------------------------------------------------===//
// Variables of functions
//===----------------------------------------------------------------------===//

void lowering::hoistVariables(ModuleState &state) {
  SmallVector<VarOp> variables;
  DenseMap<Value, GlobalOp> globals;
  for (Operation *op : findOps(state.module, llvm::IsaPred<VarOp>)) {
    auto variable = cast<VarOp>(op);
    StateSpace space = variable.getType().getSpace();
    if (space != StateSpace::Local && space != StateSpace::Param)
      variables.push_back(variable);
  }
  OpBuilder builder(state.module.getContext());
  for (VarOp variable : variables) {
    Operation *function = variable->getParentOfType<FunctionOpInterface>();
    auto global = GlobalOp::create(
        builder, variable.getLoc(), variable.getNameAttr(),
        TypeAttr::get(variable.getType()), LinkageAttr(),
        variable.getInitializerAttr(), variable.getManagedAttr(),
        variable.getUnifiedAttr(), variable.getBankAttr());
    state.symbols.insert(globals[variable] = global, function->getIterator());
  }

  for (VarOp variable : variables) {
    AttrTypeReplacer replacer;
    replacer.addReplacement([&](AddressOfAttr address) {
      auto number = dyn_cast<IntegerAttr>(address.getSymbol());
      Attribute symbol =
          number ? FlatSymbolRefAttr::get(
                       globals[variable.getReferenced()[number.getInt()]])
                 : address.getSymbol();
      return AddressOfAttr::get(address.getContext(), symbol,
                                address.getGeneric(), address.getOffset(),
                                address.getMask());
    });
    if (!variable.getReferenced().empty())
      globals[variable].setInitializerAttr(
          replacer.replace(variable.getInitializerAttr()));
  }
  for (VarOp variable : variables) {
    builder.setInsertionPoint(variable);
    variable.replaceAllUsesWith(SymbolOp::create(builder, variable.getLoc(),
                                                 variable.getType(),
                                                 globals[variable].getSymName())
                                    .getResult());
    variable.erase();
  }
}

//===----------------------------------------------------------------------===//
// Variables that LLVM has a form for
//===----------------------------------------------------------------------===//

static Value createAddress(ModuleState &state, OpBuilder &builder, Location loc,
                           AddressOfAttr address) {
  MLIRContext *context = builder.getContext();
  auto name = cast<FlatSymbolRefAttr>(address.getSymbol());
  // LLVM would write the address of an alias as that of a variable.
  name = FlatSymbolRefAttr::get(
      state.aliasees.lookup_or(name.getAttr(), name.getAttr()));
  auto global = state.symbols.lookup<GlobalOp>(name.getAttr());
  Value pointer = LLVM::AddressOfOp::create(
      builder, loc,
      getPointerType(context, global ? getValueInfo(global.getType()).space
                                     : StateSpace::Generic),
      name);
  if (address.getGeneric())
    pointer = LLVM::AddrSpaceCastOp::create(builder, loc,
                                            getPointerType(context), pointer);
  if (IntegerAttr offset = address.getOffset())
    pointer = LLVM::GEPOp::create(
        builder, loc, pointer.getType(), builder.getI8Type(), pointer,
        ValueRange{LLVM::ConstantOp::create(builder, loc, offset)});
  return pointer;
}

static Value createStructure(OpBuilder &builder, Location loc,
                             ValueRange fields) {
  // LLVM copies a whole constant to insert one field, so a long structure is
  // made of shorter ones.
  constexpr size_t maxFields = 64;
  if (fields.size() > maxFields) {
    SmallVector<Value> parts;
    for (size_t first = 0; first < fields.size(); first += maxFields)
      parts.push_back(createStructure(
          builder, loc, fields.drop_front(first).take_front(maxFields)));
    return createStructure(builder, loc, parts);
  }
  auto type = LLVM::LLVMStructType::getLiteral(
      builder.getContext(), llvm::to_vector(fields.getTypes()),
      /*isPacked=*/true);
  Value all = LLVM::PoisonOp::create(builder, loc, type);
  for (auto [index, field] : llvm::enumerate(fields))
    all = LLVM::InsertValueOp::create(builder, loc, all, field,
                                      static_cast<int64_t>(index));
  return all;
}

/// Fills the initializer region with a packed structure of bytes and addresses.
static void createInitializer(ModuleState &state, LLVM::GlobalOp global,
                              const InitialValue &value) {
  OpBuilder builder(global.getContext());
  Location loc = global.getLoc();
  builder.createBlock(&global.getInitializerRegion());
  SmallVector<Value> fields;
  uint64_t done = 0;
  auto getBytesType = [&](uint64_t size) {
    return LLVM::LLVMArrayType::get(builder.getI8Type(), size);
  };
  auto addBytesUpTo = [&](uint64_t end) {
    if (end > done)
      fields.push_back(LLVM::ConstantOp::create(
          builder, loc, getBytesType(end - done),
          builder.getStringAttr(StringRef(value.bytes).slice(done, end))));
  };
  for (auto [offset, address] : value.addresses) {
    addBytesUpTo(offset);
    fields.push_back(createAddress(state, builder, loc, address));
    done = offset + 8;
  }
  addBytesUpTo(value.bytes.size());
  if (value.size > value.bytes.size())
    fields.push_back(LLVM::ZeroOp::create(
        builder, loc, getBytesType(value.size - value.bytes.size())));

  Value all = createStructure(builder, loc, fields);
  LLVM::ReturnOp::create(builder, loc, all);
  global.setGlobalType(all.getType());
}

static void lowerGlobal(ModuleState &state, GlobalOp op,
                        const InitialValue &value) {
  OpBuilder builder = state.builder;
  auto type = cast<VariableType>(op.getType());
  auto bytes = LLVM::LLVMArrayType::get(builder.getI8Type(), value.size);
  auto global = LLVM::GlobalOp::create(
      builder, op.getLoc(), bytes, /*isConstant=*/false,
      getLLVMLinkage(op.getLinkage()), op.getSymName(), Attribute(),
      type.getEffectiveAlignment(), *getAddressSpace(type.getSpace()));
  if (op.getLinkage() == Linkage::Extern)
    return;

  bool isHostVisible = type.getSpace() == StateSpace::Global ||
                       type.getSpace() == StateSpace::Const;
  global.setExternallyInitialized(isHostVisible);
  if (isHostVisible && !op.getLinkage())
    state.kept.push_back(global);
  if (value.addresses.empty() && value.bytes.size() == value.size)
    return global.setValueAttr(builder.getStringAttr(value.bytes));
  if (!value.bytes.empty())
    return createInitializer(state, global, value);
  builder.createBlock(&global.getInitializerRegion());
  LLVM::ReturnOp::create(
      builder, op.getLoc(),
      isHostVisible
          ? LLVM::ZeroOp::create(builder, op.getLoc(), bytes).getResult()
          : LLVM::UndefOp::create(builder, op.getLoc(), bytes).getResult());
}

static std::optional<InitialValue> getInitialValue(GlobalOp op) {
  auto type = cast<VariableType>(op.getType());
  if (op.getManaged() || op.getUnified() ||
      ISA::getKind(getValueInfo(type).type) == ISA::TypeKind::Handle ||
      (op.getLinkage() == Linkage::Common && op.getInitializer()))
    return std::nullopt;
  return InitialValue::of(type, op.getInitializerAttr());
}

//===----------------------------------------------------------------------===//
// Variables that stay PTX
//===----------------------------------------------------------------------===//

static SmallVector<StringAttr> getNamedSymbols(GlobalOp global) {
  SetVector<StringAttr> names;
  if (Attribute initializer = global.getInitializerAttr())
    initializer.walk(
        [&](FlatSymbolRefAttr name) { names.insert(name.getAttr()); });
  return SmallVector<StringAttr>(names.getArrayRef());
}

/// The variables on or behind a circle of initializers, which LLVM refuses.
static DenseSet<Operation *> findCircular(ModuleState &state) {
  DenseMap<Operation *, unsigned> numNamers;
  DenseSet<Operation *> left;
  auto forEachNamed = [&](Operation *op,
                          function_ref<void(Operation *)> visit) {
    for (StringAttr name : getNamedSymbols(cast<GlobalOp>(op)))
      if (auto named = state.symbols.lookup<GlobalOp>(name))
        visit(named);
  };
  for (auto global : state.module.getOps<GlobalOp>()) {
    left.insert(global);
    forEachNamed(global, [&](Operation *named) { ++numNamers[named]; });
  }
  auto free = llvm::filter_to_vector(std::as_const(left), [&](Operation *op) {
    return !numNamers.contains(op);
  });
  while (!free.empty()) {
    left.erase(free.back());
    forEachNamed(free.pop_back_val(), [&](Operation *named) {
      if (--numNamers[named] == 0)
        free.push_back(named);
    });
  }
  return left;
}

/// The module's assembly stands above all that LLVM declares.
static LogicalResult declareInAssembly(ModuleState &state) {
  OwningOpRef<ptx::ModuleOp> holder = state.module.cloneWithoutRegions();
  Block &body = holder->getBodyRegion().emplaceBlock();
  for (Operation &op : state.module.getOps()) {
    std::optional<Storage> storage = Storage::of(&op);
    if (!storage || !state.textual.contains(storage->name))
      continue;
    if (auto global = dyn_cast<GlobalOp>(op))
      for (StringAttr name : getNamedSymbols(global))
        if (!state.textual.contains(name))
          return refuse(&op) << "LLVM cannot declare it, or one that shares an "
                                "initializer's addresses with it, "
                                "and so it cannot name the function '"
                             << name.getValue() << "'";
    body.push_back(op.clone());
  }
  auto print = [&](ptx::ModuleOp module, std::string &text) {
    llvm::raw_string_ostream os(text);
    return exportPTX(module, os, {/*useLayout=*/false});
  };
  std::string text, header;
  if (failed(print(*holder, text)))
    return failure();
  body.clear();
  if (failed(print(*holder, header)))
    return failure();
  for (StringRef line :
       llvm::split(StringRef(text).drop_front(header.size()), '\n'))
    if (!line.empty())
      state.assembly.push_back(state.builder.getStringAttr(line));
  return success();
}

LogicalResult lowering::lowerGlobals(ModuleState &state) {
  // A global of LLVM and one in the module's assembly cannot name each other.
  // So variables that are connected by initializers all go the same way.
  llvm::EquivalenceClasses<Operation *> groups;
  DenseSet<Operation *> circular = findCircular(state);
  SmallVector<std::pair<GlobalOp, std::optional<InitialValue>>, 0> globals;
  for (auto global : state.module.getOps<GlobalOp>()) {
    globals.emplace_back(global, circular.contains(global)
                                     ? std::nullopt
                                     : getInitialValue(global));
    groups.unionSets(global, globals.back().second
                                 ? global.getOperation()
                                 : state.module.getOperation());
    for (StringAttr name : getNamedSymbols(global))
      if (auto named = state.symbols.lookup<GlobalOp>(name))
        groups.unionSets(global, named);
  }
  for (auto &[global, value] : globals) {
    if (groups.isEquivalent(global, state.module))
      state.textual.insert(global.getSymNameAttr());
    else
      lowerGlobal(state, global, *value);
  }
  return state.textual.empty() ? success() : declareInAssembly(state);
}
