//===- Errors.cpp - Error codes and their names ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Report.h"

#include <cuda.h>

int mlir::ptx::runtime::refuseCall(const char *name) {
  reportUnsupported(name);
  return CUDA_ERROR_NOT_SUPPORTED;
}
