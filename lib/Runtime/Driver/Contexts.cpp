//===- Contexts.cpp - Contexts and their settings -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Driver.h"

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

namespace {
/// An entry of a thread's stack of contexts.
struct StackEntry {
  CUcontext context;
  StackEntry *below;
};
} // namespace

/// The top entry needs no allocation, so a thread that ends leaks nothing.
static thread_local StackEntry top = {nullptr, nullptr};
static unsigned primaryUses = 0;

CUcontext ptx::runtime::getCurrentContext() { return top.context; }

static void push(CUcontext context) {
  top = {context, top.context ? new StackEntry(top) : nullptr};
}

static void pop() {
  std::unique_ptr<StackEntry> below(top.below);
  top = below ? *below : StackEntry{nullptr, nullptr};
}

static bool areValidFlags(unsigned flags) {
  return (flags & ~CU_CTX_FLAGS_MASK) == 0 &&
         llvm::popcount(flags & CU_CTX_SCHED_MASK) <= 1;
}

//===----------------------------------------------------------------------===//
// The primary context
//===----------------------------------------------------------------------===//

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  Call call;
  PTX_TRY(call.needDevice(device));
  PTX_TRY(give(context, getHandle(*call.driver.primaryContext)));
  call.driver.primaryContext->isActive = true;
  ++primaryUses;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  Call call;
  PTX_TRY(call.needDevice(device));
  if (primaryUses == 0)
    return CUDA_ERROR_INVALID_CONTEXT;
  return --primaryUses == 0 ? cuDevicePrimaryCtxReset(device) : CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  Call call;
  PTX_TRY(call.needDevice(device));
  Context &primary = *call.driver.primaryContext;
  call.driver.clear(primary);
  primary.isActive = false;
  primary.flags = 0;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice device, unsigned flags) {
  Call call;
  PTX_TRY(call.needDevice(device));
  PTX_REQUIRE(areValidFlags(flags));
  call.driver.primaryContext->flags = flags;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags,
                                    int *isActive) {
  Call call;
  PTX_TRY(call.needDevice(device));
  PTX_TRY(give(flags, call.driver.primaryContext->flags));
  return give(isActive, call.driver.primaryContext->isActive);
}

//===----------------------------------------------------------------------===//
// Other contexts, and each thread's stack
//===----------------------------------------------------------------------===//

CUresult cuCtxCreate(CUcontext *handle, CUctxCreateParams *parameters,
                     unsigned flags, CUdevice device) {
  Call call;
  PTX_TRY(call.needDevice(device));
  PTX_REQUIRE(handle && areValidFlags(flags));
  if (parameters && parameters->execAffinityParams &&
      parameters->numExecAffinityParams != 0)
    return CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY;
  if (parameters && parameters->cigParams)
    return refuseUnsupported("a context that is shared with graphics");
  Context &context = call.driver.create<Context>(nullptr);
  context.isActive = true;
  context.flags = flags;
  push(*handle = getHandle(context));
  return CUDA_SUCCESS;
}

CUresult cuCtxDestroy(CUcontext handle) {
  Call call;
  PTX_REQUIRE(handle);
  PTX_TRY(call.findContext(handle));
  if (call.context == call.driver.primaryContext)
    return CUDA_ERROR_INVALID_CONTEXT;
  if (top.context == handle)
    pop();
  call.driver.clear(*call.context);
  call.driver.destroy(*call.context);
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
  Call call;
  PTX_TRY(call.needDriver());
  PTX_REQUIRE(context);
  if (!call.driver.find<Context>(context))
    return CUDA_ERROR_INVALID_CONTEXT;
  push(context);
  return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context) {
  PTX_TRY(Call().needDriver());
  giveIfWanted(context, top.context);
  if (!top.context)
    return CUDA_ERROR_INVALID_CONTEXT;
  pop();
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  Call call;
  PTX_TRY(call.needDriver());
  if (!context)
    pop();
  else if (call.driver.find<Context>(context))
    top.context = context;
  else
    return CUDA_ERROR_INVALID_CONTEXT;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
  PTX_TRY(Call().needDriver());
  return give(context, top.context);
}

CUresult cuCtxGetDevice_v2(CUdevice *device, CUcontext context) {
  PTX_TRY(Call().findContext(context));
  return give(device, 0);
}

