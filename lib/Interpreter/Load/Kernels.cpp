//===- Kernels.cpp - Finds and describes the kernels of a module ----------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Load/ModuleLayout.h"
#include "Wording.h"
#include "ptx/Support/Demangle.h"

namespace mlir::ptx::interpreter {

Fault makeRefusal(Location location, const Twine &message) {
  Fault fault(Fault::Kind::Unsupported, message);
  StackFrame &frame = fault.stack.emplace_back();
  frame.location = location.getAsOpaquePointer();
  if (auto place = location->findInstanceOf<FileLineColLoc>())
    frame.place = {place.getFilename().str(), place.getLine(),
                   place.getColumn()};
  return fault;
}

llvm::Expected<ptx::ModuleOp> findModule(Operation *root) {
  SmallVector<ptx::ModuleOp> modules;
  root->walk<WalkOrder::PreOrder>([&](ptx::ModuleOp module) {
    modules.push_back(module);
    return WalkResult::skip();
  });
  if (modules.size() == 1)
    return modules.front();
  return makeError(
      makeRefusal(root->getLoc(),
                  "expected one 'ptx.module'; found " + Twine(modules.size())));
}

llvm::Expected<DeviceOptions> getDeviceOptionsFor(Operation *root) {
  llvm::Expected<ptx::ModuleOp> module = findModule(root);
  if (!module)
    return module.takeError();
  DeviceOptions options;
  options.chip = Chip::lookup(module->getTarget()).value_or(options.chip);
  options.addressSize = module->getAddressSize().value_or(32);
  return options;
}

bool isNamed(StringRef symbol, StringRef name) {
  return symbol == name || demangleName(symbol) == name ||
         demangle(symbol) == name;
}

llvm::Expected<KernelOp> ModuleLayout::findKernel(StringRef name) const {
  auto exact = symbols.lookup<KernelOp>(name);
  if (exact && !exact.isExternal())
    return exact;
  SmallVector<KernelOp> all, found;
  for (auto kernel : ptx::ModuleOp(module).getOps<KernelOp>()) {
    if (kernel.isExternal())
      continue;
    all.push_back(kernel);
    if (name.empty() || isNamed(kernel.getSymName(), name))
      found.push_back(kernel);
  }
  if (found.size() == 1)
    return found.front();

  std::string names = llvm::join(
      llvm::map_range(found.empty() ? all : found,
                      [](KernelOp k) { return demangle(k.getSymName()); }),
      ", ");
  std::string message = "name one of the module's kernels: " + names;
  if (all.empty())
    message = "the module defines no kernel";
  else if (found.empty())
    message =
        ("there is no kernel '" + name + "'; the module has " + names).str();
  Fault fault = makeRefusal(module->getLoc(), message);
  fault.kind = Fault::Kind::NotFound;
  return makeError(std::move(fault));
}

static std::string declare(VariableType type, StringRef name) {
  std::string text;
  llvm::raw_string_ostream os(text);
  if (type.getLanes() > 1)
    os << ".v" << type.getLanes() << " ";
  os << "." << ISA::getName(type.getDataType()) << " " << name;
  for (uint64_t extent : type.getShape())
    os << "[" << extent << "]";
  return text;
}

static void readDirective(DirectiveAttr directive, KernelInfo &info) {
  Dim3 size = {1, 1, 1};
  uint64_t volume = 1;
  for (auto [extent, argument] : llvm::zip(size, directive.getArguments())) {
    if (auto number = dyn_cast<IntegerAttr>(argument))
      extent = number.getInt();
    volume = llvm::SaturatingMultiply<uint64_t>(volume, extent);
  }
  StringRef name = directive.getName();
  if (name == "reqntid")
    info.requiredBlock = size;
  else if (name == "maxntid")
    info.maxThreads = std::min(info.maxThreads, volume);
  else if (name == "reqnctapercluster")
    info.requiredCluster = size;
  else if (name == "maxclusterrank" && volume != 0)
    info.maxClusterSize = volume;
  info.needsCluster |= name == "explicitcluster";
  info.gridCountsClusters |= name == "blocksareclusters";
}

KernelInfo describeKernel(KernelOp kernel) {
  KernelInfo info;
  info.name = kernel.getSymName().str();
  Signature signature = *Signature::of(kernel);
  for (DirectiveAttr directive : signature.directives)
    readDirective(directive, info);
  Word used = 0;
  for (const Parameter &parameter : signature.parameters) {
    auto type = cast<VariableType>(parameter.type);
    Word offset =
        reserve(used, type.getSize(), type.getEffectiveAlignment(), 0);
    info.parameters.push_back(
        {parameter.name.str(), declare(type, parameter.name),
         type.getDataType(), !type.isArray(), offset, type.getSize()});
  }
  return info;
}

} // namespace mlir::ptx::interpreter
