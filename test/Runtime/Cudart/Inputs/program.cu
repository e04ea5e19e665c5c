// What nvcc's own code asks of the runtime, and CUDA's texture functions.
#include "expect.h"

__constant__ int factor = 2;
__device__ int total = 100;
__managed__ int results[64];
__managed__ float samples[5];

template <int Extra>
__global__ void scale(int first) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = (first + threadIdx.x) * factor + Extra;
  __syncthreads();
  results[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
  atomicAdd(&total, 1);
}

static int launchInArgument() {
  scale<0><<<1, 3, 12>>>(0);
  return 10;
}

static int readTotal() {
  int value = 0;
  OK(cudaMemcpyFromSymbol(&value, total, sizeof value));
  return value;
}

static void checkLaunches() {
  int three = 3;
  OK(cudaMemcpyToSymbol(factor, &three, sizeof three));
  FAILS(cudaMemcpyToSymbol(factor, &three, sizeof three, 1),
        cudaErrorInvalidValue);
  scale<1><<<1, 64, 256>>>(launchInArgument());
  OK(cudaDeviceSynchronize());
  EXPECT(results[0] == 73 * 3 + 1 && results[63] == 31 && readTotal() == 167);
  OK(cudaMemcpyToSymbol(results, &three, sizeof three));
  EXPECT(results[0] == 3);

  // More than 48 KiB must be asked for.
  scale<1><<<1, 1, 50000>>>(0);
  EXPECT(cudaGetLastError() == cudaErrorInvalidValue);
  OK(cudaFuncSetAttribute(scale<1>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                          50000));
  scale<1><<<1, 1, 50000>>>(0);
  OK(cudaGetLastError());
  int blocks = 0;
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, scale<1>, 32,
                                                   50000));
  EXPECT(blocks == 3);
}

__global__ void paint(cudaSurfaceObject_t surface, float base) {
  surf2Dwrite(base + threadIdx.x + 10 * threadIdx.y, surface, 4 * threadIdx.x,
              threadIdx.y);
}

// Neighbouring threads use different textures, and blend more or fewer texels.
__global__ void sample(cudaTextureObject_t mipmap, cudaTextureObject_t view) {
  const float levels[] = {0, 0, 1, 0, 0.5f};
  samples[threadIdx.x] = tex2DLod<float>(threadIdx.x % 2 ? view : mipmap, 0.5f,
                                         0.25f, levels[threadIdx.x]);
}

static void checkTextures() {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc mipmap = {cudaResourceTypeMipmappedArray};
  OK(cudaMallocMipmappedArray(&mipmap.res.mipmap.mipmap, &format, {4, 4, 0}, 2,
                              cudaArraySurfaceLoadStore));
  for (unsigned i = 0; i < 2; ++i) {
    cudaResourceDesc level = {cudaResourceTypeArray};
    OK(cudaGetMipmappedArrayLevel(&level.res.array.array,
                                  mipmap.res.mipmap.mipmap, i));
    cudaSurfaceObject_t surface;
    OK(cudaCreateSurfaceObject(&surface, &level));
    paint<<<1, dim3(4 >> i, 4 >> i)>>>(surface, 100 * i);
  }
  cudaTextureDesc sampler = {};
  sampler.filterMode = sampler.mipmapFilterMode = cudaFilterModeLinear;
  sampler.normalizedCoords = 1;
  sampler.maxMipmapLevelClamp = 1;
  cudaResourceViewDesc coarse = {cudaResViewFormatFloat1, 4, 4, 0, 1, 1};
  cudaTextureObject_t whole, view;
  OK(cudaCreateTextureObject(&whole, &mipmap, &sampler, nullptr));
  OK(cudaCreateTextureObject(&view, &mipmap, &sampler, &coarse));
  sample<<<1, 5>>>(whole, view);
  OK(cudaDeviceSynchronize());
  const float want[] = {6.5f, 100.5f, 100.5f, 100.5f, 53.5f};
  EXPECT(!memcmp(samples, want, sizeof want));
}

// The runtime still works while the program exits.
static struct AtExit {
  ~AtExit() {
    OK(cudaFree(memory));
    puts("done");
  }
  void *memory = nullptr;
} atExit;

int main() {
  checkLaunches();
  checkTextures();
  // A reset gives variables their first values.
  OK(cudaDeviceReset());
  EXPECT(readTotal() == 100);
  scale<0><<<1, 2, 8>>>(1);
  OK(cudaDeviceSynchronize());
  EXPECT(readTotal() == 102 && results[0] == 4);
  OK(cudaMalloc(&atExit.memory, 4));
}
