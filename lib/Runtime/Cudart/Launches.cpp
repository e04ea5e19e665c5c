//===- Launches.cpp - Launching kernels, and asking about them ------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Registry.h"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <utility>
#include <vector>

using namespace mlir::ptx::cudart;

static_assert(sizeof(cudaLaunchAttribute) == sizeof(CUlaunchAttribute));

static CUlaunchConfig toDriverConfig(const cudaLaunchConfig_t &config) {
  dim3 grid = config.gridDim, block = config.blockDim;
  // A size that the driver's field cannot hold must still be refused.
  unsigned sharedBytes = std::min<size_t>(config.dynamicSmemBytes, UINT_MAX);
  auto *attributes = toDriver<CUlaunchAttribute *>(config.attrs);
  return {grid.x,  grid.y,      grid.z,        block.x,    block.y,
          block.z, sharedBytes, config.stream, attributes, config.numAttrs};
}

/// Whether the device could run any kernel in this shape.
static bool isPossibleShape(dim3 grid, dim3 block) {
  auto fits = [](uint64_t size, CUdevice_attribute attribute) {
    int limit = 0;
    cuDeviceGetAttribute(&limit, attribute, 0);
    return size >= 1 && size <= static_cast<uint64_t>(limit);
  };
  return fits(grid.x, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X) &&
         fits(grid.y, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y) &&
         fits(grid.z, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z) &&
         fits(block.x, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X) &&
         fits(block.y, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y) &&
         fits(block.z, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z) &&
         fits(uint64_t(block.x) * block.y * block.z,
              CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config,
                                const void *kernel, void **arguments) {
  if (!config)
    return record(cudaErrorInvalidValue);
  CUfunction function = nullptr;
  RETURN_IF_FAILED(findFunction(kernel, function));
  CUlaunchConfig launch = toDriverConfig(*config);
  CUresult result = cuLaunchKernelEx(&launch, function, arguments, nullptr);
  if (result == CUDA_ERROR_INVALID_VALUE &&
      !isPossibleShape(config->gridDim, config->blockDim))
    return record(cudaErrorInvalidConfiguration);
  return record(result);
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block,
                             void **arguments, size_t sharedBytes,
                             cudaStream_t stream) {
  cudaLaunchConfig_t config{grid, block, sharedBytes, stream, nullptr, 0};
  return cudaLaunchKernelExC(&config, kernel, arguments);
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid,
                                        dim3 block, void **arguments,
                                        size_t sharedBytes,
                                        cudaStream_t stream) {
  cudaLaunchAttribute cooperative{};
  cooperative.id = cudaLaunchAttributeCooperative;
  cooperative.val.cooperative = 1;
  cudaLaunchConfig_t config{grid, block, sharedBytes, stream, &cooperative, 1};
  return cudaLaunchKernelExC(&config, kernel, arguments);
}

/// What `<<<...>>>` said, for each launch whose arguments are being evaluated.
/// An argument may itself launch a kernel. This is a pointer because a
/// program's destructors may launch after its thread-local objects are gone.
static thread_local std::vector<cudaLaunchConfig_t> *pendingLaunches = nullptr;

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes,
                                     cudaStream_t stream) {
  if (!pendingLaunches)
    pendingLaunches = new std::vector<cudaLaunchConfig_t>;
  pendingLaunches->push_back({grid, block, sharedBytes, stream, nullptr, 0});
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block,
                                       size_t *sharedBytes, void *stream) {
  if (!pendingLaunches)
    return record(cudaErrorMissingConfiguration);
  const cudaLaunchConfig_t &config = pendingLaunches->back();
  *grid = config.gridDim;
  *block = config.blockDim;
  *sharedBytes = config.dynamicSmemBytes;
  *static_cast<cudaStream_t *>(stream) = config.stream;
  pendingLaunches->pop_back();
  if (pendingLaunches->empty())
    delete std::exchange(pendingLaunches, nullptr);
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block,
                               void **arguments, size_t sharedBytes,
                               cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, sharedBytes, stream);
}

decltype(__cudaLaunchKernel) __cudaLaunchKernel_ptsz
    __attribute__((alias("__cudaLaunchKernel")));

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

