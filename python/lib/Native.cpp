//===- Native.cpp - The extension mlir_ptx._native ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "State.h"

#include "PTXOpt.h"
#include "PTXRun.h"

using namespace mlir::ptx;
using namespace mlir::ptx::python;

template <int (*Main)(int, char **)>
static int runCommand(const std::vector<nb::bytes> &arguments) {
  std::vector<std::string> copies;
  std::vector<char *> argv;
  copies.reserve(arguments.size());
  argv.reserve(arguments.size() + 1);
  for (const nb::bytes &argument : arguments)
    argv.push_back(copies.emplace_back(getText(argument)).data());
  argv.push_back(nullptr);
  return Main(static_cast<int>(copies.size()), argv.data());
}

NB_MODULE(_native, native) {
  registerPTXOptPasses();
  guardExit();
  // Python never frees what a daemon thread holds at the exit.
  nb::set_leak_warnings(false);
  native.attr("version") = MLIRPTX_VERSION;
  native.def("run_ptx_opt", runCommand<runPTXOpt>);
  native.def("run_ptx_run", runCommand<runPTXRun>);

  nb::class_<State> state(native, "State");
  nb::class_<Cursor> cursor(native, "Cursor");
  bindHandles(native, state);
  bindModule(native, state);
  bindDevice(native, state);
  bindCursor(cursor);
  bindDeclarations(cursor);
  bindComposites(cursor);
  bindISA(native);
  bindInlineAsm(native);
}
