// The calls that need no CUDA compiler.
#include "expect.h"

#include <cuda.h>
#include <pthread.h>

static void checkDevice(void) {
  struct cudaDeviceProp properties;
  OK(cudaGetDeviceProperties(&properties, 0));
  EXPECT(properties.major == 8 && properties.minor == 6);
  EXPECT(properties.warpSize == 32 && properties.maxThreadsDim[2] == 64);
  FAILS(cudaSetDevice(1), cudaErrorInvalidDevice);
  int rank = 0;
  FAILS(cudaDeviceGetP2PAttribute(&rank, cudaDevP2PAttrPerformanceRank, 0, 0),
        cudaErrorInvalidDevice);
  EXPECT(!strcmp(cudaGetErrorName(cudaErrorInvalidSymbol),
                 "cudaErrorInvalidSymbol"));
  EXPECT(!strcmp(cudaGetErrorString(cudaSuccess), "no error"));

  int (*getCount)(int *) = NULL, count = 0;
  OK(cudaGetDriverEntryPointByVersion("cuDeviceGetCount", (void **)&getCount,
                                      12000, cudaEnableDefault, NULL));
  EXPECT(getCount(&count) == 0 && count == 1);

  cudaGraph_t graph;
  FAILS(cudaGraphCreate(&graph, 0), cudaErrorNotSupported);
  FAILS(cudaGraphCreate(&graph, 0), cudaErrorNotSupported);
}

static enum cudaMemoryType getType(void *address) {
  struct cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, address));
  return attributes.type;
}

static void checkMemory(void) {
  char text[8] = "abcdefg";
  void *device = text, *pinned, *managed;
  OK(cudaMalloc(&device, 0));
  EXPECT(!device);
  FAILS(cudaMalloc(&device, (size_t)1 << 60), cudaErrorMemoryAllocation);
  OK(cudaMallocAsync(&device, 8, cudaStreamPerThread));
  OK(cudaMallocHost(&pinned, 8));
  OK(cudaMallocManaged(&managed, 8, cudaMemAttachGlobal));
  EXPECT(getType(device) == cudaMemoryTypeDevice);
  EXPECT(getType(pinned) == cudaMemoryTypeHost);
  EXPECT(getType(managed) == cudaMemoryTypeManaged);
  EXPECT(getType(text) == cudaMemoryTypeUnregistered);

  OK(cudaMemcpy(device, text, 8, cudaMemcpyHostToDevice));
  OK(cudaMemset((char *)device + 2, 0x100 + '-', 3));
  OK(cudaMemcpy(managed, device, 8, cudaMemcpyDefault));
  OK(cudaMemcpy(pinned, managed, 8, cudaMemcpyHostToHost));
  EXPECT(!strcmp(pinned, "ab---fg"));
  FAILS(cudaMemcpy(text, device, 8, cudaMemcpyHostToDevice),
        cudaErrorInvalidValue);
  FAILS(cudaMemcpy(text, device, 8, (enum cudaMemcpyKind)7),
        cudaErrorInvalidMemcpyDirection);
  FAILS(cudaMemcpy2D(text, 2, device, 4, 3, 2, cudaMemcpyDefault),
        cudaErrorInvalidPitchValue);
  FAILS(cudaMemcpyToSymbol(text, text, 1, 0, cudaMemcpyDefault),
        cudaErrorInvalidSymbol);

  // A stream is checked even if there is nothing to do.
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  OK(cudaMemcpyAsync(NULL, NULL, 0, cudaMemcpyHostToDevice, stream));
  OK(cudaFreeAsync(NULL, stream));
  OK(cudaStreamDestroy(stream));
  FAILS(cudaMemcpyAsync(NULL, NULL, 0, cudaMemcpyHostToDevice, stream),
        cudaErrorInvalidResourceHandle);
  FAILS(cudaMemsetAsync(NULL, 0, 0, stream), cudaErrorInvalidResourceHandle);

  size_t size = 8, start = 0;
  struct cudaMemLocation location = {.type = cudaMemLocationTypeDevice};
  OK(cudaMemPrefetchBatchAsync(&managed, &size, 1, &location, &start, 1, 0,
                               cudaStreamPerThread));
  FAILS(cudaMemPrefetchBatchAsync(&device, &size, 1, &location, &start, 1, 0,
                                  cudaStreamPerThread),
        cudaErrorInvalidValue);
  struct cudaMemcpyAttributes order = {cudaMemcpySrcAccessOrderStream};
  OK(cudaMemcpyBatchAsync(&pinned, (const void *[]){text}, &size, 1, &order,
                          &start, 1, cudaStreamPerThread));
  EXPECT(!strcmp(pinned, text));
#if CUDART_VERSION >= 13020
  OK(cudaMemcpyWithAttributesAsync(pinned, device, 8, &order,
                                   cudaStreamPerThread));
  EXPECT(!strcmp(pinned, "ab---fg"));
#endif

  OK(cudaFree(NULL));
  OK(cudaFreeAsync(device, cudaStreamPerThread));
  FAILS(cudaFree(device), cudaErrorInvalidValue);
  OK(cudaFreeHost(pinned));
  OK(cudaFree(managed));
}

