//===- Errors.cpp - The last error, and the names of errors ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Calls.h"
#include "Support/Report.h"

#include <atomic>

using namespace mlir::ptx::cudart;

static thread_local cudaError_t lastError = cudaSuccess;
/// The context in which a call has last met a kernel's fault, in any thread.
static std::atomic<CUcontext> faultedContext = nullptr;

/// Whether the error leaves the context unusable.
static bool isSticky(cudaError_t error) {
  switch (error) {
  case cudaErrorIllegalAddress:
  case cudaErrorLaunchTimeout:
  case cudaErrorAssert:
  case cudaErrorHardwareStackError:
  case cudaErrorIllegalInstruction:
  case cudaErrorMisalignedAddress:
  case cudaErrorInvalidAddressSpace:
  case cudaErrorInvalidPc:
  case cudaErrorLaunchFailure:
  case cudaErrorTensorMemoryLeak:
    return true;
  default:
    return false;
  }
}

cudaError_t mlir::ptx::cudart::record(cudaError_t error) {
  CUcontext context = nullptr;
  if (isSticky(error) && cuCtxGetCurrent(&context) == CUDA_SUCCESS)
    faultedContext = context;
  else if (error != cudaSuccess && error != cudaErrorNotReady)
    lastError = error;
  return error;
}

int mlir::ptx::runtime::refuseCall(const char *name) {
  reportUnsupported(name);
  return record(cudaErrorNotSupported);
}

cudaError_t cudaPeekAtLastError() {
  CUcontext context = faultedContext;
  if (!context)
    return lastError;
  // Either API may have reset or destroyed the context since.
  cudaError_t state = toError(cuCtxSynchronize_v2(context));
  if (isSticky(state))
    return state;
  faultedContext.compare_exchange_strong(context, nullptr);
  return lastError;
}

cudaError_t cudaGetLastError() {
  cudaError_t error = cudaPeekAtLastError();
  lastError = cudaSuccess;
  return error;
}

const char *cudaGetErrorName(cudaError_t error) {
  switch (error) {
#define ERROR_NAME(name)                                                       \
  case name:                                                                   \
    return #name;
#include "ErrorNames.inc"
  default:
    return "unrecognized error code";
  }
}

const char *cudaGetErrorString(cudaError_t error) {
  switch (error) {
  case cudaErrorInvalidConfiguration:
    return "invalid configuration argument";
  case cudaErrorInvalidPitchValue:
    return "invalid pitch argument";
  case cudaErrorInvalidSymbol:
    return "invalid device symbol";
  case cudaErrorInvalidChannelDescriptor:
    return "invalid channel descriptor";
  case cudaErrorInvalidMemcpyDirection:
    return "invalid copy direction for memcpy";
  case cudaErrorInvalidFilterSetting:
    return "linear filtering needs a texture that is read as floats";
  case cudaErrorMissingConfiguration:
    return "the launch has no configuration";
  case cudaErrorInvalidDeviceFunction:
    return "invalid device function";
  default:
    break;
  }
  const char *text = nullptr;
  if (cuGetErrorString(static_cast<CUresult>(error), &text) == CUDA_SUCCESS)
    return text;
  return cudaGetErrorName(error);
}
