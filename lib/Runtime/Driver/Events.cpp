//===- Events.cpp - Events ------------------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Driver.h"

#include <chrono>

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

using Clock = std::chrono::steady_clock;

namespace {
struct Event : Object {
  using Handle = CUevent;

  bool isTimed = true;
  /// When it was last recorded, by the host's clock.
  std::optional<Clock::time_point> time;
};
} // namespace

CUresult cuEventCreate(CUevent *handle, unsigned flags) {
  Call call;
  PTX_TRY(call.needContext());
  constexpr unsigned allFlags =
      CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS;
  bool isTimed = (flags & CU_EVENT_DISABLE_TIMING) == 0;
  PTX_REQUIRE(handle && (flags & ~allFlags) == 0);
  PTX_REQUIRE(!isTimed || (flags & CU_EVENT_INTERPROCESS) == 0);
  Event &event = call.driver.create<Event>(call.context);
  event.isTimed = isTimed;
  return give(handle, getHandle(event));
}

CUresult cuEventDestroy(CUevent handle) {
  Call call;
  Event *event = nullptr;
  PTX_TRY(call.need(handle, event));
  call.driver.destroy(*event);
  return CUDA_SUCCESS;
}

/// Records an event in the call's context, to which it must belong.
static CUresult record(Call &call, CUevent handle) {
  Event *event = call.driver.find<Event>(handle);
  if (!event || event->owner != call.context)
    return CUDA_ERROR_INVALID_HANDLE;
  event->time = Clock::now();
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  Call call;
  PTX_TRY(call.needStream(stream));
  return record(call, event);
}

CUresult cuEventRecordWithFlags(CUevent event, CUstream stream,
                                unsigned flags) {
  // The only flag is for a stream that is being captured.
  PTX_REQUIRE(flags == CU_EVENT_RECORD_DEFAULT);
  return cuEventRecord(event, stream);
}

CUresult cuCtxRecordEvent(CUcontext context, CUevent event) {
  Call call;
  PTX_TRY(call.needContext(context));
  return record(call, event);
}

CUresult cuEventQuery(CUevent handle) {
  Event *event = nullptr;
  return Call().need(handle, event);
}

CUresult cuEventSynchronize(CUevent event) { return cuEventQuery(event); }

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  PTX_TRY(Call().needStream(stream));
  PTX_REQUIRE(flags == CU_EVENT_WAIT_DEFAULT);
  return cuEventQuery(event);
}

CUresult cuCtxWaitEvent(CUcontext context, CUevent event) {
  PTX_TRY(Call().needContext(context));
  return cuEventQuery(event);
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
  Call call;
  Event *first = nullptr, *last = nullptr;
  PTX_TRY(call.need(start, first));
  PTX_TRY(call.need(end, last));
  if (!first->isTimed || !last->isTimed || !first->time || !last->time)
    return CUDA_ERROR_INVALID_HANDLE;
  std::chrono::duration<float, std::milli> elapsed = *last->time - *first->time;
  return give(milliseconds, elapsed.count());
}
