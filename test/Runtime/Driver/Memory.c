//===- Memory.c - Allocations, copies and tensor maps ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

static unsigned getAttribute(CUpointer_attribute attribute,
                             CUdeviceptr address) {
  unsigned value = 99;
  void *data = &value;
  OK(cuPointerGetAttributes(1, &attribute, &data, address));
  return value;
}

void testMemory(void) {
  start();
  CUfunction iota = getKernel("iota");
  CUdeviceptr plain = 0, managed = 0, base = 0;
  size_t size = 0, before = 0, after = 0;
  FAILS(cuMemAlloc(&plain, 0), INVALID_VALUE);
  FAILS(cuMemAlloc(&plain, (size_t)-1), OUT_OF_MEMORY);
  OK(cuMemGetInfo(&before, &size));
  OK(cuMemAlloc(&plain, 100));
  OK(cuMemGetInfo(&after, &size));
  EXPECT(plain % 256 == 0 && after <= before - 100);
  OK(cuMemGetAddressRange(&base, &size, plain + 50));
  EXPECT(base == plain && size == 100);

  // Kernels reach all three kinds of memory that the host reaches too.
  unsigned *pinned = NULL, own[4] = {0};
  FAILS(cuPointerGetAttribute(&base, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                              (CUdeviceptr)own),
        INVALID_VALUE);
  EXPECT(getAttribute(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)own) == 0);
  OK(cuMemAllocManaged(&managed, 16, CU_MEM_ATTACH_GLOBAL));
  OK(cuMemAllocHost((void **)&pinned, 16));
  OK(cuMemHostRegister(own, sizeof own, 0));
  FAILS(cuMemHostRegister(own + 1, 4, 0), HOST_MEMORY_ALREADY_REGISTERED);
  OK(cuMemHostGetDevicePointer(&base, own, 0));
  OK(launch(iota, 1, 4, managed));
  OK(launch(iota, 1, 4, (CUdeviceptr)pinned));
  OK(launch(iota, 1, 4, base));
  OK(cuCtxSynchronize());
  EXPECT(((unsigned *)managed)[3] == 3 && pinned[3] == 3 && own[3] == 3);
  EXPECT(getAttribute(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, plain) ==
         CU_MEMORYTYPE_DEVICE);
  EXPECT(getAttribute(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, base) ==
         CU_MEMORYTYPE_HOST);
  EXPECT(getAttribute(CU_POINTER_ATTRIBUTE_IS_MANAGED, managed + 8) == 1);
  EXPECT(getAttribute(CU_POINTER_ATTRIBUTE_IS_MANAGED, base) == 0);

  FAILS(cuMemFree((CUdeviceptr)pinned), INVALID_VALUE);
  FAILS(cuMemFree(plain + 4), INVALID_VALUE);
  OK(cuMemFreeHost(pinned));
  OK(cuMemFree(plain));
  FAILS(cuMemFree(plain), INVALID_VALUE);
  FAILS(cuMemcpy(plain, managed, 4), INVALID_VALUE);
  OK(cuMemHostUnregister(own));
  FAILS(cuMemHostUnregister(own), HOST_MEMORY_NOT_REGISTERED);
}

