//===- OldVersions.cpp - Calls whose parameters have changed --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Programs that were built with the headers of CUDA 11 or 12 call these. Old
// versions with unchanged parameters are aliases, which the build adds.
//
//===----------------------------------------------------------------------===//

#include "Driver/Driver.h"

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

#undef cuGetProcAddress
#undef cuMemAdvise
#undef cuMemPrefetchAsync
#undef cuStreamGetCaptureInfo

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device) {
  return cuCtxCreate(context, nullptr, flags, device);
}

CUresult cuCtxCreate_v3(CUcontext *context, CUexecAffinityParam *affinities,
                        int count, unsigned flags, CUdevice device) {
  CUctxCreateParams parameters = {affinities, count, nullptr};
  return cuCtxCreate(context, &parameters, flags, device);
}

CUresult cuGetProcAddress(const char *symbol, void **function, int version,
                          cuuint64_t flags) {
  PTX_TRY(cuGetProcAddress_v2(symbol, function, version, flags, nullptr));
  return *function ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuMemAdvise(CUdeviceptr address, size_t size, CUmem_advise advice,
                     CUdevice device) {
  return cuMemAdvise_v2(address, size, advice, toLocation(device));
}

CUresult cuMemPrefetchAsync(CUdeviceptr address, size_t size, CUdevice device,
                            CUstream stream) {
  return cuMemPrefetchAsync_v2(address, size, toLocation(device), 0, stream);
}

CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus *status,
                                cuuint64_t *) {
  return cuStreamIsCapturing(stream, status);
}

CUresult cuStreamGetCaptureInfo_v2(CUstream stream,
                                   CUstreamCaptureStatus *status, cuuint64_t *,
                                   CUgraph *, const CUgraphNode **, size_t *) {
  return cuStreamIsCapturing(stream, status);
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)
