//===- Passes.cpp - C API of the passes -----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx-c/Passes.h"
#include "mlir/CAPI/Pass.h"
#include "ptx/Conversion/InlineAsmToPTX/Passes.h"
#include "ptx/Conversion/PTXToNVVM/PTXToNVVM.h"
#include "ptx/Dialect/PTX/Transforms/Passes.h"
#include "ptx/Registration.h"

using namespace mlir;
using namespace mlir::ptx;

#include "ptx-c/Conversion.capi.cpp.inc"
#include "ptx-c/InlineAsm.capi.cpp.inc"
#include "ptx-c/Transforms.capi.cpp.inc"

void mlirRegisterPTXPasses() { registerPTXPasses(); }

void mlirPTXGuardUpstreamPasses() { guardUpstreamPasses(); }

void mlirPTXBuildLowerToNVVMPipeline(MlirOpPassManager manager) {
  buildLowerToNVVMPipeline(*unwrap(manager));
}
