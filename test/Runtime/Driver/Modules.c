//===- Modules.c - Modules, libraries and linking -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

#define HEADER ".version 8.0\n.target sm_80\n.address_size 64\n"

static CUresult count(CUfunction kernel) {
  return cuLaunchKernel(kernel, 2, 1, 1, 3, 1, 1, 0, NULL, NULL, NULL);
}

void testModules(void) {
  start();
  CUmodule module = NULL;
  CUfunction kernel = NULL;
  CUdeviceptr counter = 0;
  size_t size = 0, offset = 0;
  FAILS(cuModuleLoad(&module, "/no such file"), FILE_NOT_FOUND);
  FAILS(cuModuleLoadData(&module, ""), INVALID_IMAGE);
  OK(cuModuleLoad(&module, inputPath));
  FAILS(cuModuleGetFunction(&kernel, module, ""), NOT_FOUND);
  FAILS(cuModuleGetGlobal(&counter, &size, module, "count"), NOT_FOUND);
  OK(cuModuleGetFunction(&kernel, module, "sum"));
  OK(cuFuncGetParamInfo(kernel, 1, &offset, &size));
  EXPECT(offset == 8 && size == 8);

  OK(cuModuleGetFunction(&kernel, module, "count"));
  OK(cuModuleGetGlobal(&counter, &size, module, "counter"));
  OK(count(kernel));
  OK(count(kernel));
  EXPECT(size == 4 && readWord(counter) == 100 + 12);
  OK(cuModuleUnload(module));
  FAILS(count(kernel), INVALID_HANDLE);
  FAILS(cuMemsetD8(counter, 0, 4), INVALID_VALUE);

  char log[200];
  CUjit_option names[] = {CU_JIT_ERROR_LOG_BUFFER,
                          CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)sizeof log};
  FAILS(cuModuleLoadDataEx(&module, HEADER ".entry k() { retire; }", 2, names,
                           values),
        INVALID_PTX);
  EXPECT(strstr(log, ":4:14: error") && (size_t)values[1] == strlen(log));
}

static unsigned readCounter(CUlibrary library) {
  CUdeviceptr counter = 0;
  OK(cuLibraryGetGlobal(&counter, NULL, library, "counter"));
  return readWord(counter);
}

void testLibraries(void) {
  CUlibrary library = NULL;
  CUkernel kernel = NULL;
  OK(cuInit(0));
  OK(cuLibraryLoadFromFile(&library, inputPath, NULL, NULL, 0, NULL, NULL, 0));
  OK(cuLibraryGetKernel(&kernel, library, "count"));
  OK(cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                          60000, kernel, 0));
  start();
  OK(count((CUfunction)kernel));

  // Each context has variables of its own, and the kernel's attributes.
  CUcontext other = NULL;
  CUfunction function = NULL;
  CUmodule module = NULL;
  int bytes = 0;
  OK(cuCtxCreate(&other, NULL, 0, 0));
  EXPECT(readCounter(library) == 100);
  OK(cuKernelGetFunction(&function, kernel));
  OK(cuFuncGetAttribute(&bytes, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                        function));
  EXPECT(bytes == 60000);
  OK(cuFuncGetModule(&module, function));
  FAILS(cuModuleUnload(module), NOT_PERMITTED);
  OK(cuCtxDestroy(other));
  EXPECT(readCounter(library) == 106);

  OK(cuDevicePrimaryCtxReset(0));
  start();
  EXPECT(readCounter(library) == 100);
  OK(cuLibraryUnload(library));
  FAILS(count((CUfunction)kernel), INVALID_HANDLE);
}

void testLinking(void) {
  char user[] = HEADER ".extern .global .u32 answer;\n"
                       ".visible .entry get(.param .u64 out) {\n"
                       "  .reg .b32 r; .reg .b64 p;\n"
                       "  ld.param.u64 p, [out]; ld.global.u32 r, [answer];\n"
                       "  st.global.u32 [p], r;\n"
                       "}\n";
  char definition[] = HEADER ".visible .global .u32 answer = 42;\n";
  start();
  CUlinkState link = NULL;
  CUmodule module = NULL;
  CUfunction kernel = NULL;
  CUdeviceptr out = 0;
  void *image = NULL;
  OK(cuLinkCreate(0, NULL, NULL, &link));
  OK(cuLinkAddData(link, CU_JIT_INPUT_PTX, user, sizeof user, "user", 0, NULL,
                   NULL));
  OK(cuLinkAddData(link, CU_JIT_INPUT_PTX, definition, sizeof definition, NULL,
                   0, NULL, NULL));
  OK(cuLinkComplete(link, &image, NULL));
  OK(cuModuleLoadData(&module, image));
  OK(cuLinkDestroy(link));
  OK(cuModuleGetFunction(&kernel, module, "get"));
  OK(cuMemAlloc(&out, 4));
  OK(launch(kernel, 1, 1, out));
  EXPECT(readWord(out) == 42);
}

/// Prints the variable `which` of the input, or the error. The image is loaded
/// as a file, and from memory, where only its header tells its size.
void testLoad(void) {
  start();
  CUmodule module = NULL;
  CUresult result = cuModuleLoad(&module, inputPath);
  if (result != CUDA_SUCCESS) {
    const char *name = NULL;
    OK(cuGetErrorName(result, &name));
    puts(name);
    return;
  }
  static _Alignas(8) char image[1 << 16];
  FILE *file = fopen(inputPath, "rb");
  EXPECT(file && fread(image, 1, sizeof image, file) < sizeof image);
  CUdeviceptr which = 0;
  OK(cuModuleLoadData(&module, image));
  OK(cuModuleGetGlobal(&which, NULL, module, "which"));
  printf("loaded %u\n", readWord(which));
}
