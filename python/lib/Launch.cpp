//===- Launch.cpp - Arguments and launches --------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"

#include "ptx/Interpreter/Check.h"
#include "ptx/Interpreter/Profile.h"

#include <nanobind/stl/variant.h>

#include <chrono>

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::python;
using namespace mlir::ptx::interpreter;

using execution::HostArgument;

//===----------------------------------------------------------------------===//
// Arguments
//===----------------------------------------------------------------------===//

/// `kind` is NumPy's letter.
static HostArgument passScalar(char kind, const nb::bytes &bytes) {
  Argument argument =
      Argument::getBytes(llvm::arrayRefFromStringRef(getText(bytes)));
  if (kind == 'f')
    argument.kind = Argument::Kind::Float;
  else if (kind == 'i' || kind == 'u')
    argument.kind = Argument::Kind::Integer;
  return {argument};
}

/// A host address and a size.
using HostRange = std::pair<uintptr_t, size_t>;

static HostArgument passHostArray(HostRange view, HostRange whole,
                                  const ArrayFacts &array) {
  return {Argument::getView(getHostBytes(view.first, view.second),
                            getHostBytes(whole.first, whole.second)),
          toArrayType(array)};
}

static HostArgument passDeviceArray(DeviceAddress address,
                                    const ArrayFacts &array) {
  return {Argument::getAddress(address), toArrayType(array)};
}

static HostArgument passTensorMap(HostRange bytes) {
  return {Argument::getBuffer(getHostBytes(bytes.first, bytes.second)),
          std::nullopt, /*isTensorMap=*/true};
}

/// For each of so many arguments, the type of PTX that a Python number takes;
/// empty where none fits. There are as many types as the kernel takes.
static std::vector<std::string> getScalarTypes(const KernelSignature &kernel,
                                               size_t count) {
  std::vector<std::string> types;
  if (kernel.source && (count == kernel.source->size() ||
                        count != kernel.info.parameters.size())) {
    for (const execution::SourceParameter &parameter : *kernel.source) {
      auto element = parameter.memref ? std::nullopt : parameter.element;
      auto [kind, bytes] = element.value_or(execution::ElementType{'i', 8});
      types.push_back(kind == 'V' || kind == 'c'
                          ? ""
                          : (kind == 'f' ? "f" : "b") +
                                std::to_string(8 * bytes));
    }
    return types;
  }
  for (const KernelParameter &parameter : kernel.info.parameters)
    types.emplace_back(parameter.isScalar ? ISA::getName(parameter.type) : "");
  return types;
}

static SmallVector<Argument> expand(const KernelSignature &kernel,
                                    ArrayRef<HostArgument> arguments) {
  return checkFault(expandArguments(kernel.info, kernel.source, arguments),
                    "LaunchError");
}

/// For a GPU: the bytes of each parameter, or the host memory that it is to
/// point to with the array that holds that.
static auto pack(const KernelSignature &kernel,
                 const std::vector<HostArgument> &given) {
  SmallVector<Argument> arguments = expand(kernel, given);
  checkFault(checkArguments(kernel.info, arguments, kernel.addressSize),
             "LaunchError");
  auto describe = [](ArrayRef<uint8_t> bytes) {
    return HostRange(reinterpret_cast<uintptr_t>(bytes.data()), bytes.size());
  };
  std::vector<std::variant<nb::bytes, std::pair<HostRange, HostRange>>> packed;
  for (const Argument &argument : arguments) {
    if (argument.kind != Argument::Kind::Buffer)
      packed.emplace_back(toBytes(llvm::toStringRef(argument.value)));
    else
      packed.emplace_back(std::pair(
          describe(argument.buffer),
          describe(argument.whole.empty() ? argument.buffer : argument.whole)));
  }
  return packed;
}

//===----------------------------------------------------------------------===//
// Launches
//===----------------------------------------------------------------------===//

namespace {
/// Lets Python print and handle signals now and then during a launch.
class Attendant {
public:
  explicit Attendant(bool handlesSignals) : handlesSignals(handlesSignals) {}

  /// Any host thread may call this.
  void print(StringRef text) {
    std::lock_guard lock(mutex);
    printed += text;
  }

