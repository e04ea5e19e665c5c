//===- main.c - Runs one test of the driver -------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `ptx-driver-test NAME [FILE]` is a program like any other: it knows NVIDIA's
// headers and nothing of this project. A failed expectation gives the status 2.
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

const char *inputPath = NULL;

void expect(int holds, const char *text, const char *file, int line) {
  if (holds)
    return;
  fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
  _Exit(2);
}

void expectCode(CUresult found, CUresult wanted, const char *text,
                const char *file, int line) {
  if (found != wanted)
    fprintf(stderr, "expected %d, found %d\n", wanted, found);
  expect(found == wanted, text, file, line);
}

CUcontext start(void) {
  CUcontext context = NULL;
  OK(cuInit(0));
  OK(cuDevicePrimaryCtxRetain(&context, 0));
  OK(cuCtxSetCurrent(context));
  return context;
}

CUfunction getKernel(const char *name) {
  CUmodule module = NULL;
  CUfunction kernel = NULL;
  OK(cuModuleLoad(&module, inputPath));
  OK(cuModuleGetFunction(&kernel, module, name));
  return kernel;
}

CUresult launch(CUfunction kernel, unsigned blocks, unsigned threads,
                CUdeviceptr address) {
  void *parameters[] = {&address};
  return cuLaunchKernel(kernel, blocks, 1, 1, threads, 1, 1, 0, NULL,
                        parameters, NULL);
}

unsigned readWord(CUdeviceptr address) {
  unsigned word = 0;
  OK(cuMemcpyDtoH(&word, address, sizeof word));
  return word;
}

static const struct {
  const char *name;
  void (*run)(void);
} tests[] = {
    {"contexts", testContexts},
    {"devices", testDevices},
    {"entrypoints", testEntryPoints},
    {"streams", testStreams},
    {"memory", testMemory},
    {"copies", testCopies},
    {"pools", testPools},
    {"tensormaps", testTensorMaps},
    {"modules", testModules},
    {"libraries", testLibraries},
    {"linking", testLinking},
    {"launches", testLaunches},
    {"clusters", testClusters},
    {"fault", testFault},
    {"threads", testThreads},
    {"exit", testExit},
    {"load", testLoad},
};

int main(int argc, char **argv) {
  EXPECT(argc >= 2);
  inputPath = argv[2];
  for (size_t i = 0; i < sizeof tests / sizeof *tests; ++i) {
    if (strcmp(argv[1], tests[i].name) == 0) {
      tests[i].run();
      return 0;
    }
  }
  fprintf(stderr, "there is no test '%s'\n", argv[1]);
  return 2;
}