// A box goes from pitched memory into an array of shorts, and out again.
static void checkArrays(void) {
  struct cudaPitchedPtr pitched;
  OK(cudaMalloc3D(&pitched, (struct cudaExtent){6, 2, 2}));
  OK(cudaMemset3D(pitched, 1, (struct cudaExtent){6, 2, 2}));
  OK(cudaMemset3D(pitched, 2, (struct cudaExtent){4, 1, 2}));

  struct cudaChannelFormatDesc format = {16, 0, 0, 0,
                                         cudaChannelFormatKindSigned};
  struct cudaExtent whole = {3, 2, 2};
  cudaArray_t array;
  OK(cudaMalloc3DArray(&array, &format, whole, 0));
  struct cudaMemcpy3DParms in = {.srcPtr = pitched,
                                 .dstArray = array,
                                 .extent = whole,
                                 .kind = cudaMemcpyDeviceToDevice};
  OK(cudaMemcpy3D(&in));
  short got[4], want[4] = {0x202, 0x101, 0x101, 0x101};
  struct cudaMemcpy3DParms out = {.srcArray = array,
                                  .srcPos = {1, 0, 1},
                                  .dstPtr = {got, 4, 4, 2},
                                  .extent = {2, 2, 1},
                                  .kind = cudaMemcpyDeviceToHost};
  OK(cudaMemcpy3D(&out));
  EXPECT(!memcmp(got, want, sizeof want));
  out.srcPos.x = 2;
  FAILS(cudaMemcpy3D(&out), cudaErrorInvalidValue);

  struct cudaResourceDesc resource = {cudaResourceTypeArray, {{array}}};
  struct cudaTextureDesc sampler = {.filterMode = cudaFilterModeLinear}, found;
  cudaTextureObject_t texture;
  FAILS(cudaCreateTextureObject(&texture, &resource, &sampler, NULL),
        cudaErrorInvalidFilterSetting);
  sampler.readMode = cudaReadModeNormalizedFloat;
  OK(cudaCreateTextureObject(&texture, &resource, &sampler, NULL));
  OK(cudaGetTextureObjectTextureDesc(&found, texture));
  EXPECT(found.filterMode == cudaFilterModeLinear &&
         found.readMode == cudaReadModeNormalizedFloat &&
         !found.normalizedCoords);
  OK(cudaDestroyTextureObject(texture));
  FAILS(cudaDestroyTextureObject(texture), cudaErrorInvalidValue);

  cudaMipmappedArray_t mipmap;
  OK(cudaMallocMipmappedArray(&mipmap, &format, (struct cudaExtent){9, 2, 0},
                              99, 0));
  OK(cudaGetMipmappedArrayLevel(&array, mipmap, 2));
  OK(cudaArrayGetInfo(NULL, &whole, NULL, array));
  EXPECT(whole.width == 2 && whole.height == 1 && whole.depth == 0);
  FAILS(cudaGetMipmappedArrayLevel(&array, mipmap, 4), cudaErrorInvalidValue);
  format.y = 8;
  FAILS(cudaMallocArray(&array, &format, 1, 1, 0),
        cudaErrorInvalidChannelDescriptor);
  // The reset frees what is left.
  OK(cudaDeviceReset());
  FAILS(cudaFreeMipmappedArray(mipmap), cudaErrorInvalidResourceHandle);
}

