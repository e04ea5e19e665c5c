//===- LoadedModule.cpp - Modules and kernels on a device -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Load/ModuleLayout.h"
#include "Program.h"
#include "ptx/Dialect/PTX/Transforms/Transforms.h"

namespace mlir::ptx::interpreter {

struct ModuleState {
  ModuleState(std::shared_ptr<DeviceState> owner, OwningOpRef<ptx::ModuleOp> op)
      : device(std::move(owner)), op(std::move(op)),
        layout(*this->op, *device) {}
  ModuleState(const ModuleState &) = delete;
  ~ModuleState() {
    std::lock_guard lock(device->mutex);
    for (const AllocationRef &allocation : layout.allocations)
      device->memory.release(*allocation);
  }

  std::shared_ptr<DeviceState> device;
  OwningOpRef<ptx::ModuleOp> op;
  ModuleLayout layout;
  std::vector<KernelInfo> kernels;
  /// The kernels that have been asked for.
  std::map<Operation *, Program> programs;
};

llvm::Expected<LoadedModule> Device::load(Operation *root) {
  llvm::Expected<ptx::ModuleOp> module = findModule(root);
  if (!module)
    return module.takeError();
  auto refuse = [&](const Twine &message) {
    return makeError(makeRefusal(module->getLoc(), message));
  };
  if (module->getAddressSize().value_or(32) != state->options.addressSize)
    return refuse("the device takes only modules with '.address_size " +
                  Twine(state->options.addressSize) + "'");
  OwningOpRef<ptx::ModuleOp> copy = module->clone();
  if (hasValueForm(*copy) && failed(convertToRegisters(*copy)))
    return refuse("the module's values cannot be given registers");

  std::lock_guard lock(state->mutex);
  auto loaded = std::make_shared<ModuleState>(state, std::move(copy));
  writeInitialBytes(state->memory, loaded->layout.initialBytes);
  loaded->layout.initialBytes = {};
  for (auto kernel : loaded->op->getOps<KernelOp>())
    if (!kernel.isExternal())
      loaded->kernels.push_back(describeKernel(kernel));
  return LoadedModule(std::move(loaded));
}

ArrayRef<KernelInfo> LoadedModule::getKernels() const { return state->kernels; }

llvm::Expected<LoadedKernel> LoadedModule::getKernel(StringRef name) const {
  std::lock_guard lock(state->device->mutex);
  llvm::Expected<KernelOp> kernel = state->layout.findKernel(name);
  if (!kernel)
    return kernel.takeError();
  auto known = state->programs.find(*kernel);
  if (known == state->programs.end()) {
    llvm::Expected<Program> program = decodeKernel(state->layout, *kernel);
    if (!program)
      return program.takeError();
    known = state->programs.emplace(*kernel, std::move(*program)).first;
  }
  return LoadedKernel(state, known->second);
}

llvm::Expected<AllocationInfo> LoadedModule::getVariable(StringRef name) const {
  const ModuleLayout &layout = state->layout;
  const auto *found = layout.variables.find(
      layout.lookup(StringAttr::get(layout.module->getContext(), name)));
  if (found == layout.variables.end())
    found = llvm::find_if(layout.variables, [&](const auto &entry) {
      return isNamed(entry.second.name, name);
    });
  if (found == layout.variables.end())
    return makeError(Fault::Kind::NotFound,
                     "the module has no '.global' or '.const' variable '" +
                         name + "'");
  const ModuleLayout::Variable &variable = found->second;
  if (!variable.refusal.empty())
    return makeError(Fault::Kind::Unsupported,
                     "cannot use '" + name + "': " + variable.refusal);
  Word address = layout.getGlobalAddress(variable);
  AllocationRef allocation = state->device->memory.find(address);
  return AllocationInfo{address, variable.size,
                        allocation ? allocation->origin
                                   : AllocationInfo::Origin::Variable};
}

const KernelInfo &LoadedKernel::getInfo() const { return program->info; }

llvm::Expected<Progress>
LoadedKernel::launch(const LaunchOptions &options,
                     ArrayRef<Argument> arguments) const {
  std::lock_guard lock(module->device->mutex);
  return launchProgram(*module->device, *program, options, arguments);
}

llvm::Expected<Progress>
LoadedKernel::launchPacked(const LaunchOptions &options,
                           ArrayRef<uint8_t> parameters) const {
  std::lock_guard lock(module->device->mutex);
  return launchPackedProgram(*module->device, *program, options, parameters);
}

} // namespace mlir::ptx::interpreter
