//===- LoadKernel.cpp - Finds all that a kernel reaches -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Load/Loader.h"
#include "Load/SharedVariables.h"
#include "ptx/Dialect/PTX/IR/Variables.h"

namespace mlir::ptx::interpreter {

KernelLoader::KernelLoader(const ModuleLayout &layout)
    : layout(layout), program(layout.addressSize) {
  program.constantBank = layout.constantBank;
  sharedBase = sharedAddresses[{false, 0, RowKind::Narrow}] =
      addRegister(RowKind::Narrow);
  dynamicSharedBase = sharedAddresses[{true, 0, RowKind::Narrow}] =
      addRegister(RowKind::Narrow);
  for (auto global : ptx::ModuleOp(layout.module).getOps<GlobalOp>())
    if (auto type = dyn_cast<RegisterType>(global.getType()))
      registers[global.getSymNameAttr()] = addRegisters(type);
}

void KernelLoader::fail(Location location, const Twine &message) {
  if (fault)
    return;
  fault = makeRefusal(location, message);
  fault->stack.front().function = program.info.name;
}

bool KernelLoader::hasOldFloats() {
  const ISA::Target *target =
      ISA::Target::lookup(ptx::ModuleOp(layout.module).getTarget());
  return target && target->number < 20;
}

Register KernelLoader::addRegister(RowKind kind) {
  return {std::exchange(numRows, numRows + (kind == RowKind::Wide ? 2 : 1)),
          kind};
}

SmallVector<Register, 2> KernelLoader::addRegisters(RegisterType type) {
  SmallVector<Register, 2> added;
  for (unsigned i = 0; i < type.getLanes() * countWords(type.getDataType());
       ++i)
    added.push_back(addRegister(getRowKind(type.getDataType())));
  return added;
}

Register KernelLoader::getConstant(Word value, RowKind kind) {
  auto [entry, isNew] = constants.try_emplace({value, kind});
  if (isNew)
    entry->second = addRegister(kind);
  return entry->second;
}

Register KernelLoader::getSpecialRegister(const ISA::SpecialRegister &special,
                                          unsigned component,
                                          const SpecialReader &reader) {
  auto [entry, isNew] =
      specialRegisters.try_emplace({special.getIndex(), component});
  if (isNew) {
    entry->second = addRegister(getRowKind(special.type));
    program.specialRegisters.emplace_back(entry->second, reader);
  }
  if (needsReservedShared(special) && program.reservedShared == 0)
    program.reservedShared =
        reserve(program.staticSharedBytes, reservedSharedBytes, 16);
  return entry->second;
}

std::optional<Register> KernelLoader::getFixedAddress(const Operand &address,
                                                      RowKind kind) {
  Register base = address.registers.front();
  if (base.isZero())
    return getConstant(address.offset, kind);
  bool isDynamic = base.row == dynamicSharedBase.row;
  if (!isDynamic && base.row != sharedBase.row)
    return std::nullopt;
  auto [entry, isNew] =
      sharedAddresses.try_emplace({isDynamic, address.offset, kind});
  if (isNew)
    entry->second = addRegister(kind);
  return entry->second;
}

uint32_t KernelLoader::getMeeting(const ISA::Variant &variant) {
  return meetings
      .try_emplace({&variant.getForm(), variant.getSlots().vec()},
                   meetings.size())
      .first->second;
}

uint32_t KernelLoader::getFile(StringRef name) {
  auto [entry, isNew] = files.try_emplace(name, program.files.size());
  if (isNew)
    program.files.push_back(name.str());
  return entry->second;
}

Operand KernelLoader::allocate(Operation *op, const Storage &storage,
                               Location use) {
  auto type = cast<VariableType>(storage.type);
  Operand address{{Register::getZero()}};
  address.space = type.getSpace();
  auto refuse = [&](const Twine &reason) {
    fail(use, "cannot use '" + storage.name.getValue() + "': " + reason);
    return address;
  };
  if (const auto *placed = layout.variables.find(op);
      placed != layout.variables.end()) {
    address.offset = placed->second.address;
    return placed->second.refusal.empty() ? address
                                          : refuse(placed->second.refusal);
  }

  Word alignment = type.getEffectiveAlignment();
  bool isShared = address.space == StateSpace::Shared;
  if (address.space == StateSpace::Texture)
    return refuse("the device takes textures and surfaces only as objects");
  if (isShared && type.isUnsized()) {
    dynamicSharedAlignment = std::max(dynamicSharedAlignment, alignment);
    address.registers = {dynamicSharedBase};
    address.variable = program.variables.size();
    program.variables.push_back({storage.name.str(), address.space});
    program.variables.back().isDynamic = true;
    return address;
  }
  if (storage.linkage == Linkage::Extern)
    return refuse("the module does not define it");
  if (storage.initializer)
    return refuse("only '.global' and '.const' variables can be initialized");

  Word &used = isShared ? program.staticSharedBytes : program.staticLocalBytes;
  address.offset = reserve(used, type.getSize(), alignment);
  address.variable = program.variables.size();
  program.variables.push_back(
      {storage.name.str(), address.space, address.offset, type.getSize()});
  if (isShared)
    address.registers = {sharedBase};
  if (used > (isShared ? maxSegmentBytes : maxStackBytes))
    return refuse("it does not fit in " + ISA::getName(address.space) +
                  " memory");
  return address;
}

unsigned KernelLoader::getFunctionIndex(Operation *op) {
  auto [entry, isNew] = program.functionIndices.try_emplace(
      layout.functionAddresses.lookup(op), program.functions.size());
  if (isNew) {
    Function &function = program.functions.emplace_back();
    function.name = SymbolTable::getSymbolName(op).str();
    if (cast<FunctionOpInterface>(op).isExternal())
      function.systemCall = SystemCall::lookup(function.name);
    // What `vprintf` prints and `malloc` gives depends on the order of blocks.
    program.showsOrder |=
        function.systemCall && function.name != "__assertfail";
  }
  return entry->second;
}

Operand KernelLoader::getAddress(Operation *op, Location use) {
  if (std::optional<Storage> storage = Storage::of(op)) {
    if (auto known = variables.find(op); known != variables.end())
      return known->second;
    Operand address = allocate(op, *storage, use);
    return hasFailed() ? address : variables[op] = address;
  }
  Operand address{{Register::getZero()}};
  address.offset = layout.functionAddresses.lookup(op);
  return address;
}

void KernelLoader::noteCall(Operation *function, Location use) {
  unsigned index = getFunctionIndex(function);
  if (!cast<FunctionOpInterface>(function).isExternal())
    calledFunctions.insert(function);
  else if (!program.functions[index].systemCall)
    fail(use, "cannot call '" + program.functions[index].name +
                  "', which the module does not define");
}

void KernelLoader::loadFunctions() {
  size_t next = 0;
  auto loadNext = [&] {
    auto op = cast<FunctionOpInterface>(calledFunctions[next++]);
    unsigned index = getFunctionIndex(op);
    Function function = FunctionLoader(*this, op, index).load();
    return &(program.functions[index] = std::move(function));
  };
  while (next < calledFunctions.size() && !fault)
    loadNext();
  if (fault || !hasIndirectCall)
    return;

  // A pointer may come from another kernel. Few of these functions are ever
  // called, so one that cannot run faults only when it is.
  for (Operation *op : layout.escapedFunctions) {
    getFunctionIndex(op);
    if (auto function = dyn_cast<FuncOp>(op);
        function && !function.isExternal())
      calledFunctions.insert(op);
  }
  while (next < calledFunctions.size()) {
    Function *function = loadNext();
    if (std::optional<Fault> refusal = std::exchange(fault, std::nullopt))
      function->refusal =
          refusal->stack.front().place.str() + ": " + refusal->message;
  }
}

void KernelLoader::finishRegisters() {
  program.info.staticSharedBytes =
      program.staticSharedBytes -
      (program.reservedShared ? reservedSharedBytes : 0);
  Word dynamicStart =
      reserve(program.staticSharedBytes, 0, dynamicSharedAlignment);
  for (Variable &variable : program.variables)
    if (variable.isDynamic)
      variable.address = dynamicStart;
  for (const auto &[key, reg] : sharedAddresses) {
    Word address =
        std::get<Word>(key) + (std::get<bool>(key) ? dynamicStart : 0);
    program.specialRegisters.push_back(
        {reg, {[=](Warp &warp, unsigned) {
           return address + (Word(warp.block.rank) << rankShift);
         }}});
  }
  program.initialRegisters.resize(numRows);
  for (const auto &[key, reg] : constants)
    program.initialRegisters.fill(reg, key.first);
}

llvm::Expected<Program> KernelLoader::load(KernelOp kernel) {
  // At this limit, the register files of one block take 8 GiB.
  constexpr uint32_t maxRows = 1 << 21;

  program.info = describeKernel(kernel);
  if (ptx::ModuleOp(layout.module).hasOption("map_f64_to_f32"))
    fail(layout.module->getLoc(),
         "the interpreter does not follow 'map_f64_to_f32'");
  if (program.info.getParameterBytes() > kernelParameterStart)
    fail(kernel.getLoc(), "the kernel's parameters are too large");
  for (auto [variable, use] : findSharedVariables(layout, kernel))
    getAddress(variable, use);
  noteCall(kernel, kernel.getLoc());
  loadFunctions();
  if (numRows <= maxRows)
    finishRegisters();
  if (program.staticSharedBytes > maxSegmentBytes / 2 || numRows > maxRows)
    fail(kernel.getLoc(), "the kernel needs more shared memory or registers "
                          "than the interpreter has");
  if (fault)
    return makeError(std::move(*fault));
  program.info.localBytes =
      program.staticLocalBytes + program.functions.front().frameSize;
  return std::move(program);
}

llvm::Expected<Program> decodeKernel(const ModuleLayout &layout,
                                     KernelOp kernel) {
  return KernelLoader(layout).load(kernel);
}

} // namespace mlir::ptx::interpreter
