//===- Occupancy.cpp - How many blocks run at a time ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Launches.h"
#include "llvm/ADT/Sequence.h"

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

static CUresult needDecoded(Call &call, CUfunction handle,
                            Function *&function) {
  PTX_TRY(needFunction(call, handle, function));
  return function->decode();
}

static unsigned countBlocks(const Function &function, uint64_t threads,
                            uint64_t dynamicBytes, uint64_t maxDynamicBytes) {
  if (threads > function.declaration.maxThreads ||
      dynamicBytes > maxDynamicBytes)
    return 0;
  return Driver::get().getChip().countResidentBlocks(
      threads, function.getStaticSharedBytes() + dynamicBytes);
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *blocks, CUfunction handle, int threads, size_t dynamicBytes,
    unsigned flags) {
  Call call;
  Function *function = nullptr;
  PTX_TRY(needDecoded(call, handle, function));
  PTX_REQUIRE(threads > 0 && flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
  return give(blocks, countBlocks(*function, threads, dynamicBytes,
                                  function->getMaxDynamicSharedBytes()));
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks,
                                                     CUfunction function,
                                                     int threads,
                                                     size_t dynamicBytes) {
  return cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
      blocks, function, threads, dynamicBytes, CU_OCCUPANCY_DEFAULT);
}

CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(
    int *gridSize, int *blockSize, CUfunction function,
    CUoccupancyB2DSize getDynamicBytes, size_t dynamicBytes, int limit,
    unsigned flags) {
  PTX_REQUIRE(gridSize && blockSize && limit >= 0);
  int largest = 0;
  PTX_TRY(cuFuncGetAttribute(&largest, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                             function));
  if (limit != 0)
    largest = std::min(largest, limit);
  // The largest block wins among those that keep the most threads busy.
  int bestBlocks = 0, bestThreads = 0;
  for (int threads = largest; threads > 0; threads = (threads - 1) / 32 * 32) {
    int blocks = 0;
    PTX_TRY(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        &blocks, function, threads,
        getDynamicBytes ? getDynamicBytes(threads) : dynamicBytes, flags));
    if (blocks * threads > bestBlocks * bestThreads) {
      bestBlocks = blocks;
      bestThreads = threads;
    }
  }
  *gridSize = bestBlocks * Driver::get().getChip().multiprocessors;
  *blockSize = bestThreads;
  return CUDA_SUCCESS;
}

CUresult cuOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize,
                                          CUfunction function,
                                          CUoccupancyB2DSize getDynamicBytes,
                                          size_t dynamicBytes, int limit) {
  return cuOccupancyMaxPotentialBlockSizeWithFlags(
      gridSize, blockSize, function, getDynamicBytes, dynamicBytes, limit,
      CU_OCCUPANCY_DEFAULT);
}

CUresult cuOccupancyAvailableDynamicSMemPerBlock(size_t *bytes,
                                                 CUfunction handle, int blocks,
                                                 int threads) {
  Call call;
  Function *function = nullptr;
  PTX_TRY(needDecoded(call, handle, function));
  PTX_REQUIRE(blocks > 0 && threads > 0);
  size_t limit = function->getMaxDynamicSharedBytes();
  auto fits = [&](size_t size) {
    return countBlocks(*function, threads, size, limit) >= unsigned(blocks);
  };
  PTX_REQUIRE(fits(0));
  return give(bytes, *llvm::partition_point(llvm::seq(limit + 1), fits) - 1);
}

static uint64_t getVolume(const Dim3 &size) {
  return uint64_t(size[0]) * size[1] * size[2];
}

/// How many blocks of the launch the whole device runs at a time.
static CUresult countLaunchBlocks(CUfunction handle,
                                  const CUlaunchConfig *config,
                                  LaunchRequest &request, uint64_t &blocks) {
  Call call;
  Function *function = nullptr;
  PTX_TRY(needFunction(call, handle, function));
  PTX_REQUIRE(config);
  PTX_TRY(request.read(*function, *config));
  request.maxClusterSize =
      std::min(request.maxClusterSize,
               function->declaration.maxClusterSize.value_or(UINT64_MAX));
  blocks = uint64_t(call.driver.getChip().multiprocessors) *
           countBlocks(*function, getVolume(request.options.block),
                       config->sharedMemBytes, request.maxDynamicSharedBytes);
  return CUDA_SUCCESS;
}

CUresult cuOccupancyMaxActiveClusters(int *clusters, CUfunction function,
                                      const CUlaunchConfig *config) {
  LaunchRequest request;
  uint64_t blocks = 0;
  PTX_TRY(countLaunchBlocks(function, config, request, blocks));
  uint64_t size = getVolume(request.options.cluster.value_or(Dim3()));
  if (size == 0 || size > request.maxClusterSize)
    return CUDA_ERROR_INVALID_CLUSTER_SIZE;
  return give(clusters, blocks / size);
}

CUresult cuOccupancyMaxPotentialClusterSize(int *size, CUfunction function,
                                            const CUlaunchConfig *config) {
  PTX_REQUIRE(config);
  // The launch's own cluster size is ignored, but not the function's.
  SmallVector<CUlaunchAttribute> attributes(
      ArrayRef(config->attrs, config->attrs ? config->numAttrs : 0));
  for (CUlaunchAttribute &attribute : attributes)
    if (attribute.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
      attribute.id = CU_LAUNCH_ATTRIBUTE_IGNORE;
  CUlaunchConfig unclustered = *config;
  unclustered.attrs = attributes.data();
  unclustered.numAttrs = attributes.size();

  LaunchRequest request;
  uint64_t blocks = 0;
  PTX_TRY(countLaunchBlocks(function, &unclustered, request, blocks));
  if (request.options.cluster)
    return give(size, getVolume(*request.options.cluster));
  return give(size, std::min(blocks, request.maxClusterSize));
}
