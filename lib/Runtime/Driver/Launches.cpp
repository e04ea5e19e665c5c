//===- Launches.cpp - Launching kernels -----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Launches.h"
#include "Support/Settings.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstdio>
#include <cstring>

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

namespace {
/// Whether a launch may exceed the limits that are portable to all chips.
struct OptIn {
  bool largeCluster = false;
  /// If this is not set, the function's own limit holds.
  std::optional<bool> largeSharedMemory;
};
} // namespace

#if CUDA_VERSION >= 13040
static void applySharedMemoryMode(int mode, OptIn &optIn) {
  if (mode != CU_SHARED_MEMORY_MODE_DEFAULT)
    optIn.largeSharedMemory = mode != CU_SHARED_MEMORY_MODE_REQUIRE_PORTABLE;
}
#endif

static CUresult apply(const CUlaunchAttribute &attribute,
                      LaunchRequest &request, OptIn &optIn) {
  const CUlaunchAttributeValue &value = attribute.value;
  switch (attribute.id) {
  case CU_LAUNCH_ATTRIBUTE_COOPERATIVE:
    request.options.isCooperative = value.cooperative != 0;
    return CUDA_SUCCESS;
  case CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION:
    if (auto [x, y, z] = value.clusterDim; x != 0 || y != 0 || z != 0)
      request.options.cluster = {x, y, z};
    return CUDA_SUCCESS;
  case CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT:
    request.events.push_back(value.programmaticEvent.event);
    return CUDA_SUCCESS;
  case CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT:
    request.events.push_back(value.launchCompletionEvent.event);
    return CUDA_SUCCESS;
#if CUDA_VERSION >= 13040
  case CU_LAUNCH_ATTRIBUTE_PORTABLE_CLUSTER_SIZE_MODE:
    if (value.portableClusterSizeMode !=
        CU_LAUNCH_PORTABLE_CLUSTER_MODE_DEFAULT)
      optIn.largeCluster = value.portableClusterSizeMode ==
                           CU_LAUNCH_PORTABLE_CLUSTER_MODE_ALLOW_NON_PORTABLE;
    return CUDA_SUCCESS;
  case CU_LAUNCH_ATTRIBUTE_SHARED_MEMORY_MODE:
    applySharedMemoryMode(value.sharedMemoryMode, optIn);
    return CUDA_SUCCESS;
#endif
  // These are hints, or permit an overlap of work that never happens here.
  case CU_LAUNCH_ATTRIBUTE_IGNORE:
  case CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW:
  case CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
  case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN:
  case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP:
  case CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING:
  case CU_LAUNCH_ATTRIBUTE_PREFERRED_CLUSTER_DIMENSION:
  case CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
  case CU_LAUNCH_ATTRIBUTE_PRIORITY:
  case CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION:
    return CUDA_SUCCESS;
  default:
    return refuseUnsupported("the launch attribute " + Twine(attribute.id));
  }
}

CUresult LaunchRequest::read(Function &function, const CUlaunchConfig &config) {
  PTX_REQUIRE(config.attrs || config.numAttrs == 0);
  PTX_TRY(function.decode());
  options.grid = {config.gridDimX, config.gridDimY, config.gridDimZ};
  options.block = {config.blockDimX, config.blockDimY, config.blockDimZ};
  options.dynamicSharedBytes = config.sharedMemBytes;
  options.cluster = function.getRequiredCluster();

  OptIn optIn;
  optIn.largeCluster =
      function.findSetting(CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED)
          .value_or(0) != 0;
#if CUDA_VERSION >= 13040
  applySharedMemoryMode(
      function.findSetting(CU_FUNC_ATTRIBUTE_SHARED_MEMORY_MODE).value_or(0),
      optIn);
#endif
  for (const CUlaunchAttribute &attribute :
       ArrayRef(config.attrs, config.numAttrs))
    PTX_TRY(apply(attribute, *this, optIn));

  const Chip &chip = Driver::get().getChip();
  maxClusterSize = chip.maxClusterSize;
  if (!optIn.largeCluster)
    maxClusterSize = std::min(chip.maxClusterSize, Chip::portableClusterSize);
  maxDynamicSharedBytes = function.getMaxDynamicSharedBytes();
  if (optIn.largeSharedMemory) {
    uint64_t total = *optIn.largeSharedMemory ? chip.maxSharedBytesPerBlock
                                              : Chip::defaultSharedBytes;
    maxDynamicSharedBytes =
        total - std::min(total, function.getStaticSharedBytes());
  }
  return CUDA_SUCCESS;
}

