//===- CompileAndImport.h - LLVM's output as a ptx.module -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TARGET_NVPTX_COMPILEANDIMPORT_H
#define PTX_TARGET_NVPTX_COMPILEANDIMPORT_H

#include "ptx/Target/NVPTX/Compile.h"

namespace mlir::ptx {

/// Compiles as `compile` does, and imports the PTX. Each instruction has the
/// location of the op that it came from. `options.output` is ignored. Null
/// after an error.
OwningOpRef<mlir::ModuleOp> compileAndImport(mlir::ModuleOp module,
                                             CompileOptions options = {});

} // namespace mlir::ptx

#endif // PTX_TARGET_NVPTX_COMPILEANDIMPORT_H
