//===- OutputFiles.h - Writing several files together ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TOOLS_OUTPUTFILES_H
#define PTX_TOOLS_OUTPUTFILES_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"

namespace mlir::ptx {

struct OutputFile {
  /// "-" is standard output.
  StringRef path;
  /// What it holds, one part after the other.
  SmallVector<StringRef, 2> parts = {};
};

/// Fails if a file cannot be created, or if two paths name the same one. It
/// changes nothing, so a tool can ask before its work.
llvm::Error checkOutputFiles(ArrayRef<OutputFile> files);

/// Replaces no file unless all have been written. Devices and pipes cannot be
/// replaced, so they are written in place before the first file is.
llvm::Error writeOutputFiles(ArrayRef<OutputFile> files);

} // namespace mlir::ptx

#endif // PTX_TOOLS_OUTPUTFILES_H
