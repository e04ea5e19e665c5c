//===- Streams.cpp - Streams and host functions ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Driver.h"
#include "llvm/Support/Threading.h"

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

namespace {
struct Stream : Object {
  using Handle = CUstream;

  unsigned flags = 0;
  /// These include the priority.
  std::map<CUstreamAttrID, CUstreamAttrValue> attributes;
};
} // namespace

/// A lower number is a higher priority.
constexpr int lowestPriority = 0, highestPriority = -5;

static bool isDefault(CUstream stream) {
  return !stream || stream == CU_STREAM_LEGACY ||
         stream == CU_STREAM_PER_THREAD;
}

CUresult Call::needStream(CUstream handle) {
  Stream *stream = nullptr;
  return isDefault(handle) ? needContext() : need(handle, stream);
}

/// Like `needStream`, and gives the object. That of a default stream is created
/// when it is first used.
static CUresult findStream(Call &call, CUstream handle, Stream *&stream) {
  PTX_TRY(call.needStream(handle));
  if (isDefault(handle)) {
    // The keys are a context's id and a thread's, or 0 for the legacy stream.
    static std::map<std::pair<uintptr_t, uint64_t>, CUstream> defaults;
    uint64_t thread = handle == CU_STREAM_PER_THREAD ? llvm::get_threadid() : 0;
    CUstream &known = defaults[{call.context->id, thread}];
    if (!call.driver.find<Stream>(known))
      known = getHandle(call.driver.create<Stream>(call.context));
    handle = known;
  }
  return call.driver.find(handle, stream);
}

CUresult cuCtxGetStreamPriorityRange(int *lowest, int *highest) {
  PTX_TRY(Call().needContext());
  giveIfWanted(lowest, lowestPriority);
  giveIfWanted(highest, highestPriority);
  return CUDA_SUCCESS;
}

CUresult cuStreamCreateWithPriority(CUstream *handle, unsigned flags,
                                    int priority) {
  Call call;
  PTX_TRY(call.needContext());
  PTX_REQUIRE(handle && flags <= CU_STREAM_NON_BLOCKING);
  Stream &stream = call.driver.create<Stream>(call.context);
  stream.flags = flags;
  stream.attributes[CU_STREAM_ATTRIBUTE_PRIORITY].priority =
      std::clamp(priority, highestPriority, lowestPriority);
  return give(handle, getHandle(stream));
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  return cuStreamCreateWithPriority(stream, flags, lowestPriority);
}

CUresult cuStreamDestroy(CUstream handle) {
  Call call;
  Stream *stream = nullptr;
  PTX_TRY(call.need(handle, stream));
  call.driver.destroy(*stream);
  return CUDA_SUCCESS;
}

CUresult cuStreamQuery(CUstream stream) { return Call().needStream(stream); }

CUresult cuStreamSynchronize(CUstream stream) {
  return Call().needStream(stream);
}

//===----------------------------------------------------------------------===//
// Properties
//===----------------------------------------------------------------------===//

CUresult cuStreamGetFlags(CUstream handle, unsigned *flags) {
  Call call;
  Stream *stream = nullptr;
  PTX_TRY(findStream(call, handle, stream));
  return give(flags, stream->flags);
}

CUresult cuStreamGetId(CUstream handle, unsigned long long *id) {
  Call call;
  Stream *stream = nullptr;
  PTX_TRY(findStream(call, handle, stream));
  return give(id, stream->id);
}

CUresult cuStreamGetDevice(CUstream stream, CUdevice *device) {
  PTX_TRY(Call().needStream(stream));
  return give(device, 0);
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
  Call call;
  PTX_TRY(call.needStream(stream));
  return give(context, getHandle(*call.context));
}

CUresult cuStreamGetCtx_v2(CUstream stream, CUcontext *context,
                           CUgreenCtx *greenContext) {
  giveIfWanted(greenContext, nullptr);
  return cuStreamGetCtx(stream, context);
}

static bool isStreamAttribute(CUstreamAttrID attribute) {
  return llvm::is_contained({CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW,
                             CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY,
                             CU_STREAM_ATTRIBUTE_PRIORITY,
                             CU_STREAM_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP,
                             CU_STREAM_ATTRIBUTE_MEM_SYNC_DOMAIN},
                            attribute);
}

CUresult cuStreamGetAttribute(CUstream handle, CUstreamAttrID attribute,
                              CUstreamAttrValue *value) {
  Call call;
  Stream *stream = nullptr;
  PTX_TRY(findStream(call, handle, stream));
  PTX_REQUIRE(isStreamAttribute(attribute));
  return give(value, stream->attributes[attribute]);
}

CUresult cuStreamSetAttribute(CUstream handle, CUstreamAttrID attribute,
                              const CUstreamAttrValue *value) {
  Call call;
  Stream *stream = nullptr;
  PTX_TRY(findStream(call, handle, stream));
  PTX_REQUIRE(value && isStreamAttribute(attribute));
  return give(&stream->attributes[attribute], *value);
}

CUresult cuStreamCopyAttributes(CUstream to, CUstream from) {
  Call call;
  Stream *target = nullptr, *source = nullptr;
  PTX_TRY(findStream(call, to, target));
  PTX_TRY(findStream(call, from, source));
  return give(&target->attributes, source->attributes);
}