  /// Whether the launch may go on.
  bool attendIfDue() {
    if (isExiting())
      return false;
    if (Clock::now() < due)
      return true;
    if (std::string text = takePrinted(); handlesSignals || !text.empty())
      withGIL([&] { attend(text); });
    due = Clock::now() + std::chrono::milliseconds(50);
    return !error;
  }

  /// Raises what stopped the launch, if Python did.
  void finish() {
    if (!error)
      attend(takePrinted());
    if (error)
      std::rethrow_exception(error);
  }

private:
  using Clock = std::chrono::steady_clock;

  std::string takePrinted() {
    std::lock_guard lock(mutex);
    return std::exchange(printed, "");
  }

  void attend(StringRef text) {
    try {
      callPython([&] {
        if (!text.empty())
          nb::print(toBytes(text).attr("decode")("utf-8", "replace"),
                    nb::str(""));
        if (PyErr_CheckSignals() != 0)
          throw nb::python_error();
      });
    } catch (...) {
      error = std::current_exception();
    }
  }

  bool handlesSignals;
  std::mutex mutex;
  std::string printed;
  std::exception_ptr error;
  Clock::time_point due = Clock::now() + std::chrono::milliseconds(50);
};
} // namespace

/// `trace` is a block and a thread.
static void launch(const Launchable &kernel,
                   const std::vector<HostArgument> &given,
                   LaunchOptions options, Profile *profile, Checker *checker,
                   std::optional<std::pair<Dim3, Dim3>> trace,
                   bool isMainThread) {
  SmallVector<Argument> arguments = expand(kernel.signature, given);
  Attendant attendant(isMainThread);
  options.onPrint = [&](StringRef text) { attendant.print(text); };
  options.onProgress = [&](const Progress &) {
    return attendant.attendIfDue();
  };
  if (trace) {
    std::tie(options.tracedBlock, options.tracedThread) = *trace;
    options.onTrace = [&](StringRef line) {
      attendant.print(line.str() + "\n");
    };
  }
  options.checker = checker;
  // Other threads may use the caller's profile meanwhile.
  Profile counts;
  options.profile = profile ? &counts : nullptr;

  std::optional<Fault> fault;
  {
    std::optional<SharedDevice::Turn> turn;
    if (kernel.device)
      turn.emplace(*kernel.device);
    withoutGIL([&] {
      if (llvm::Error error = kernel.run(options, arguments).takeError())
        fault = takeFault(std::move(error));
    });
  }
  if (profile)
    for (const auto &[line, own] : counts.lines)
      profile->lines[line] += own;
  attendant.finish();
  if (fault)
    checkFault(makeError(std::move(*fault)), "LaunchError");
}

void python::bindLaunch(nb::module_ &native) {
  nb::class_<HostArgument>(native, "Argument")
      .def_static("scalar", passScalar)
      .def_static("host_array", passHostArray)
      .def_static("device_array", passDeviceArray)
      .def_static("tensor_map", passTensorMap);
  nb::class_<LaunchOptions>(native, "LaunchOptions")
      .def(nb::init<>())
      .def_rw("grid", &LaunchOptions::grid)
      .def_rw("block", &LaunchOptions::block)
      .def_rw("cluster", &LaunchOptions::cluster)
      .def_rw("shared", &LaunchOptions::dynamicSharedBytes)
      .def_rw("cooperative", &LaunchOptions::isCooperative)
      .def_rw("threads", &LaunchOptions::threads)
      .def_rw("max_steps", &LaunchOptions::maxSteps);
  nb::class_<KernelSignature>(native, "KernelSignature")
      .def("name", [](const KernelSignature &self) { return self.info.name; })
      .def("text",
           [](const KernelSignature &self) {
             return formatSignature(self.info, self.source);
           })
      .def("required_block",
           [](const KernelSignature &self) { return self.info.requiredBlock; })
      .def("scalar_types", getScalarTypes)
      .def("pack", pack);
  nb::class_<Launchable>(native, "Launchable")
      .def_ro("signature", &Launchable::signature)
      .def("launch", launch, nb::arg(), nb::arg(), nb::arg().none(),
           nb::arg().none(), nb::arg().none(), nb::arg());
}