CUresult cuCtxGetDevice(CUdevice *device) {
  return cuCtxGetDevice_v2(device, nullptr);
}

CUresult cuCtxGetId(CUcontext context, unsigned long long *id) {
  Call call;
  PTX_TRY(call.findContext(context));
  return give(id, call.context->id);
}

CUresult cuCtxGetApiVersion(CUcontext context, unsigned *version) {
  PTX_TRY(Call().findContext(context));
  // Contexts have had this version since CUDA 3.2 made sizes 64 bits wide.
  return give(version, 3020);
}

CUresult cuCtxSynchronize_v2(CUcontext context) {
  return Call().needContext(context);
}

CUresult cuCtxSynchronize() { return cuCtxSynchronize_v2(nullptr); }

// All contexts are on one device, which is not its own peer.
CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  Call call;
  PTX_TRY(call.needContext());
  PTX_REQUIRE(flags == 0);
  Context *other = call.driver.find<Context>(peer);
  return other && other != call.context ? CUDA_ERROR_PEER_ACCESS_UNSUPPORTED
                                        : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  Call call;
  PTX_TRY(call.needContext());
  return call.driver.find<Context>(peer) ? CUDA_ERROR_PEER_ACCESS_NOT_ENABLED
                                         : CUDA_ERROR_INVALID_CONTEXT;
}

//===----------------------------------------------------------------------===//
// Settings
//===----------------------------------------------------------------------===//

CUresult cuCtxGetFlags(unsigned *flags) {
  Call call;
  PTX_TRY(call.findContext());
  return give(flags, call.context->flags);
}

CUresult cuCtxSetFlags(unsigned flags) {
  Call call;
  PTX_TRY(call.findContext());
  PTX_REQUIRE(areValidFlags(flags));
  call.context->flags = flags;
  return CUDA_SUCCESS;
}

static std::optional<size_t> getDefaultLimit(CUlimit limit) {
  switch (limit) {
  case CU_LIMIT_STACK_SIZE:
    return 1024;
  case CU_LIMIT_PRINTF_FIFO_SIZE:
    return 1 << 20;
  case CU_LIMIT_MALLOC_HEAP_SIZE:
    return LaunchOptions().heapBytes;
  case CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT:
    return 2048;
  case CU_LIMIT_MAX_L2_FETCH_GRANULARITY:
    return 64;
  case CU_LIMIT_PERSISTING_L2_CACHE_SIZE:
    return 0;
  default:
    return std::nullopt;
  }
}

size_t ptx::runtime::getLimit(const Context &context, CUlimit limit) {
  auto changed = context.limits.find(limit);
  return changed != context.limits.end() ? changed->second
                                         : getDefaultLimit(limit).value_or(0);
}

static CUresult checkLimit(CUlimit limit) {
  PTX_REQUIRE(unsigned(limit) < CU_LIMIT_MAX);
  return getDefaultLimit(limit) ? CUDA_SUCCESS : CUDA_ERROR_UNSUPPORTED_LIMIT;
}

CUresult cuCtxGetLimit(size_t *value, CUlimit limit) {
  Call call;
  PTX_TRY(call.needContext());
  PTX_TRY(checkLimit(limit));
  return give(value, getLimit(*call.context, limit));
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  Call call;
  PTX_TRY(call.needContext());
  PTX_TRY(checkLimit(limit));
  call.context->limits[limit] = value;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetCacheConfig(CUfunc_cache *config) {
  Call call;
  PTX_TRY(call.needContext());
  return give(config, call.context->cacheConfig);
}

CUresult cuCtxSetCacheConfig(CUfunc_cache config) {
  Call call;
  PTX_TRY(call.needContext());
  PTX_REQUIRE(isAtMost(config, CU_FUNC_CACHE_PREFER_EQUAL));
  call.context->cacheConfig = config;
  return CUDA_SUCCESS;
}

// Banks have had a fixed size since sm_50.
CUresult cuCtxGetSharedMemConfig(CUsharedconfig *config) {
  PTX_TRY(Call().needContext());
  return give(config, CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE);
}

CUresult cuCtxSetSharedMemConfig(CUsharedconfig config) {
  PTX_REQUIRE(isAtMost(config, CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE));
  return Call().needContext();
}

CUresult cuCtxResetPersistingL2Cache() { return Call().needContext(); }
