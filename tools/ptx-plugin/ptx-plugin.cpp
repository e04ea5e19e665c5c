//===- ptx-plugin.cpp - The dialect and passes for mlir-opt ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "ptx/Registration.h"

using namespace mlir;

static constexpr char pluginName[] = "mlir-ptx";

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, pluginName, MLIRPTX_VERSION,
          [](DialectRegistry *registry) {
            ptx::registerPTX(*registry);
            ptx::guardUpstreamPasses();
          }};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, pluginName, MLIRPTX_VERSION,
          ptx::registerPTXPasses};
}
