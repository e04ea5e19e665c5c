//===- Harness.h - What the driver's tests share --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TEST_RUNTIME_DRIVER_HARNESS_H
#define PTX_TEST_RUNTIME_DRIVER_HARNESS_H

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
/// `FAILS(call, INVALID_VALUE)` expects CUDA_ERROR_INVALID_VALUE.
#define FAILS(call, code)                                                      \
  expectCode(call, CUDA_ERROR_##code, #call, __FILE__, __LINE__)
#define OK(call) expectCode(call, CUDA_SUCCESS, #call, __FILE__, __LINE__)

void expect(int holds, const char *text, const char *file, int line);
void expectCode(CUresult found, CUresult wanted, const char *text,
                const char *file, int line);

/// Makes the primary context current.
CUcontext start(void);
/// A kernel of Inputs/kernels.ptx, which is loaded anew.
CUfunction getKernel(const char *name);
/// Launches a kernel that takes one address on a row of blocks.
CUresult launch(CUfunction kernel, unsigned blocks, unsigned threads,
                CUdeviceptr address);
unsigned readWord(CUdeviceptr address);

/// The file that follows the test's name on the command line.
extern const char *inputPath;

void testContexts(void);
void testDevices(void);
void testEntryPoints(void);
void testStreams(void);
void testMemory(void);
void testCopies(void);
void testPools(void);
void testTensorMaps(void);
void testModules(void);
void testLibraries(void);
void testLinking(void);
void testLaunches(void);
void testClusters(void);
void testFault(void);
void testThreads(void);
void testExit(void);
void testLoad(void);

#endif // PTX_TEST_RUNTIME_DRIVER_HARNESS_H
