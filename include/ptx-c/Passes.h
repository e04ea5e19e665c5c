//===- Passes.h - C API of the passes -----------------------------*- C -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_C_PASSES_H
#define PTX_C_PASSES_H

#include "mlir-c/Pass.h"

// mlirCreate and mlirRegister functions for each pass, such as
// mlirCreatePTXTransformsPTXToSSA.
#include "ptx-c/Conversion.capi.h.inc"
#include "ptx-c/InlineAsm.capi.h.inc"
#include "ptx-c/Transforms.capi.h.inc"

#ifdef __cplusplus
extern "C" {
#endif

/// Makes all of the project's passes and pipelines available by name.
MLIR_CAPI_EXPORTED void mlirRegisterPTXPasses(void);

/// Makes the names of upstream's passes that are wrong on GPU code stand for
/// versions that are right. Call it after registering those passes.
MLIR_CAPI_EXPORTED void mlirPTXGuardUpstreamPasses(void);

/// Adds the passes of `--ptx-lower-to-nvvm`.
MLIR_CAPI_EXPORTED void
mlirPTXBuildLowerToNVVMPipeline(MlirOpPassManager manager);

#ifdef __cplusplus
}
#endif

#endif // PTX_C_PASSES_H
