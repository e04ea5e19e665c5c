//===- Contexts.c - Devices, contexts and streams -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

#include <cudaTypedefs.h>
#include <dlfcn.h>
#include <pthread.h>

void testContexts(void) {
  int count = 0, major = 0, bytes = 0, isActive = 1;
  unsigned flags = 0;
  CUdeviceptr address = 0;
  FAILS(cuDeviceGetCount(&count), NOT_INITIALIZED);
  FAILS(cuInit(1), INVALID_VALUE);
  OK(cuInit(0));
  OK(cuDeviceGetCount(&count));
  FAILS(cuDeviceGet(&major, count), INVALID_DEVICE);
  OK(cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                          0));
  OK(cuDeviceGetAttribute(
      &bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 0));
  printf("%d device, major %d, %d shared bytes\n", count, major, bytes);
  FAILS(cuMemAlloc(&address, 4), INVALID_CONTEXT);
  OK(cuDevicePrimaryCtxGetState(0, &flags, &isActive));
  EXPECT(!isActive);

  CUcontext primary = start(), other = NULL, current = NULL;
  OK(cuCtxCreate(&other, NULL, 0, 0));
  OK(cuMemAlloc(&address, 4));
  OK(cuCtxPopCurrent(&current));
  EXPECT(current == other);
  OK(cuCtxGetCurrent(&current));
  EXPECT(current == primary);
  FAILS(cuCtxDestroy(primary), INVALID_CONTEXT);

  // Memory goes with its context.
  OK(cuMemsetD8(address, 0, 4));
  OK(cuCtxDestroy(other));
  FAILS(cuMemsetD8(address, 0, 4), INVALID_VALUE);
  FAILS(cuCtxPushCurrent(other), INVALID_CONTEXT);

  size_t limit = 0;
  OK(cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, 1 << 20));
  OK(cuCtxGetLimit(&limit, CU_LIMIT_MALLOC_HEAP_SIZE));
  EXPECT(limit == 1 << 20);
  OK(cuDevicePrimaryCtxRelease(0));
  FAILS(cuMemAlloc(&address, 4), CONTEXT_IS_DESTROYED);
  FAILS(cuDevicePrimaryCtxRelease(0), INVALID_CONTEXT);
}

void testDevices(void) {
  CUcontext primary = start(), other = NULL;
  CUdevice device = -1;
  OK(cuDeviceGetByPCIBusId(&device, "00000000:00:00.0"));
  EXPECT(device == 0);
  OK(cuDeviceGetByPCIBusId(&device, "0000:00:00"));
  OK(cuDeviceGetByPCIBusId(&device, "0:0.0"));
  FAILS(cuDeviceGetByPCIBusId(&device, "0000:3B:00.0"), INVALID_DEVICE);
  FAILS(cuDeviceGetByPCIBusId(&device, ":"), INVALID_VALUE);

  int value = 0;
  FAILS(cuDeviceGetP2PAttribute(&value,
                                CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED, 0, 0),
        INVALID_DEVICE);
  FAILS(cuCtxEnablePeerAccess(primary, 0), INVALID_CONTEXT);
  OK(cuCtxCreate(&other, NULL, 0, 0));
  FAILS(cuCtxEnablePeerAccess(primary, 0), PEER_ACCESS_UNSUPPORTED);
  FAILS(cuCtxDisablePeerAccess(primary), PEER_ACCESS_NOT_ENABLED);

  FAILS(cuCtxSetCacheConfig((CUfunc_cache)-1), INVALID_VALUE);
  FAILS(cuCtxSetLimit((CUlimit)-1, 0), INVALID_VALUE);
}

static void *lookUp(const char *name, int version,
                    CUdriverProcAddressQueryResult wanted) {
  void *function = NULL;
  CUdriverProcAddressQueryResult status;
  OK(cuGetProcAddress(name, &function, version, 0, &status));
  EXPECT(status == wanted);
  return function;
}

static void expectSymbol(const char *name, int version, const char *symbol) {
  EXPECT(lookUp(name, version, CU_GET_PROC_ADDRESS_SUCCESS) ==
         dlsym(dlopen(NULL, RTLD_NOW), symbol));
}