//===----------------------------------------------------------------------===//
// Attributes and occupancy
//===----------------------------------------------------------------------===//

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes,
                                  const void *kernel) {
  if (!attributes)
    return record(cudaErrorInvalidValue);
  CUfunction function = nullptr;
  RETURN_IF_FAILED(findFunction(kernel, function));
  CUresult result = CUDA_SUCCESS;
  auto read = [&](CUfunction_attribute attribute) {
    int value = 0;
    if (result == CUDA_SUCCESS)
      result = cuFuncGetAttribute(&value, attribute, function);
    return value;
  };
  *attributes = {};
#define READ(field, name) attributes->field = read(CU_FUNC_ATTRIBUTE_##name)
  READ(sharedSizeBytes, SHARED_SIZE_BYTES);
  READ(constSizeBytes, CONST_SIZE_BYTES);
  READ(localSizeBytes, LOCAL_SIZE_BYTES);
  READ(maxThreadsPerBlock, MAX_THREADS_PER_BLOCK);
  READ(numRegs, NUM_REGS);
  READ(ptxVersion, PTX_VERSION);
  READ(binaryVersion, BINARY_VERSION);
  READ(cacheModeCA, CACHE_MODE_CA);
  READ(maxDynamicSharedSizeBytes, MAX_DYNAMIC_SHARED_SIZE_BYTES);
  READ(preferredShmemCarveout, PREFERRED_SHARED_MEMORY_CARVEOUT);
  READ(clusterDimMustBeSet, CLUSTER_SIZE_MUST_BE_SET);
  READ(requiredClusterWidth, REQUIRED_CLUSTER_WIDTH);
  READ(requiredClusterHeight, REQUIRED_CLUSTER_HEIGHT);
  READ(requiredClusterDepth, REQUIRED_CLUSTER_DEPTH);
  READ(clusterSchedulingPolicyPreference, CLUSTER_SCHEDULING_POLICY_PREFERENCE);
  READ(nonPortableClusterSizeAllowed, NON_PORTABLE_CLUSTER_SIZE_ALLOWED);
#undef READ
  return record(result);
}

/// Calls the driver with the kernel's function before the other arguments.
template <typename Call, typename... Arguments>
static cudaError_t callOnKernel(Call call, const void *kernel,
                                Arguments... arguments) {
  CUfunction function = nullptr;
  RETURN_IF_FAILED(findFunction(kernel, function));
  return callDriver(call, function, arguments...);
}

/// The same for a call whose first argument takes its answer.
template <typename Call, typename Answer, typename... Arguments>
static cudaError_t askOfKernel(Call call, Answer *answer, const void *kernel,
                               Arguments... arguments) {
  CUfunction function = nullptr;
  RETURN_IF_FAILED(findFunction(kernel, function));
  return callDriver(call, answer, function, arguments...);
}

cudaError_t cudaFuncSetAttribute(const void *kernel,
                                 cudaFuncAttribute attribute, int value) {
  return callOnKernel(cuFuncSetAttribute, kernel, attribute, value);
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel,
                                            cudaFuncAttribute attribute,
                                            int value, int device) {
  return callDriver(cuKernelSetAttribute, attribute, value, kernel, device);
}

cudaError_t cudaFuncSetCacheConfig(const void *kernel, cudaFuncCache config) {
  return callOnKernel(cuFuncSetCacheConfig, kernel, config);
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel,
                                       cudaSharedMemConfig config) {
  return callOnKernel(cuFuncSetSharedMemConfig, kernel, config);
}

cudaError_t cudaFuncGetName(const char **name, const void *kernel) {
  return askOfKernel(cuFuncGetName, name, kernel);
}

cudaError_t cudaFuncGetParamInfo(const void *kernel, size_t index,
                                 size_t *offset, size_t *size) {
  return callOnKernel(cuFuncGetParamInfo, kernel, index, offset, size);
}

// The first headers of CUDA 13 declare neither of these calls.
extern "C" CUresult
cuFuncGetParamCount(CUfunction function,
                    size_t *count); // NOLINT(readability-redundant-declaration)
extern "C" cudaError_t cudaFuncGetParamCount(const void *kernel,
                                             size_t *count) {
  return callOnKernel(cuFuncGetParamCount, kernel, count);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *blocks, const void *kernel, int threads, size_t sharedBytes,
    unsigned flags) {
  return askOfKernel(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
                     blocks, kernel, threads, sharedBytes, flags);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks,
                                                          const void *kernel,
                                                          int threads,
                                                          size_t sharedBytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
      blocks, kernel, threads, sharedBytes, cudaOccupancyDefault);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes,
                                                      const void *kernel,
                                                      int blocks, int threads) {
  return askOfKernel(cuOccupancyAvailableDynamicSMemPerBlock, sharedBytes,
                     kernel, blocks, threads);
}

cudaError_t
cudaOccupancyMaxPotentialClusterSize(int *size, const void *kernel,
                                     const cudaLaunchConfig_t *config) {
  if (!config)
    return record(cudaErrorInvalidValue);
  CUlaunchConfig launch = toDriverConfig(*config);
  return askOfKernel(cuOccupancyMaxPotentialClusterSize, size, kernel, &launch);
}

cudaError_t cudaOccupancyMaxActiveClusters(int *clusters, const void *kernel,
                                           const cudaLaunchConfig_t *config) {
  if (!config)
    return record(cudaErrorInvalidValue);
  CUlaunchConfig launch = toDriverConfig(*config);
  return askOfKernel(cuOccupancyMaxActiveClusters, clusters, kernel, &launch);
}
