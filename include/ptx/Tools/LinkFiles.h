//===- LinkFiles.h - The flag --link ----------------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TOOLS_LINKFILES_H
#define PTX_TOOLS_LINKFILES_H

#include "ptx/Target/PTX/Import.h"

namespace mlir::ptx {

/// Links files into the one `ptx.module` that `root` holds. Each is PTX, or
/// MLIR with one `ptx.module`. They are added to `sourceMgr`, so that
/// diagnostics can show their lines. On failure, `root` stays as it was.
LogicalResult linkFiles(mlir::ModuleOp root, ArrayRef<std::string> paths,
                        llvm::SourceMgr &sourceMgr,
                        const ImportOptions &options = {});

} // namespace mlir::ptx

#endif // PTX_TOOLS_LINKFILES_H
