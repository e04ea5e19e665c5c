//===- Devices.cpp - Choosing and controlling the device ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Registry.h"

#include <mutex>

using namespace mlir::ptx::cudart;

static bool isPrimaryContextActive() {
  unsigned flags = 0;
  int isActive = 0;
  cuDevicePrimaryCtxGetState(0, &flags, &isActive);
  return isActive != 0;
}

/// Retains the primary context on first use, and again after a reset.
static cudaError_t getPrimaryContext(CUcontext &context) {
  static std::mutex mutex;
  static CUcontext primary = nullptr;
  std::lock_guard lock(mutex);
  if (!primary || !isPrimaryContextActive())
    RETURN_IF_FAILED(cuDevicePrimaryCtxRetain(&primary, 0));
  context = primary;
  return cudaSuccess;
}

static cudaError_t bindPrimaryContext() {
  CUcontext primary = nullptr;
  RETURN_IF_FAILED(getPrimaryContext(primary));
  return record(cuCtxSetCurrent(primary));
}

cudaError_t mlir::ptx::cudart::bindContext() {
  RETURN_IF_FAILED(cuInit(0));
  CUcontext context = nullptr;
  RETURN_IF_FAILED(cuCtxGetCurrent(&context));
  if (!context)
    return bindPrimaryContext();
  // A context that works while the primary one is inactive is the program's
  // own.
  CUdevice device = 0;
  if (!isPrimaryContextActive() && cuCtxGetDevice(&device) == CUDA_SUCCESS)
    return cudaSuccess;
  // Any other may be the primary one, which the program can release or reset.
  return getPrimaryContext(context);
}

cudaError_t mlir::ptx::cudart::checkDevice(int device) {
  int count = 0;
  RETURN_IF_FAILED(cudaGetDeviceCount(&count));
  return device >= 0 && device < count ? cudaSuccess
                                       : record(cudaErrorInvalidDevice);
}

cudaError_t cudaGetDeviceCount(int *count) {
  RETURN_IF_FAILED(cuInit(0));
  return record(cuDeviceGetCount(count));
}

cudaError_t cudaGetDevice(int *device) {
  return callDriverFor(0, cuDeviceGet, device, 0);
}

cudaError_t cudaSetDevice(int device) {
  RETURN_IF_FAILED(checkDevice(device));
  return bindPrimaryContext();
}

cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *wanted) {
  return wanted ? cudaGetDevice(device) : record(cudaErrorInvalidValue);
}

cudaError_t cudaSetValidDevices(int *devices, int count) {
  if (count < 0 || (count && !devices))
    return record(cudaErrorInvalidValue);
  for (int i = 0; i < count; ++i)
    RETURN_IF_FAILED(checkDevice(devices[i]));
  return cudaSuccess;
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
  RETURN_IF_FAILED(checkDevice(device));
  if (flags & ~cudaInitDeviceFlagsAreValid)
    return record(cudaErrorInvalidValue);
  if (flags)
    RETURN_IF_FAILED(cudaSetDeviceFlags(deviceFlags));
  CUcontext context = nullptr;
  return getPrimaryContext(context);
}

// Host memory can always be mapped, so the driver does not take that flag.
cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return callDriverFor(0, cuDevicePrimaryCtxSetFlags, 0,
                       flags & ~cudaDeviceMapHost);
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
  int isActive = 0;
  RETURN_IF_FAILED(
      callDriverFor(0, cuDevicePrimaryCtxGetState, 0, flags, &isActive));
  *flags |= cudaDeviceMapHost;
  return cudaSuccess;
}

cudaError_t cudaDeviceReset() {
  RETURN_IF_FAILED(callDriverFor(0, cuDevicePrimaryCtxReset, 0));
  rebindManagedVariables();
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() { return callDriver(cuCtxSynchronize); }

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return callDriver(cuCtxSetLimit, limit, value);
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
  return callDriver(cuCtxGetLimit, value, limit);
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return callDriver(cuCtxSetCacheConfig, config);
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *config) {
  return callDriver(cuCtxGetCacheConfig, config);
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
  return callDriver(cuCtxSetSharedMemConfig, config);
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config) {
  return callDriver(cuCtxGetSharedMemConfig, config);
}

cudaError_t cudaCtxResetPersistingL2Cache() {
  return callDriver(cuCtxResetPersistingL2Cache);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
  return callDriver(cuCtxGetStreamPriorityRange, least, greatest);
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int length, int device) {
  return callDriverFor(device, cuDeviceGetPCIBusId, text, length, device);
}

cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *text) {
  return callDriverFor(0, cuDeviceGetByPCIBusId, device, text);
}

cudaError_t cudaDeviceCanAccessPeer(int *canAccess, int device, int peer) {
  return callDriverFor(device, cuDeviceCanAccessPeer, canAccess, device, peer);
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attribute,
                                      int from, int to) {
  return callDriverFor(from, cuDeviceGetP2PAttribute, value, attribute, from,
                       to);
}

// There is one device, and it is not its own peer.
cudaError_t cudaDeviceEnablePeerAccess(int, unsigned) {
  return record(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceDisablePeerAccess(int) {
  return record(cudaErrorInvalidDevice);
}

cudaError_t cudaDriverGetVersion(int *version) {
  return record(cuDriverGetVersion(version));
}

cudaError_t cudaRuntimeGetVersion(int *version) {
  if (!version)
    return record(cudaErrorInvalidValue);
  *version = CUDART_VERSION;
  return cudaSuccess;
}

cudaError_t
cudaGetDriverEntryPointByVersion(const char *name, void **function,
                                 unsigned version, unsigned long long flags,
                                 cudaDriverEntryPointQueryResult *status) {
  return callDriverFor(0, cuGetProcAddress, name, function, version, flags,
                       status);
}

cudaError_t cudaGetDriverEntryPoint(const char *name, void **function,
                                    unsigned long long flags,
                                    cudaDriverEntryPointQueryResult *status) {
  return cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION, flags,
                                          status);
}

// cuda_profiler_api.h declares these two. Without a profiler they do nothing.
extern "C" cudaError_t cudaProfilerStart() { return bindContext(); }
extern "C" cudaError_t cudaProfilerStop() { return bindContext(); }
