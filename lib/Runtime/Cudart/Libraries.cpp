//===- Libraries.cpp - Device code that a program loads itself ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Calls.h"

using namespace mlir::ptx::cudart;

cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *code,
                                cudaJitOption *jitOptions, void **jitValues,
                                unsigned jitCount, cudaLibraryOption *options,
                                void **values, unsigned count) {
  return callDriver(cuLibraryLoadData, library, code, jitOptions, jitValues,
                    jitCount, options, values, count);
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t *library, const char *path,
                                    cudaJitOption *jitOptions, void **jitValues,
                                    unsigned jitCount,
                                    cudaLibraryOption *options, void **values,
                                    unsigned count) {
  return callDriver(cuLibraryLoadFromFile, library, path, jitOptions, jitValues,
                    jitCount, options, values, count);
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
  return callDriver(cuLibraryUnload, library);
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library,
                                 const char *name) {
  return callDriver(cuLibraryGetKernel, kernel, library, name);
}

cudaError_t cudaLibraryGetGlobal(void **address, size_t *size,
                                 cudaLibrary_t library, const char *name) {
  return callDriver(cuLibraryGetGlobal, address, size, library, name);
}

cudaError_t cudaLibraryGetManaged(void **address, size_t *size,
                                  cudaLibrary_t library, const char *name) {
  return callDriver(cuLibraryGetManaged, address, size, library, name);
}

cudaError_t cudaLibraryGetKernelCount(unsigned *count, cudaLibrary_t library) {
  return callDriver(cuLibraryGetKernelCount, count, library);
}

cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t *kernels, unsigned count,
                                        cudaLibrary_t library) {
  return callDriver(cuLibraryEnumerateKernels, kernels, count, library);
}
