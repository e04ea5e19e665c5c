//===- Launch.cpp - Running kernels on Python's buffers -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "State.h"

#include "ptx/Interpreter/Kernel.h"

#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/variant.h>

#include <chrono>

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::python;
using namespace mlir::ptx::interpreter;

using Buffer = nb::ndarray<uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
/// NumPy's letter for the kind of a scalar, and its bytes.
using Scalar = std::pair<std::string, nb::bytes>;
using Passed = std::variant<Scalar, Buffer>;

namespace {
/// Lets Python print and handle signals now and then during a launch.
class Attendant {
public:
  void print(StringRef text) { printed += text; }

  bool attendIfDue() {
    if (Clock::now() < due)
      return true;
    nb::gil_scoped_acquire acquire;
    attend();
    due = Clock::now() + std::chrono::milliseconds(50);
    return !error;
  }

  /// Raises what stopped the launch, if Python did.
  void finish() {
    if (!error)
      attend();
    if (error)
      std::rethrow_exception(error);
  }

private:
  using Clock = std::chrono::steady_clock;

  void attend() {
    try {
      if (!printed.empty())
        nb::print(toBytes(std::exchange(printed, ""))
                      .attr("decode")("utf-8", "replace"),
                  nb::str(""));
      if (PyErr_CheckSignals() != 0)
        throw nb::python_error();
    } catch (...) {
      error = std::current_exception();
    }
  }

  std::string printed;
  std::exception_ptr error;
  Clock::time_point due = Clock::now();
};
} // namespace

static Argument convert(const Passed &passed) {
  if (const auto *buffer = std::get_if<Buffer>(&passed))
    return Argument::getBuffer({buffer->data(), buffer->size()});
  const auto &[kind, bytes] = std::get<Scalar>(passed);
  Argument argument =
      Argument::getBytes(llvm::arrayRefFromStringRef(getText(bytes)));
  if (kind == "f")
    argument.kind = Argument::Kind::Float;
  else if (kind == "i" || kind == "u")
    argument.kind = Argument::Kind::Integer;
  return argument;
}

static void launch(const StateRef &state, const std::string &name,
                   const std::vector<Passed> &passed, Dim3 grid, Dim3 block,
                   uint64_t sharedBytes, std::optional<uint64_t> maxSteps) {
  Access access(state);
  access.verify();
  auto arguments = llvm::map_to_vector(passed, convert);
  Attendant attendant;
  LaunchOptions options;
  options.grid = grid;
  options.block = block;
  options.dynamicSharedBytes = sharedBytes;
  options.maxSteps = maxSteps.value_or(options.maxSteps);
  options.onPrint = [&](StringRef text) { attendant.print(text); };
  options.onProgress = [&](const Progress &) {
    return attendant.attendIfDue();
  };
  LogicalResult result = access.runLong([&]() -> LogicalResult {
    FailureOr<Kernel> kernel = Kernel::load(*state->module, name);
    if (failed(kernel))
      return failure();
    return kernel->launch(options, arguments);
  });
  attendant.finish();
  access.check(result, "LaunchError");
}

void python::bindLaunch(nb::class_<State> &state) {
  state.def("launch", launch);
}