CUresult cuStreamGetPriority(CUstream stream, int *priority) {
  CUstreamAttrValue value;
  PTX_TRY(cuStreamGetAttribute(stream, CU_STREAM_ATTRIBUTE_PRIORITY, &value));
  return give(priority, value.priority);
}

// Capturing is not supported, but libraries ask whether one has.
CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
  PTX_TRY(Call().needStream(stream));
  return give(status, CU_STREAM_CAPTURE_STATUS_NONE);
}

CUresult cuStreamGetCaptureInfo(CUstream stream, CUstreamCaptureStatus *status,
                                cuuint64_t *, CUgraph *, const CUgraphNode **,
                                const CUgraphEdgeData **, size_t *) {
  return cuStreamIsCapturing(stream, status);
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
  static thread_local auto current = CU_STREAM_CAPTURE_MODE_GLOBAL;
  PTX_REQUIRE(mode && isAtMost(*mode, CU_STREAM_CAPTURE_MODE_RELAXED));
  std::swap(*mode, current);
  return CUDA_SUCCESS;
}

//===----------------------------------------------------------------------===//
// Host functions. They run without the lock, as they may wait for a thread.
//===----------------------------------------------------------------------===//

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *data) {
  PTX_TRY(Call().needStream(stream));
  PTX_REQUIRE(function);
  function(data);
  return CUDA_SUCCESS;
}

extern "C" CUresult cuLaunchHostFunc_v2(CUstream stream, CUhostFn function,
                                        void *data, unsigned /*syncMode*/) {
  return cuLaunchHostFunc(stream, function, data);
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback,
                             void *data, unsigned flags) {
  PTX_REQUIRE(callback && flags == 0);
  CUresult status = CUDA_SUCCESS;
  {
    // Unlike a host function, a callback is told of a kernel's fault.
    Call call;
    status = call.needStream(stream);
    if (!call.context || status != call.context->stickyError)
      return status;
  }
  callback(stream, status, data);
  return CUDA_SUCCESS;
}

//===----------------------------------------------------------------------===//
// Values in memory
//===----------------------------------------------------------------------===//

template <typename T>
static CUresult writeValue(CUstream stream, CUdeviceptr address, T value,
                           unsigned flags) {
  PTX_REQUIRE(address % sizeof(T) == 0 &&
              flags <= CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER);
  return cuMemcpyHtoDAsync(address, &value, sizeof(T), stream);
}

template <typename T>
static CUresult waitForValue(CUstream stream, CUdeviceptr address, T value,
                             unsigned flags) {
  PTX_REQUIRE(address % sizeof(T) == 0 && flags <= CU_STREAM_WAIT_VALUE_NOR);
  T found = 0;
  PTX_TRY(cuMemcpyDtoHAsync(&found, address, sizeof(T), stream));
  bool isMet = flags == CU_STREAM_WAIT_VALUE_GEQ
                   ? static_cast<std::make_signed_t<T>>(found - value) >= 0
               : flags == CU_STREAM_WAIT_VALUE_EQ  ? found == value
               : flags == CU_STREAM_WAIT_VALUE_AND ? (found & value) != 0
                                                   : ~(found | value) != 0;
  return isMet
             ? CUDA_SUCCESS
             : refuseUnsupported("waiting for a value that later work writes");
}

CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr address,
                              cuuint32_t value, unsigned flags) {
  return writeValue(stream, address, value, flags);
}

CUresult cuStreamWaitValue32(CUstream stream, CUdeviceptr address,
                             cuuint32_t value, unsigned flags) {
  return waitForValue(stream, address, value, flags);
}

CUresult cuStreamWriteValue64(CUstream stream, CUdeviceptr address,
                              cuuint64_t value, unsigned flags) {
  return writeValue(stream, address, value, flags);
}

CUresult cuStreamWaitValue64(CUstream stream, CUdeviceptr address,
                             cuuint64_t value, unsigned flags) {
  return waitForValue(stream, address, value, flags);
}

static CUresult perform(CUstream stream, const CUstreamBatchMemOpParams &op) {
  const auto &wait = op.waitValue;
  const auto &write = op.writeValue;
  switch (op.operation) {
  case CU_STREAM_MEM_OP_WAIT_VALUE_32:
    return waitForValue(stream, wait.address, wait.value, wait.flags);
  case CU_STREAM_MEM_OP_WAIT_VALUE_64:
    return waitForValue(stream, wait.address, wait.value64, wait.flags);
  case CU_STREAM_MEM_OP_WRITE_VALUE_32:
    return writeValue(stream, write.address, write.value, write.flags);
  case CU_STREAM_MEM_OP_WRITE_VALUE_64:
    return writeValue(stream, write.address, write.value64, write.flags);
  case CU_STREAM_MEM_OP_BARRIER:
    return CUDA_SUCCESS;
  default:
    return refuseUnsupported("the memory operation " + Twine(op.operation));
  }
}

CUresult cuStreamBatchMemOp(CUstream stream, unsigned count,
                            CUstreamBatchMemOpParams *ops, unsigned flags) {
  Call call;
  PTX_TRY(call.needStream(stream));
  PTX_REQUIRE((ops || count == 0) && count < 256 && flags == 0);
  for (const CUstreamBatchMemOpParams &op : ArrayRef(ops, count))
    PTX_TRY(perform(stream, op));
  return CUDA_SUCCESS;
}
