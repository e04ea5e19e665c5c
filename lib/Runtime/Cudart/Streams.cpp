//===- Streams.cpp - Streams and events -----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Calls.h"

#include <memory>

using namespace mlir::ptx::cudart;

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
  return callDriver(cuStreamCreate, stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  return callDriver(cuStreamCreate, stream, flags);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags,
                                         int priority) {
  return callDriver(cuStreamCreateWithPriority, stream, flags, priority);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return callDriver(cuStreamDestroy, stream);
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
  return callDriver(cuStreamGetPriority, stream, priority);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
  return callDriver(cuStreamGetFlags, stream, flags);
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id) {
  return callDriver(cuStreamGetId, stream, id);
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
  return callDriver(cuStreamGetDevice, stream, device);
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return callDriver(cuStreamCopyAttributes, to, from);
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream,
                                   cudaStreamAttrID attribute,
                                   cudaStreamAttrValue *value) {
  return callDriver(cuStreamGetAttribute, stream, attribute, value);
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream,
                                   cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue *value) {
  return callDriver(cuStreamSetAttribute, stream, attribute, value);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
                                unsigned flags) {
  return callDriver(cuStreamWaitEvent, stream, event, flags);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return callDriver(cuStreamSynchronize, stream);
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return callDriver(cuStreamQuery, stream);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream,
                                  cudaStreamCaptureStatus *status) {
  return callDriver(cuStreamIsCapturing, stream, status);
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
  return callDriver(cuThreadExchangeStreamCaptureMode, mode);
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream,
                                     cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **dependencies,
                                     const cudaGraphEdgeData **edges,
                                     size_t *count) {
  return callDriver(cuStreamGetCaptureInfo, stream, status, id, graph,
                    dependencies, edges, count);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function,
                               void *data) {
  return callDriver(cuLaunchHostFunc, stream, function, data);
}

// Headers after 13.0 declare this. Its last argument only says how to wait.
extern "C" cudaError_t cudaLaunchHostFunc_v2(cudaStream_t stream,
                                             cudaHostFn_t function, void *data,
                                             unsigned) {
  return cudaLaunchHostFunc(stream, function, data);
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream,
                                  cudaStreamCallback_t function, void *data,
                                  unsigned flags) {
  if (!function)
    return record(cudaErrorInvalidValue);
  struct Callback {
    cudaStreamCallback_t function;
    void *data;
  };
  CUstreamCallback run = [](CUstream stream, CUresult status, void *erased) {
    std::unique_ptr<Callback> callback(static_cast<Callback *>(erased));
    callback->function(stream, toError(status), callback->data);
  };
  auto *callback = new Callback{function, data};
  cudaError_t result =
      callDriver(cuStreamAddCallback, stream, run, callback, flags);
  if (result != cudaSuccess)
    delete callback;
  return result;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
  return callDriver(cuEventCreate, event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  return callDriver(cuEventCreate, event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return callDriver(cuEventDestroy, event);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return callDriver(cuEventRecord, event, stream);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream,
                                     unsigned flags) {
  return callDriver(cuEventRecordWithFlags, event, stream, flags);
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return callDriver(cuEventQuery, event);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return callDriver(cuEventSynchronize, event);
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start,
                                 cudaEvent_t end) {
  return callDriver(cuEventElapsedTime, milliseconds, start, end);
}
