//===- Target.cpp - C API of import, export and compilation ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx-c/Target.h"
#include "Context.h"
#include "mlir/CAPI/Utils.h"
#include "mlir/IR/Verifier.h"
#include "ptx/Target/NVPTX/Compile.h"
#include "ptx/Target/PTX/Export.h"
#include "ptx/Target/PTX/Import.h"

using namespace mlir;
using namespace mlir::ptx;

MlirModule mlirPTXImport(MlirContext context, MlirStringRef text,
                         MlirStringRef fileName, unsigned flags) {
  ImportOptions options;
  options.keepLayout = flags & MlirPTXImportKeepLayout;
  options.allowUnknown = flags & MlirPTXImportAllowUnknown;
  return wrap(importPTX(unwrap(text), unwrap(fileName),
                        capi::withDialect(context), options)
                  .release());
}

MlirLogicalResult mlirPTXExport(MlirOperation op, unsigned flags,
                                MlirStringCallback callback, void *userData) {
  if (failed(verify(unwrap(op))))
    return mlirLogicalResultFailure();
  ExportOptions options;
  options.useLayout = !(flags & MlirPTXExportIgnoreLayout);
  mlir::detail::CallbackOstream os(callback, userData);
  return wrap(exportPTX(unwrap(op), os, options));
}

static std::optional<CompileOptions::Output>
convertOutput(MlirPTXCompileOutput output) {
  switch (output) {
  case MlirPTXCompileOutputLLVM:
    return CompileOptions::Output::LLVM;
  case MlirPTXCompileOutputPTX:
    return CompileOptions::Output::PTX;
  case MlirPTXCompileOutputCubin:
    return CompileOptions::Output::Cubin;
  }
  return std::nullopt;
}

MlirLogicalResult mlirPTXCompile(MlirModule module, MlirPTXCompileOutput output,
                                 unsigned optLevel, MlirStringRef ptxas,
                                 MlirStringCallback callback, void *userData) {
  MlirPTXCompileOptions options = {};
  options.output = output;
  options.optLevel = optLevel;
  options.ptxas = ptxas;
  return mlirPTXCompileWithOptions(module, options, callback, userData);
}

MlirLogicalResult mlirPTXCompileWithOptions(MlirModule module,
                                            MlirPTXCompileOptions options,
                                            MlirStringCallback callback,
                                            void *userData) {
  std::optional<CompileOptions::Output> kind = convertOutput(options.output);
  if (!kind)
    return wrap(emitError(unwrap(module).getLoc(), "unknown kind of output"));
  if (failed(verify(unwrap(module))))
    return mlirLogicalResultFailure();
  mlir::detail::CallbackOstream os(callback, userData);
  return wrap(compile(unwrap(module), os,
                      {*kind, options.optLevel, unwrap(options.ptxas).str(),
                       /*ptxasArguments=*/{}, unwrap(options.gpuModule).str(),
                       unwrap(options.libdevice).str(), !options.trustOutput}));
}
