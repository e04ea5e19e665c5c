//===- Launches.c - Launches, faults and threads --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

#include <pthread.h>

static CUresult launchWith(CUfunction kernel, unsigned blocks, unsigned bytes,
                           CUlaunchAttribute attribute, CUdeviceptr out) {
  CUlaunchConfig config = {blocks, 1, 1, 1, 1, 1, bytes, NULL, &attribute, 1};
  void *parameters[] = {&out};
  return cuLaunchKernelEx(&config, kernel, parameters, NULL);
}

void testLaunches(void) {
  start();
  CUdeviceptr out = 0;
  OK(cuMemAlloc(&out, 4096));
  CUfunction sum = getKernel("sum"), iota = getKernel("iota");
  struct {
    unsigned char a;
    CUdeviceptr out;
    unsigned b;
  } packed = {5, out, 6};
  size_t size = sizeof packed;
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed,
                   CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
  void *parameters[] = {&packed.a, &out, &(unsigned){30}};
  OK(cuLaunchKernel(sum, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, extra));
  EXPECT(readWord(out) == 11);
  OK(cuLaunchKernel(sum, 1, 1, 1, 1, 1, 1, 0, NULL, parameters, NULL));
  EXPECT(readWord(out) == 35);
  FAILS(cuLaunchKernel(sum, 1, 1, 1, 1, 1, 1, 0, NULL, parameters, extra),
        INVALID_VALUE);
  FAILS(cuLaunchKernel(sum, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL),
        INVALID_VALUE);
  FAILS(launch(iota, 1, 1025, out), INVALID_VALUE);
  FAILS(launch(iota, 0, 1, out), INVALID_VALUE);

  // More than 48 KiB of shared memory has to be asked for.
  CUlaunchAttribute none = {.id = CU_LAUNCH_ATTRIBUTE_IGNORE};
  CUfunction_attribute limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  OK(launchWith(iota, 1, 48 << 10, none, out));
  FAILS(launchWith(iota, 1, 100 << 10, none, out), INVALID_VALUE);
  FAILS(cuFuncSetAttribute(iota, limit, 228 << 10), INVALID_VALUE);
  OK(cuFuncSetAttribute(iota, limit, 227 << 10));
  OK(launchWith(iota, 1, 100 << 10, none, out));

  // A launch whose event is invalid does not run.
  CUlaunchAttribute event = {.id = CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT};
  OK(cuMemsetD32(out, 7, 1));
  FAILS(launchWith(iota, 1, 0, event, out), INVALID_HANDLE);
  EXPECT(readWord(out) == 7);

  // These are the figures of NVIDIA's guide for sm_90.
  int blocks = 0, threads = 0, processors = 0;
  OK(cuDeviceGetAttribute(&processors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
                          0));
  OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, iota, 256, 0));
  EXPECT(blocks == 8);
  OK(cuOccupancyAvailableDynamicSMemPerBlock(&size, iota, 2, 256));
  EXPECT(size == 113 << 10);
  OK(cuOccupancyMaxPotentialBlockSize(&blocks, &threads, iota, NULL, 0, 0));
  EXPECT(threads == 1024 && blocks == 2 * processors);
  CUlaunchAttribute together = {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE,
                                .value.cooperative = 1};
  OK(launchWith(iota, processors, 200 << 10, together, out));
  FAILS(launchWith(iota, processors + 1, 200 << 10, together, out),
        COOPERATIVE_LAUNCH_TOO_LARGE);

  puts("before");
  OK(launch(getKernel("greet"), 1, 1, 0));
  OK(cuCtxSynchronize());
  puts("after");
}

void testClusters(void) {
  start();
  CUdeviceptr out = 0;
  OK(cuMemAlloc(&out, 4));
  CUfunction kernel = getKernel("cluster_size");
  CUlaunchAttribute cluster = {.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                               .value.clusterDim = {4, 1, 1}};
  OK(launchWith(kernel, 4, 0, cluster, out));
  EXPECT(readWord(out) == 4);
  FAILS(launchWith(kernel, 6, 0, cluster, out), INVALID_CLUSTER_SIZE);

  cluster.value.clusterDim.x = 16;
  CUlaunchConfig config = {16, 1, 1, 1024, 1, 1, 0, NULL, &cluster, 1};
  int size = 0, clusters = 0;
  FAILS(launchWith(kernel, 16, 0, cluster, out), INVALID_CLUSTER_SIZE);
  OK(cuOccupancyMaxPotentialClusterSize(&size, kernel, &config));
  EXPECT(size == 8);
  OK(cuFuncSetAttribute(
      kernel, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1));
  OK(launchWith(kernel, 16, 0, cluster, out));
  EXPECT(readWord(out) == 16);
  OK(cuOccupancyMaxActiveClusters(&clusters, kernel, &config));
  EXPECT(clusters == 2 * 132 / 16);
}

/// Recovers from a fault, and ends as if nothing had happened.
void testFault(void) {
  start();
  CUdeviceptr out = 0;
  OK(cuMemAlloc(&out, 16));
  OK(launch(getKernel("iota"), 1, 5, out));
  FAILS(cuCtxSynchronize(), ILLEGAL_ADDRESS);
  FAILS(cuMemAlloc(&out, 16), ILLEGAL_ADDRESS);
  FAILS(cuMemFree(out), ILLEGAL_ADDRESS);

  OK(cuDevicePrimaryCtxReset(0));
  start();
  OK(cuMemAlloc(&out, 16));
  OK(launch(getKernel("iota"), 1, 1, out + 2));
  FAILS(cuStreamSynchronize(NULL), MISALIGNED_ADDRESS);
  puts("done");
}

static void *work(void *unused) {
  start();
  for (unsigned round = 1; round <= 20; ++round) {
    CUdeviceptr out = 0;
    OK(cuMemAlloc(&out, sizeof(unsigned) * 32 * round));
    OK(launch(getKernel("iota"), round, 32, out));
    EXPECT(readWord(out + (round * 32 - 1) * sizeof(unsigned)) ==
           round * 32 - 1);
    OK(cuMemFree(out));
  }
  return NULL;
}

void testThreads(void) {
  pthread_t threads[4];
  for (int i = 0; i < 4; ++i)
    EXPECT(pthread_create(&threads[i], NULL, work, NULL) == 0);
  for (int i = 0; i < 4; ++i)
    EXPECT(pthread_join(threads[i], NULL) == 0);
}

static void workAtExit(void) {
  work(NULL);
  puts("worked at exit");
}

/// The handler runs after the destructors of all that the driver makes later.
void testExit(void) {
  EXPECT(atexit(workAtExit) == 0);
  work(NULL);
}
