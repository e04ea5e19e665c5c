//===- Import.h - From PTX text to a loaded module ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This is the only part of the driver that sees MLIR. Callers hold its lock.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_RUNTIME_DRIVER_IMPORT_H
#define PTX_LIB_RUNTIME_DRIVER_IMPORT_H

#include "Driver/SourceLines.h"
#include "ptx/Interpreter/Device.h"

namespace mlir::ptx::runtime {

struct Source {
  /// What diagnostics call it.
  std::string name;
  std::string ptx;
  /// Stands in for the `.loc` lines that PTX from a cubin lacks.
  SourceLines lines = {};
};

struct ImportedModule {
  interpreter::LoadedModule loaded;
  /// The chip that `.target` names: 80 for sm_80.
  unsigned target;
};

/// Links one or more sources into one text. The error holds the diagnostics.
llvm::Expected<std::string> linkSources(ArrayRef<Source> sources);

/// Loads a source, after the command of `--rewrite` if there is one.
llvm::Expected<ImportedModule> importModule(const Source &source,
                                            interpreter::Device &device);

} // namespace mlir::ptx::runtime

#endif // PTX_LIB_RUNTIME_DRIVER_IMPORT_H
