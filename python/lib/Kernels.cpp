//===- Kernels.cpp - Loading modules and kernels --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"

#include "ptx/Dialect/PTX/IR/PTXOps.h"
#include "ptx/Execution/DeviceCode.h"
#include "ptx/Support/Demangle.h"
#include "ptx/Target/PTX/Export.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::python;
using namespace mlir::ptx::interpreter;

using execution::DeviceCode;
using Turn = SharedDevice::Turn;

static DeviceCode getCode(Access &access, const CompileOptions &options,
                          StringRef kernel = {}) {
  access.verify();
  FailureOr<DeviceCode> code;
  access.check(access.runLong([&] {
    code = DeviceCode::get(*access->module, options, kernel);
    return success(succeeded(code));
  }),
               "LoweringError");
  return std::move(*code);
}

//===----------------------------------------------------------------------===//
// Kernels whose launches share nothing
//===----------------------------------------------------------------------===//

struct python::KernelCache {
  llvm::StringMap<std::pair<Kernel, KernelSignature>> kernels;
};

/// Null if it has not been decoded since the module last changed.
static std::optional<Launchable> findKernel(const StateRef &state,
                                            const std::string &name) {
  if (!state->kernels || !state->kernels->kernels.contains(name))
    return std::nullopt;
  const auto &[kernel, signature] = state->kernels->kernels.at(name);
  return Launchable{state, signature, nullptr,
                    [kernel = kernel](const LaunchOptions &options,
                                      ArrayRef<Argument> arguments) {
                      return kernel.tryLaunch(options, arguments);
                    }};
}

static Launchable decodeKernel(const StateRef &state, const std::string &name,
                               const std::string &libdevice) {
  Access access(state);
  if (name.empty())
    raise("LaunchError", "the module has no kernel ''");
  CompileOptions options;
  options.libdevice = libdevice;
  DeviceCode code = getCode(access, options, name);
  FailureOr<Kernel> kernel;
  access.check(access.runLong([&] {
    kernel = Kernel::load(code.getModule(), name);
    return success(succeeded(kernel));
  }),
               "LaunchError");
  const KernelInfo &info = kernel->getInfo();
  KernelSignature signature{
      info, code.getSourceSignature(info.name),
      checkFault(getDeviceOptionsFor(code.getModule())).addressSize};
  if (!state->kernels)
    state->kernels = std::make_shared<KernelCache>();
  state->kernels->kernels.try_emplace(name, *kernel, std::move(signature));
  return *findKernel(state, name);
}

//===----------------------------------------------------------------------===//
// Modules on a device
//===----------------------------------------------------------------------===//

namespace {
/// A variable's symbol, type, and shape with the lanes of a vector.
using Variable = std::tuple<std::string, std::string, std::vector<uint64_t>>;

struct Resident {
  /// The device's copy of the module lives in this context.
  StateRef state;
  LoadedModule module;
  /// Kernels keep their module loaded, so they must go with it.
  std::map<std::string, LoadedKernel> kernels = {};
};

/// A loaded module, as Python holds it.
struct Loaded {
  DeviceRef device;
  std::shared_ptr<Resident> resident;
  std::vector<KernelSignature> kernels = {};
  std::vector<Variable> variables = {};
  /// Empty unless it was asked for.
  std::string text = {};
};
} // namespace

static std::vector<Variable> listVariables(mlir::ModuleOp root) {
  std::vector<Variable> variables;
  root.walk([&](GlobalOp global) {
    auto type = dyn_cast<VariableType>(global.getType());
    if (!type || (type.getSpace() != ISA::StateSpace::Global &&
                  type.getSpace() != ISA::StateSpace::Const))
      return;
    std::vector<uint64_t> shape = type.getShape().vec();
    if (type.getLanes() > 1)
      shape.push_back(type.getLanes());
    variables.emplace_back(global.getSymName(),
                           ISA::getName(type.getDataType()), shape);
  });
  return variables;
}

static Loaded load(const DeviceRef &device, const StateRef &state,
                   const std::string &gpuModule, unsigned optLevel,
                   const std::string &libdevice, bool wantsText) {
  Access access(state);
  CompileOptions options;
  options.gpuModule = gpuModule;
  options.optLevel = optLevel;
  options.libdevice = libdevice;
  DeviceCode code = getCode(access, options);
  Turn turn(*device);
  std::optional<llvm::Expected<LoadedModule>> module;
  withoutGIL([&] { module = turn->load(code.getModule()); });

  // Unloading needs the device.
  auto unload = [device](Resident *resident) {
    device->defer([resident](Device &) { delete resident; });
  };
  Loaded loaded{device,
                {new Resident{state, checkFault(std::move(*module))}, unload}};
  for (const KernelInfo &info : loaded.resident->module.getKernels())
    loaded.kernels.push_back({info, code.getSourceSignature(info.name),
                              turn->getOptions().addressSize});
  loaded.variables = listVariables(code.getModule());
  if (llvm::raw_string_ostream os(loaded.text); wantsText)
    access.check(
        access.runLong([&] { return exportPTX(code.getModule(), os); }),
        "ExportError");
  return loaded;
}

static Launchable getKernel(const Loaded &loaded,
                            const KernelSignature &signature) {
  const std::shared_ptr<Resident> &resident = loaded.resident;
  const std::string &name = signature.info.name;
  Access access(resident->state);
  Turn turn(*loaded.device);
  std::optional<llvm::Expected<LoadedKernel>> decoded;
  withoutGIL([&] { decoded = resident->module.getKernel(name); });
  const LoadedKernel *kernel =
      &resident->kernels
           .try_emplace(name, checkFault(std::move(*decoded), "LaunchError"))
           .first->second;
  return {resident->state, signature, loaded.device,
          [resident, kernel](const LaunchOptions &options,
                             ArrayRef<Argument> arguments) {
            return kernel->launch(options, arguments);
          }};
}

static auto getVariable(const Loaded &loaded, const std::string &name) {
  Access access(loaded.resident->state);
  AllocationInfo info = checkFault(loaded.resident->module.getVariable(name));
  return std::pair(info.address, info.size);
}

/// The name with its parameters, and without.
static auto demangleBothWays(const std::string &symbol) {
  return std::pair(demangle(symbol),
                   demangle(symbol, /*withParameters=*/false));
}

void python::bindKernels(nb::module_ &native, nb::class_<State> &state) {
  state.def("decode_kernel", decodeKernel)
      .def("find_kernel", [](const StateRef &self, const std::string &name) {
        Access access(self);
        return findKernel(self, name);
      });
  native.def("demangle", demangleBothWays);
  nb::class_<Loaded>(native, "Loaded")
      .def_static("load", load)
      .def("kernels", [](const Loaded &self) { return self.kernels; })
      .def_ro("variables", &Loaded::variables)
      .def("text", [](const Loaded &self) { return toBytes(self.text); })
      .def("kernel", getKernel)
      .def("variable", getVariable);
}