static const char ptx[] = ".version 8.0\n.target sm_80\n.address_size 64\n"
                          ".entry count(.param .u64 p) {\n"
                          "  .reg .u64 a; ld.param.u64 a, [p];\n"
                          "  red.add.u32 [a], 1;\n"
                          "}";
static cudaKernel_t kernel;

static cudaError_t launch(void *counter, unsigned threads) {
  void *arguments[] = {&counter};
  return cudaLaunchKernel(kernel, (dim3){2, 1, 1}, (dim3){threads, 1, 1},
                          arguments, 0, cudaStreamPerThread);
}

static void *launchInThread(void *counter) {
  for (int i = 0; i < 10; ++i)
    OK(launch(counter, 5));
  // Each thread has a last error of its own.
  EXPECT(cudaSetDevice(7) == cudaErrorInvalidDevice);
  return NULL;
}

static void onDone(cudaStream_t stream, cudaError_t status, void *counter) {
  *(int *)counter += status == cudaSuccess;
}

static void checkLaunches(void) {
  cudaLibrary_t library;
  OK(cudaLibraryLoadData(&library, ptx, NULL, NULL, 0, NULL, NULL, 0));
  OK(cudaLibraryGetKernel(&kernel, library, "count"));
#if CUDART_VERSION >= 13040
  size_t parameters = 0;
  OK(cudaFuncGetParamCount(kernel, &parameters));
  EXPECT(parameters == 1);
#endif
  int *counter;
  OK(cudaMallocManaged((void **)&counter, sizeof(int), cudaMemAttachGlobal));
  *counter = 0;
  pthread_t threads[4];
  for (int i = 0; i < 4; ++i)
    EXPECT(!pthread_create(&threads[i], NULL, launchInThread, counter));
  for (int i = 0; i < 4; ++i)
    EXPECT(!pthread_join(threads[i], NULL));
  OK(cudaGetLastError());
  OK(cudaStreamAddCallback(NULL, onDone, counter, 0));
  OK(cudaDeviceSynchronize());
  EXPECT(*counter == 401);
  FAILS(launch(counter, 1025), cudaErrorInvalidConfiguration);
  FAILS(cudaLaunchKernel(&library, (dim3){1, 1, 1}, (dim3){1, 1, 1}, NULL, 0,
                         NULL),
        cudaErrorInvalidDeviceFunction);
}

static void checkStickyError(void) {
  void *memory;
  launch(NULL, 1);
  EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
  EXPECT(cudaGetLastError() == cudaErrorIllegalAddress);
  EXPECT(cudaMalloc(&memory, 4) == cudaErrorIllegalAddress);
  OK(cudaDeviceReset());
  OK(cudaGetLastError());
  OK(cudaMalloc(&memory, 4));
  OK(launch(memory, 1));
  OK(cudaDeviceSynchronize());
}

// The program has made the primary context current through the driver.
static void checkSharedContext(void) {
  CUcontext primary;
  void *memory;
  EXPECT(!cuInit(0) && !cuDevicePrimaryCtxRetain(&primary, 0));
  EXPECT(!cuCtxSetCurrent(primary));
  // The runtime keeps the context alive, and starts it again after a reset.
  OK(cudaMalloc(&memory, 4));
  EXPECT(!cuDevicePrimaryCtxRelease(0));
  OK(cudaMemset(memory, 0, 4));
  OK(cudaDeviceReset());
  OK(cudaMalloc(&memory, 4));
}

// A fault ends with the program's own context in which it happened.
static void checkOwnContext(void) {
  CUcontext context;
  EXPECT(!cuCtxCreate(&context, NULL, 0, 0));
  launch(NULL, 1);
  EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress);
  EXPECT(cudaGetLastError() == cudaErrorIllegalAddress);
  EXPECT(!cuCtxDestroy(context));
  OK(cudaGetLastError());
  OK(cudaDeviceSynchronize());
}

int main(void) {
  checkSharedContext();
  checkDevice();
  checkMemory();
  checkArrays();
  checkLaunches();
  checkStickyError();
  checkOwnContext();
  puts("done");
}
