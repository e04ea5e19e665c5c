//===- Kernel.cpp - Finds a kernel and all that it reaches ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Interpreter/Kernel.h"

#include "Loader.h"
#include "ptx/Dialect/PTX/Transforms/Transforms.h"

namespace mlir::ptx::interpreter {

//===----------------------------------------------------------------------===//
// Rows and functions
//===----------------------------------------------------------------------===//

ModuleLoader::ModuleLoader(ptx::ModuleOp module)
    : module(module), symbols(module), dynamicSharedRow(addRows()) {
  program.addressSize = module.getAddressSize().value_or(32);
  for (auto alias : module.getOps<AliasOp>())
    aliases[alias.getAliasAttr().getAttr()] = alias.getAliaseeAttr().getAttr();
  // These must lie outside the rows that a recursive call restores.
  for (auto global : module.getOps<GlobalOp>())
    if (auto type = dyn_cast<RegisterType>(global.getType()))
      registers[global.getSymNameAttr()] = addRegister(type);
}

void ModuleLoader::fail(Location location, const Twine &message) {
  if (!std::exchange(failed, true))
    emitError(location) << message;
}

bool ModuleLoader::hasOldFloats() {
  const ISA::Target *target = ISA::Target::lookup(module.getTarget());
  return target && target->number < 20;
}

RowIndex ModuleLoader::addRows(unsigned count) {
  return std::exchange(program.numRows, program.numRows + count);
}

RowIndex ModuleLoader::addRegister(RegisterType type) {
  return addRows(type.getLanes() * countWords(type.getDataType()));
}

RowIndex ModuleLoader::getConstant(Word value) {
  auto [entry, isNew] = constants.try_emplace(value, program.numRows);
  if (isNew)
    program.constantRows.emplace_back(addRows(), value);
  return entry->second;
}

RowIndex ModuleLoader::getSpecialRow(const ISA::SpecialRegister &special,
                                     unsigned component,
                                     const SpecialReader &reader) {
  auto [entry, isNew] =
      specialRows.try_emplace({special.getIndex(), component}, program.numRows);
  if (isNew)
    program.specialRows.emplace_back(addRows(), reader);
  if (needsReservedShared(special) && program.reservedShared == 0)
    program.reservedShared =
        reserve(program.staticSharedBytes, reservedSharedBytes, 16);
  return entry->second;
}

uint32_t ModuleLoader::getMeeting(const ISA::Variant &variant) {
  return meetings
      .try_emplace({&variant.getForm(), variant.getSlots().vec()},
                   meetings.size())
      .first->second;
}

Operation *ModuleLoader::lookup(StringAttr name) {
  return symbols.lookup(aliases.lookup_or(name, name));
}

unsigned ModuleLoader::getFunctionIndex(Operation *op) {
  auto [entry, isNew] = functionIndices.try_emplace(op, functions.size());
  if (isNew) {
    functions.push_back(op);
    Function &function = program.functions.emplace_back();
    function.name = SymbolTable::getSymbolName(op).str();
    if (cast<FunctionOpInterface>(op).isExternal())
      function.systemCall = SystemCall::lookup(function.name);
  }
  return entry->second;
}

Operand ModuleLoader::getAddress(Operation *op, Location use) {
  if (std::optional<Storage> storage = Storage::of(op)) {
    if (!variables.contains(op))
      variables.insert({op, allocate(op, *storage, use)});
    return variables[op];
  }
  Operand address{{ZeroRow}};
  address.offset = functionStart + getFunctionIndex(op);
  return address;
}

void ModuleLoader::noteCall(Operation *function, Location use) {
  unsigned index = getFunctionIndex(function);
  if (!cast<FunctionOpInterface>(function).isExternal())
    calledFunctions.insert(function);
  else if (!program.functions[index].systemCall)
    fail(use, "cannot call '" + program.functions[index].name +
                  "', which the module does not define");
}

void ModuleLoader::loadFunctions() {
  size_t numConsidered = 0;
  for (size_t i = 0; i < calledFunctions.size() && !failed; ++i) {
    auto op = cast<FunctionOpInterface>(calledFunctions[i]);
    Function function = FunctionLoader(*this, op).load();
    program.functions[getFunctionIndex(op)] = std::move(function);
    initializeVariables();
    // An indirect call may reach any function whose address has been taken.
    for (; hasIndirectCall && numConsidered < functions.size(); ++numConsidered)
      if (auto callee = dyn_cast<FuncOp>(functions[numConsidered]);
          callee && !callee.isExternal())
        calledFunctions.insert(callee);
  }
}

void ModuleLoader::readLaunchBounds(KernelOp kernel) {
  for (DirectiveAttr directive :
       Signature::of(kernel).value_or(Signature()).directives) {
    StringRef name = directive.getName();
    if (name == "reqnctapercluster" || name == "explicitcluster")
      fail(kernel.getLoc(),
           "the interpreter has no clusters, which '." + name + "' asks for");
    if (name != "reqntid" && name != "maxntid")
      continue;
    Dim3 size = {1, 1, 1};
    uint64_t threads = 1;
    for (auto [extent, argument] : llvm::zip(size, directive.getArguments())) {
      extent = cast<IntegerAttr>(argument).getInt();
      threads = llvm::SaturatingMultiply<uint64_t>(threads, extent);
    }
    if (name == "reqntid")
      program.requiredBlock = size;
    else
      program.maxThreads = std::min(program.maxThreads, threads);
  }
}

std::optional<Program> ModuleLoader::load(KernelOp kernel) {
  // The rows of all the warps of a block then take 8 GiB.
  constexpr RowIndex maxRows = 1 << 20;

  if (module.hasOption("map_f64_to_f32"))
    fail(module.getLoc(), "the interpreter does not follow 'map_f64_to_f32'");
  readLaunchBounds(kernel);
  noteCall(kernel, kernel.getLoc());
  loadFunctions();
  Word dynamicStart =
      reserve(program.staticSharedBytes, 0, dynamicSharedAlignment);
  program.constantRows.emplace_back(dynamicSharedRow, dynamicStart);
  if (program.staticSharedBytes > maxSegmentBytes || program.numRows > maxRows)
    fail(kernel.getLoc(), "the kernel needs more shared memory or registers "
                          "than the interpreter has");
  return failed ? std::nullopt : std::optional(std::move(program));
}

//===----------------------------------------------------------------------===//
// Kernel
//===----------------------------------------------------------------------===//

static ptx::ModuleOp findModule(Operation *root) {
  SmallVector<ptx::ModuleOp> modules;
  root->walk<WalkOrder::PreOrder>([&](ptx::ModuleOp module) {
    modules.push_back(module);
    return WalkResult::skip();
  });
  if (modules.size() == 1)
    return modules.front();
  emitError(root->getLoc())
      << "expected one 'ptx.module'; found " << modules.size();
  return nullptr;
}

static KernelOp findKernel(ptx::ModuleOp module, StringRef name) {
  SmallVector<KernelOp> kernels;
  SmallVector<StringRef> names;
  for (auto kernel : module.getOps<KernelOp>()) {
    if (kernel.isExternal())
      continue;
    names.push_back(kernel.getSymName());
    if (name.empty() || name == kernel.getSymName())
      kernels.push_back(kernel);
  }
  if (kernels.size() == 1)
    return kernels.front();

  InFlightDiagnostic error = emitError(module.getLoc());
  if (names.empty())
    error << "the module defines no kernel";
  else if (name.empty())
    error << "name one of the module's kernels: " << llvm::join(names, ", ");
  else
    error << "there is no kernel '" << name << "'; the module has "
          << llvm::join(names, ", ");
  return nullptr;
}

FailureOr<Kernel> Kernel::load(Operation *root, StringRef name) {
  ptx::ModuleOp module = findModule(root);
  OwningOpRef<ptx::ModuleOp> copy;
  if (module && hasValueForm(module)) {
    copy = module = module.clone();
    if (failed(convertToRegisters(module)))
      return failure();
  }
  KernelOp kernel = module ? findKernel(module, name) : nullptr;
  if (!kernel)
    return failure();
  std::optional<Program> program = ModuleLoader(module).load(kernel);
  if (!program)
    return failure();
  return Kernel(std::make_shared<const Program>(std::move(*program)));
}

std::string Kernel::getSignature() const { return program->getSignature(); }

FailureOr<Progress> Kernel::launch(const LaunchOptions &options,
                                   ArrayRef<Argument> arguments) const {
  Progress progress;
  std::optional<Fault> fault =
      runProgram(*program, options, arguments, progress);
  if (!fault)
    return progress;
  emitError(
      Location::getFromOpaquePointer(program->sources[fault->source].location))
      << fault->message;
  return failure();
}

} // namespace mlir::ptx::interpreter