void testCopies(void) {
  start();
  unsigned char in[2][3][4], out[24] = {0};
  for (int i = 0; i < 24; ++i)
    in[i / 12][i / 4 % 3][i % 4] = i;
  CUdeviceptr device = 0;
  size_t pitch = 0;
  OK(cuMemAllocPitch(&device, &pitch, 4, 6, 4));
  OK(cuMemsetD2D16(device, pitch, 0x6463, 2, 6));

  // A box of 2 x 2 x 2 goes from (1,1,0) to (2,0,0).
  CUDA_MEMCPY3D box = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                       .srcHost = in,
                       .srcPitch = 4,
                       .srcHeight = 3,
                       .srcXInBytes = 1,
                       .srcY = 1,
                       .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                       .dstDevice = device,
                       .dstPitch = pitch,
                       .dstHeight = 3,
                       .dstXInBytes = 2,
                       .WidthInBytes = 2,
                       .Height = 2,
                       .Depth = 2};
  OK(cuMemcpy3D(&box));
  CUDA_MEMCPY2D rows = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                        .srcDevice = device,
                        .srcPitch = pitch,
                        .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                        .dstDevice = (CUdeviceptr)out,
                        .dstPitch = 4,
                        .WidthInBytes = 4,
                        .Height = 6};
  OK(cuMemcpy2D(&rows));
  const unsigned char wanted[] = {99, 100, 5,  6,   99, 100, 9,  10,
                                  99, 100, 99, 100, 99, 100, 17, 18,
                                  99, 100, 21, 22,  99, 100, 99, 100};
  EXPECT(memcmp(out, wanted, sizeof out) == 0);

  // What does not fit changes nothing.
  rows.dstPitch = 3;
  FAILS(cuMemcpy2D(&rows), INVALID_VALUE);
  FAILS(cuMemsetD2D8(device, pitch, 0, 4, 7), INVALID_VALUE);
  FAILS(cuMemsetD32(device + 2, 0, 1), INVALID_VALUE);
  FAILS(cuMemcpyHtoD(device + 6 * pitch - 2, in, 4), INVALID_VALUE);
  FAILS(cuMemcpyDtoD(device, (CUdeviceptr)in, 4), INVALID_VALUE);
  EXPECT(readWord(device) == 0x06056463);

  CUarray array = NULL;
  OK(cuArrayCreate(&array,
                   &(CUDA_ARRAY_DESCRIPTOR){4, 0, CU_AD_FORMAT_FLOAT, 1}));
  OK(cuMemcpyHtoA(array, 4, in, 4));
  OK(cuMemcpyAtoD(device, array, 4, 4));
  EXPECT(readWord(device) == 0x03020100);
  FAILS(cuMemcpyHtoA(array, 0, NULL, 4), INVALID_VALUE);
}

static cuuint64_t getCount(CUmemoryPool pool, CUmemPool_attribute attribute) {
  cuuint64_t count = 0;
  OK(cuMemPoolGetAttribute(pool, attribute, &count));
  return count;
}

void testPools(void) {
  start();
  CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                               .location.type = CU_MEM_LOCATION_TYPE_DEVICE,
                               .maxSize = 4096};
  CUmemoryPool pool = NULL, standard = NULL, found = NULL;
  CUdeviceptr first = 0, second = 0;
  OK(cuMemPoolCreate(&pool, &properties));
  OK(cuDeviceSetMemPool(0, pool));
  OK(cuMemAllocAsync(&first, 1024, NULL));
  OK(cuMemAllocFromPoolAsync(&second, 2048, pool, NULL));
  FAILS(cuMemAllocAsync(&first, 2048, NULL), OUT_OF_MEMORY);
  OK(cuPointerGetAttribute(&found, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, first));
  EXPECT(found == pool);
  OK(cuMemFreeAsync(first, NULL));
  EXPECT(getCount(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT) == 2048);
  EXPECT(getCount(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH) == 3072);

  // Memory outlives its pool, and the default pool takes over.
  OK(cuMemPoolDestroy(pool));
  OK(cuMemsetD8(second, 1, 2048));
  OK(cuMemFree(second));
  OK(cuDeviceGetDefaultMemPool(&standard, 0));
  OK(cuDeviceGetMemPool(&found, 0));
  EXPECT(found == standard);
  FAILS(cuMemPoolDestroy(standard), INVALID_VALUE);
}

static CUresult encode(CUtensorMap *map, CUdeviceptr matrix,
                       cuuint64_t stride) {
  return cuTensorMapEncodeTiled(
      map, CU_TENSOR_MAP_DATA_TYPE_UINT32, 2, (void *)matrix,
      (cuuint64_t[]){8, 4}, &stride, (cuuint32_t[]){4, 2}, (cuuint32_t[]){1, 1},
      CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
      CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
}

void testTensorMaps(void) {
  start();
  CUdeviceptr other = 0, matrix = 0, out = 0;
  OK(cuMemAlloc(&other, 128));
  OK(cuMemAlloc(&matrix, 128));
  OK(cuMemAlloc(&out, 4));
  OK(launch(getKernel("iota"), 1, 32, matrix));
  CUtensorMap map;
  FAILS(encode(&map, other, 36), INVALID_VALUE);
  OK(encode(&map, other, 32));
  OK(cuTensorMapReplaceAddress(&map, (void *)matrix));
  void *parameters[] = {&map, &out};
  OK(cuLaunchKernel(getKernel("last_of_tile"), 1, 1, 1, 1, 1, 1, 0, NULL,
                    parameters, NULL));
  // The tile starts at column 4 of row 1.
  EXPECT(readWord(out) == 2 * 8 + 7);
}
