//===- HostCode.h - Device code among host functions ------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_CONVERSION_PTXTONVVM_HOSTCODE_H
#define PTX_LIB_CONVERSION_PTXTONVVM_HOSTCODE_H

#include "mlir/IR/Operation.h"

namespace mlir::ptx {

/// Whether the op is in a `gpu.container_module`, but in none of its kernels.
bool isInHostCode(Operation *op);

/// Whether the host may run an op that is in host code. Outlining copies the
/// functions that a kernel calls, and leaves originals that nothing runs.
bool mayRunOnHost(Operation *op);

} // namespace mlir::ptx

#endif // PTX_LIB_CONVERSION_PTXTONVVM_HOSTCODE_H
