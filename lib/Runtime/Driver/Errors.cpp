//===- Errors.cpp - Error codes and their names ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Driver.h"
#include "Driver/Tables.h"
#include "llvm/Support/raw_ostream.h"

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

int ptx::runtime::refuseCall(const char *name) {
  return refuseUnsupported(name);
}

CUresult ptx::runtime::refuseUnsupported(const Twine &what) {
  reportUnsupported(what.str());
  return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult ptx::runtime::refuse(CUresult code, const Twine &reason) {
  reportOnce(reason.str());
  return code;
}

/// The code that a GPU gives for such a fault.
static CUresult getErrorCode(Fault::Kind kind) {
  switch (kind) {
  case Fault::Kind::InvalidValue:
  case Fault::Kind::InvalidLaunch:
    return CUDA_ERROR_INVALID_VALUE;
  case Fault::Kind::OutOfMemory:
    return CUDA_ERROR_OUT_OF_MEMORY;
  case Fault::Kind::NotFound:
    return CUDA_ERROR_NOT_FOUND;
  case Fault::Kind::Unsupported:
    return CUDA_ERROR_NOT_SUPPORTED;
  case Fault::Kind::InvalidClusterSize:
    return CUDA_ERROR_INVALID_CLUSTER_SIZE;
  case Fault::Kind::CooperativeLaunchTooLarge:
    return CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE;
  case Fault::Kind::IllegalAddress:
    return CUDA_ERROR_ILLEGAL_ADDRESS;
  case Fault::Kind::MisalignedAddress:
    return CUDA_ERROR_MISALIGNED_ADDRESS;
  case Fault::Kind::IllegalInstruction:
    return CUDA_ERROR_ILLEGAL_INSTRUCTION;
  case Fault::Kind::StackOverflow:
    return CUDA_ERROR_HARDWARE_STACK_ERROR;
  case Fault::Kind::Assertion:
    return CUDA_ERROR_ASSERT;
  case Fault::Kind::Deadlock:
  case Fault::Kind::StepLimit:
    return CUDA_ERROR_LAUNCH_TIMEOUT;
  default:
    return CUDA_ERROR_LAUNCH_FAILED;
  }
}

CUresult ptx::runtime::check(llvm::Error error) {
  if (!error)
    return CUDA_SUCCESS;
  Fault fault = takeFault(std::move(error));
  // Programs probe for names and for free memory, so these need no message.
  if (fault.kind == Fault::Kind::NotFound ||
      fault.kind == Fault::Kind::OutOfMemory)
    return getErrorCode(fault.kind);

  // A kernel's results are missing, even if the program ignores the error.
  bool isFatal = fault.isFromKernel() || fault.kind == Fault::Kind::Unsupported;
  if (isFatal)
    markRunAsFailed();
  std::string text = isFatal ? "error: " : "";
  llvm::raw_string_ostream os(text);
  printFault(os, fault);
  if (fault.isFromKernel())
    print("ptx-exec: " + text);
  else
    reportOnce(StringRef(text).rtrim('\n'));
  return getErrorCode(fault.kind);
}

static const ErrorName *findError(CUresult code) {
  ArrayRef<ErrorName> names = getErrorNames();
  const ErrorName *found = llvm::find_if(names, [&](const ErrorName &name) {
    return name.code == static_cast<int>(code);
  });
  return found == names.end() ? nullptr : found;
}

CUresult cuGetErrorName(CUresult error, const char **name) {
  const ErrorName *found = findError(error);
  PTX_TRY(give(name, found ? found->name : nullptr));
  PTX_REQUIRE(found);
  return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char **text) {
  const ErrorName *found = findError(error);
  PTX_TRY(give(text, found ? found->words : nullptr));
  PTX_REQUIRE(found);
  // Programs and their tests look for these words.
  if (error == CUDA_SUCCESS)
    *text = "no error";
  else if (error == CUDA_ERROR_INVALID_VALUE)
    *text = "invalid argument";
  else if (error == CUDA_ERROR_ILLEGAL_ADDRESS)
    *text = "an illegal memory access was encountered";
  else if (error == CUDA_ERROR_ASSERT)
    *text = "device-side assert triggered";
  return CUDA_SUCCESS;
}
