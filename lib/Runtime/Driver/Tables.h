//===- Tables.h - What the build takes from NVIDIA's headers --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_RUNTIME_DRIVER_TABLES_H
#define PTX_LIB_RUNTIME_DRIVER_TABLES_H

#include "llvm/ADT/ArrayRef.h"

namespace mlir::ptx::runtime {

struct CallVersion {
  const char *name;
  /// The version of CUDA from which the name means this function.
  int since;
  void (*function)();
};

/// Sorted by name, and then by version.
llvm::ArrayRef<CallVersion> getCallVersions();

struct ErrorName {
  int code;
  const char *name;
  /// The name in plain words.
  const char *words;
};

llvm::ArrayRef<ErrorName> getErrorNames();

} // namespace mlir::ptx::runtime

#endif // PTX_LIB_RUNTIME_DRIVER_TABLES_H
