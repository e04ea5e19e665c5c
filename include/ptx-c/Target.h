//===- Target.h - C API of import, export and compilation ---------*- C -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Errors go to the context's diagnostic handlers. A function that fails never
// calls its callback; one that succeeds may call it several times.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_C_TARGET_H
#define PTX_C_TARGET_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

enum MlirPTXImportFlags {
  /// Keep spacing, comments and spellings, so that export gives the same bytes.
  MlirPTXImportKeepLayout = 1 << 0,
  /// Keep an unknown instruction as `ptx.unknown`, with a warning.
  MlirPTXImportAllowUnknown = 1 << 1
};

/// Reads PTX into a new module that holds one `ptx.module`, or gives null. The
/// caller owns the module. `flags` combines MlirPTXImportFlags.
MLIR_CAPI_EXPORTED MlirModule mlirPTXImport(MlirContext context,
                                            MlirStringRef text,
                                            MlirStringRef fileName,
                                            unsigned flags);

enum MlirPTXExportFlags {
  /// Write canonical text, whatever layout the ops have.
  MlirPTXExportIgnoreLayout = 1 << 0
};

/// Verifies a `ptx.module`, or an op that holds just one, and writes it as PTX.
/// `flags` combines MlirPTXExportFlags.
MLIR_CAPI_EXPORTED MlirLogicalResult mlirPTXExport(MlirOperation op,
                                                   unsigned flags,
                                                   MlirStringCallback callback,
                                                   void *userData);

typedef enum MlirPTXCompileOutput {
  MlirPTXCompileOutputLLVM,
  MlirPTXCompileOutputPTX,
  MlirPTXCompileOutputCubin
} MlirPTXCompileOutput;

/// Verifies a lowered module and sends it through LLVM, at a level from 0 to 3.
/// A cubin needs the assembler `ptxas`; if that is empty, it is looked for on
/// the PATH.
MLIR_CAPI_EXPORTED MlirLogicalResult mlirPTXCompile(
    MlirModule module, MlirPTXCompileOutput output, unsigned optLevel,
    MlirStringRef ptxas, MlirStringCallback callback, void *userData);

/// What `mlirPTXCompileWithOptions` takes. Each string may be empty.
typedef struct MlirPTXCompileOptions {
  MlirPTXCompileOutput output;
  unsigned optLevel;
  MlirStringRef ptxas;
  /// The name of the module of device code, if there are several.
  MlirStringRef gpuModule;
  /// The path of `libdevice.10.bc`, if it is in no CUDA toolkit.
  MlirStringRef libdevice;
  /// Do not check the PTX that LLVM writes.
  bool trustOutput;
} MlirPTXCompileOptions;

/// `mlirPTXCompile`, with more choices.
MLIR_CAPI_EXPORTED MlirLogicalResult
mlirPTXCompileWithOptions(MlirModule module, MlirPTXCompileOptions options,
                          MlirStringCallback callback, void *userData);

#ifdef __cplusplus
}
#endif

#endif // PTX_C_TARGET_H