/// The driver's own rules. The device checks those of the kernel and the chip.
static CUresult checkOptIns(const Function &function,
                            const LaunchRequest &request) {
  const LaunchOptions &options = request.options;
  if (options.dynamicSharedBytes > request.maxDynamicSharedBytes)
    return refuse(
        CUDA_ERROR_INVALID_VALUE,
        llvm::formatv("'{0}' is launched with {1} bytes of dynamic shared "
                      "memory, but its attribute MAX_DYNAMIC_SHARED_SIZE_BYTES "
                      "allows {2}",
                      function.declaration.name, options.dynamicSharedBytes,
                      request.maxDynamicSharedBytes));
  Dim3 cluster = options.cluster.value_or(Dim3{1, 1, 1});
  uint64_t blocks = uint64_t(cluster[0]) * cluster[1] * cluster[2];
  if (blocks > request.maxClusterSize &&
      blocks <= Driver::get().getChip().maxClusterSize)
    return refuse(
        CUDA_ERROR_INVALID_CLUSTER_SIZE,
        llvm::formatv("'{0}' needs the attribute "
                      "NON_PORTABLE_CLUSTER_SIZE_ALLOWED for clusters "
                      "of {1} blocks",
                      function.declaration.name, blocks));
  return CUDA_SUCCESS;
}

/// Takes the parameters from `extra`, where they are packed already.
static CUresult readExtra(void **extra, SmallVectorImpl<uint8_t> &bytes) {
  const uint8_t *buffer = nullptr;
  const size_t *size = nullptr;
  for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER)
      buffer = static_cast<const uint8_t *>(extra[1]);
    else if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE)
      size = static_cast<const size_t *>(extra[1]);
    else
      return CUDA_ERROR_INVALID_VALUE;
  }
  if (buffer && size)
    bytes.assign(buffer, buffer + *size);
  return CUDA_SUCCESS;
}

static CUresult packParameters(const KernelInfo &kernel, void **pointers,
                               void **extra, SmallVectorImpl<uint8_t> &bytes) {
  if (kernel.parameters.empty())
    return CUDA_SUCCESS;
  bool hasExtra = extra && *extra != CU_LAUNCH_PARAM_END;
  PTX_REQUIRE(hasExtra != (pointers != nullptr));
  if (hasExtra)
    return readExtra(extra, bytes);
  bytes.resize(kernel.getParameterBytes());
  for (auto [i, parameter] : llvm::enumerate(kernel.parameters)) {
    PTX_REQUIRE(pointers[i]);
    std::memcpy(bytes.data() + parameter.offset, pointers[i], parameter.size);
  }
  return CUDA_SUCCESS;
}

/// Adds what the user has asked of ptx-exec.
static void applySettings(LaunchOptions &options) {
  const Settings &settings = getSettings();
  options.threads = settings.threads;
  if (settings.maxSteps != 0)
    options.maxSteps = settings.maxSteps;
  if (settings.profile)
    options.profile = &Driver::get().profile;
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction handle,
                          void **parameters, void **extra) {
  Call call;
  PTX_REQUIRE(config);
  PTX_TRY(call.needStream(config->hStream));
  Function *function = nullptr;
  PTX_TRY(needFunction(call, handle, function));
  LaunchRequest request;
  PTX_TRY(request.read(*function, *config));
  PTX_TRY(checkOptIns(*function, request));
  for (CUevent event : request.events)
    PTX_TRY(cuEventQuery(event));
  SmallVector<uint8_t, 256> bytes;
  PTX_TRY(
      packParameters(function->kernel->getInfo(), parameters, extra, bytes));

  LaunchOptions &options = request.options;
  applySettings(options);
  options.heapBytes = getLimit(*call.context, CU_LIMIT_MALLOC_HEAP_SIZE);
  options.onPrint = [](StringRef text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
  };
  if (llvm::Error error =
          function->kernel->launchPacked(options, bytes).takeError()) {
    Fault fault = takeFault(std::move(error));
    CUresult code = check(makeError(fault));
    if (!fault.isFromKernel())
      return code;
    // On a GPU the launch has returned by now, and the next call fails.
    call.context->stickyError = code;
    return CUDA_SUCCESS;
  }
  for (CUevent event : request.events)
    PTX_TRY(cuEventRecord(event, config->hStream));
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY,
                        unsigned gridZ, unsigned blockX, unsigned blockY,
                        unsigned blockZ, unsigned sharedBytes, CUstream stream,
                        void **parameters, void **extra) {
  CUlaunchConfig config = {gridX,  gridY,       gridZ,  blockX,  blockY,
                           blockZ, sharedBytes, stream, nullptr, 0};
  return cuLaunchKernelEx(&config, function, parameters, extra);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned gridX,
                                   unsigned gridY, unsigned gridZ,
                                   unsigned blockX, unsigned blockY,
                                   unsigned blockZ, unsigned sharedBytes,
                                   CUstream stream, void **parameters) {
  CUlaunchAttribute attribute = {};
  attribute.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
  attribute.value.cooperative = 1;
  CUlaunchConfig config = {gridX,  gridY,       gridZ,  blockX,     blockY,
                           blockZ, sharedBytes, stream, &attribute, 1};
  return cuLaunchKernelEx(&config, function, parameters, nullptr);
}