void testEntryPoints(void) {
  expectSymbol("cuMemAlloc", 2000, "cuMemAlloc");
  expectSymbol("cuMemAlloc", CUDA_VERSION, "cuMemAlloc_v2");
  expectSymbol("cuCtxCreate", 11000, "cuCtxCreate_v2");
  expectSymbol("cuCtxCreate", 12000, "cuCtxCreate_v3");
  expectSymbol("cuCtxCreate", 13000, "cuCtxCreate_v4");
  expectSymbol("cuMemcpyHtoD", 13000, "cuMemcpyHtoD_v2_ptds");
  expectSymbol("cuLaunchKernel", 13000, "cuLaunchKernel_ptsz");
  expectSymbol("cuStreamDestroy", 13000, "cuStreamDestroy");
  expectSymbol("cuProfilerStart", 13000, "cuProfilerStart");
  EXPECT(!lookUp("cuLaunchKernelEx", 11000,
                 CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT));
  EXPECT(!lookUp("cuMemAlloc_v2", 13000, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND));

  const char *text = NULL;
  OK(cuGetErrorName(CUDA_ERROR_INVALID_PTX, &text));
  EXPECT(strcmp(text, "CUDA_ERROR_INVALID_PTX") == 0);
  FAILS(cuGetErrorString((CUresult)997, &text), INVALID_VALUE);
  EXPECT(!text);

  start();
  const void *table = NULL;
  CUuuid id = {{0}};
  CUgraph graph = NULL;
  for (int i = 0; i < 2; ++i) {
    FAILS(cuGraphCreate(&graph, 0), NOT_SUPPORTED);
    FAILS(cuGetExportTable(&table, &id), NOT_SUPPORTED);
  }
  puts("done");
}

static void *getPerThreadId(void *id) {
  start();
  OK(cuStreamGetId(CU_STREAM_PER_THREAD, id));
  return NULL;
}

static void copyWord(void *words) {
  ((unsigned *)words)[1] = ((unsigned *)words)[0];
}

void testStreams(void) {
  CUcontext context = start(), found = NULL;
  CUstream stream = NULL;
  int priority = 0, highest = 0;
  OK(cuCtxGetStreamPriorityRange(NULL, &highest));
  OK(cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, -100));
  OK(cuStreamGetPriority(stream, &priority));
  EXPECT(priority == highest);
  OK(cuStreamGetCtx(CU_STREAM_PER_THREAD, &found));
  EXPECT(found == context);

  unsigned long long own = 0, others = 0;
  pthread_t thread;
  getPerThreadId(&own);
  EXPECT(pthread_create(&thread, NULL, getPerThreadId, &others) == 0);
  EXPECT(pthread_join(thread, NULL) == 0);
  EXPECT(own != others);

  CUevent before = NULL, after = NULL, untimed = NULL;
  float time = -1;
  OK(cuEventCreate(&before, 0));
  OK(cuEventCreate(&after, 0));
  OK(cuEventCreate(&untimed, CU_EVENT_DISABLE_TIMING));
  OK(cuEventRecord(before, stream));
  FAILS(cuEventElapsedTime(&time, before, after), INVALID_HANDLE);

  unsigned *words = NULL;
  OK(cuMemAllocHost((void **)&words, 8));
  OK(cuStreamWriteValue32(stream, (CUdeviceptr)words, 7, 0));
  OK(cuStreamWaitValue32(stream, (CUdeviceptr)words, 5,
                         CU_STREAM_WAIT_VALUE_GEQ));
  OK(cuLaunchHostFunc(stream, copyWord, words));
  OK(cuEventRecord(after, stream));
  OK(cuEventRecord(untimed, stream));
  OK(cuStreamWaitEvent(NULL, after, 0));
  OK(cuStreamSynchronize(NULL));
  EXPECT(words[1] == 7);
  OK(cuEventElapsedTime(&time, before, after));
  EXPECT(time >= 0);
  FAILS(cuEventElapsedTime(&time, before, untimed), INVALID_HANDLE);

  CUdeviceptr word = (CUdeviceptr)words;
  CUstreamBatchMemOpParams batch[] = {
      {.writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_64, word, .value64 = 9}},
      {.waitValue = {CU_STREAM_MEM_OP_WAIT_VALUE_32, word, .value = 9}}};
  OK(cuStreamBatchMemOp(stream, 2, batch, 0));
  EXPECT(words[0] == 9 && words[1] == 0);
  FAILS(cuStreamWriteValue32(stream, word, 0, 2), INVALID_VALUE);

  OK(cuStreamDestroy(stream));
  FAILS(cuStreamQuery(stream), INVALID_HANDLE);
  FAILS(cuStreamQuery((CUstream)before), INVALID_HANDLE);
}
