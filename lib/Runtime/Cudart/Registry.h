//===- Registry.h - The device code of a program --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_RUNTIME_CUDART_REGISTRY_H
#define PTX_LIB_RUNTIME_CUDART_REGISTRY_H

#include "Calls.h"

namespace mlir::ptx::cudart {

/// The function of the thread's context for a kernel's host function, or for a
/// cudaKernel_t.
cudaError_t findFunction(const void *kernel, CUfunction &function);

struct DeviceVariable {
  char *address = nullptr;
  size_t size = 0;
};

/// The device's variable for which `symbol` stands on the host.
cudaError_t findVariable(const void *symbol, DeviceVariable &variable);

/// Gives the program new managed variables, after a reset has freed the old.
void rebindManagedVariables();

} // namespace mlir::ptx::cudart

#endif // PTX_LIB_RUNTIME_CUDART_REGISTRY_H
