//===- Devices.cpp - The one device and its attributes --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Driver.h"
#include "llvm/Support/Regex.h"

#include <cstdio>

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

#define ATTRIBUTE(name) CU_DEVICE_ATTRIBUTE_##name

/// The limits of textures and surfaces, or 0 for another attribute.
static int getImageLimit(CUdevice_attribute attribute) {
  switch (attribute) {
  case ATTRIBUTE(MAXIMUM_TEXTURE1D_LINEAR_WIDTH):
    return 1 << 28;
  case ATTRIBUTE(MAXIMUM_TEXTURE2D_LINEAR_PITCH):
    return (1 << 21) - 32;
  case ATTRIBUTE(MAXIMUM_TEXTURE1D_WIDTH):
  case ATTRIBUTE(MAXIMUM_TEXTURE2D_WIDTH):
  case ATTRIBUTE(MAXIMUM_TEXTURE2D_LINEAR_WIDTH):
  case ATTRIBUTE(MAXIMUM_SURFACE2D_WIDTH):
    return 131072;
  case ATTRIBUTE(MAXIMUM_TEXTURE2D_HEIGHT):
  case ATTRIBUTE(MAXIMUM_SURFACE2D_HEIGHT):
    return 65536;
  case ATTRIBUTE(MAXIMUM_TEXTURE2D_LINEAR_HEIGHT):
    return 65000;
  case ATTRIBUTE(MAXIMUM_TEXTURE1D_LAYERED_WIDTH):
  case ATTRIBUTE(MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH):
  case ATTRIBUTE(MAXIMUM_TEXTURE2D_GATHER_WIDTH):
  case ATTRIBUTE(MAXIMUM_TEXTURE2D_GATHER_HEIGHT):
  case ATTRIBUTE(MAXIMUM_TEXTURE2D_LAYERED_WIDTH):
  case ATTRIBUTE(MAXIMUM_TEXTURE2D_LAYERED_HEIGHT):
  case ATTRIBUTE(MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH):
  case ATTRIBUTE(MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT):
  case ATTRIBUTE(MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE):
  case ATTRIBUTE(MAXIMUM_TEXTURECUBEMAP_WIDTH):
  case ATTRIBUTE(MAXIMUM_TEXTURECUBEMAP_LAYERED_WIDTH):
  case ATTRIBUTE(MAXIMUM_SURFACE1D_WIDTH):
  case ATTRIBUTE(MAXIMUM_SURFACE1D_LAYERED_WIDTH):
  case ATTRIBUTE(MAXIMUM_SURFACE2D_LAYERED_WIDTH):
  case ATTRIBUTE(MAXIMUM_SURFACE2D_LAYERED_HEIGHT):
  case ATTRIBUTE(MAXIMUM_SURFACECUBEMAP_WIDTH):
  case ATTRIBUTE(MAXIMUM_SURFACECUBEMAP_LAYERED_WIDTH):
    return 32768;
  case ATTRIBUTE(MAXIMUM_TEXTURE3D_WIDTH):
  case ATTRIBUTE(MAXIMUM_TEXTURE3D_HEIGHT):
  case ATTRIBUTE(MAXIMUM_TEXTURE3D_DEPTH):
  case ATTRIBUTE(MAXIMUM_SURFACE3D_WIDTH):
  case ATTRIBUTE(MAXIMUM_SURFACE3D_HEIGHT):
  case ATTRIBUTE(MAXIMUM_SURFACE3D_DEPTH):
    return 16384;
  case ATTRIBUTE(MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE):
  case ATTRIBUTE(MAXIMUM_TEXTURE3D_HEIGHT_ALTERNATE):
    return 8192;
  case ATTRIBUTE(MAXIMUM_TEXTURE1D_LAYERED_LAYERS):
  case ATTRIBUTE(MAXIMUM_TEXTURE2D_LAYERED_LAYERS):
  case ATTRIBUTE(MAXIMUM_SURFACE1D_LAYERED_LAYERS):
  case ATTRIBUTE(MAXIMUM_SURFACE2D_LAYERED_LAYERS):
    return 2048;
  case ATTRIBUTE(MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS):
  case ATTRIBUTE(MAXIMUM_SURFACECUBEMAP_LAYERED_LAYERS):
    return 2046;
  case ATTRIBUTE(TEXTURE_ALIGNMENT):
  case ATTRIBUTE(SURFACE_ALIGNMENT):
    return 512;
  case ATTRIBUTE(TEXTURE_PITCH_ALIGNMENT):
    return 32;
  default:
    return 0;
  }
}

/// What is the same for all chips. A feature that is not named here is absent.
static int getFixedAttribute(CUdevice_attribute attribute) {
  switch (attribute) {
  case ATTRIBUTE(MAX_THREADS_PER_BLOCK):
  case ATTRIBUTE(MAX_BLOCK_DIM_X):
  case ATTRIBUTE(MAX_BLOCK_DIM_Y):
    return Chip::maxThreadsPerBlock;
  case ATTRIBUTE(MAX_BLOCK_DIM_Z):
    return 64;
  case ATTRIBUTE(MAX_GRID_DIM_X):
  case ATTRIBUTE(MAX_PITCH):
    return INT32_MAX;
  case ATTRIBUTE(MAX_GRID_DIM_Y):
  case ATTRIBUTE(MAX_GRID_DIM_Z):
    return 65535;
  case ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK):
    return Chip::defaultSharedBytes;
  case ATTRIBUTE(TOTAL_CONSTANT_MEMORY):
  case ATTRIBUTE(MAX_REGISTERS_PER_BLOCK):
  case ATTRIBUTE(MAX_REGISTERS_PER_MULTIPROCESSOR):
    return 65536;
  case ATTRIBUTE(WARP_SIZE):
    return 32;
  // Nothing is timed. These are plausible, for programs that divide by them.
  case ATTRIBUTE(CLOCK_RATE):
  case ATTRIBUTE(MEMORY_CLOCK_RATE):
    return 1'000'000;
  case ATTRIBUTE(GLOBAL_MEMORY_BUS_WIDTH):
    return 4096;
  case ATTRIBUTE(L2_CACHE_SIZE):
    return 32 << 20;
  case ATTRIBUTE(SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO):
    return 2;
  case ATTRIBUTE(NUMA_ID):
  case ATTRIBUTE(HOST_NUMA_ID):
    return -1;
  case ATTRIBUTE(ASYNC_ENGINE_COUNT):
  case ATTRIBUTE(CAN_MAP_HOST_MEMORY):
  case ATTRIBUTE(CAN_TEX2D_GATHER):
  case ATTRIBUTE(CAN_USE_64_BIT_STREAM_MEM_OPS):
  case ATTRIBUTE(CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM):
  case ATTRIBUTE(CAN_USE_STREAM_WAIT_VALUE_NOR):
  case ATTRIBUTE(COMPUTE_PREEMPTION_SUPPORTED):
  case ATTRIBUTE(CONCURRENT_KERNELS):
  case ATTRIBUTE(CONCURRENT_MANAGED_ACCESS):
  case ATTRIBUTE(COOPERATIVE_LAUNCH):
  case ATTRIBUTE(GLOBAL_L1_CACHE_SUPPORTED):
  case ATTRIBUTE(GPU_OVERLAP):
  case ATTRIBUTE(HOST_MEMORY_POOLS_SUPPORTED):
  case ATTRIBUTE(HOST_REGISTER_SUPPORTED):
  case ATTRIBUTE(LOCAL_L1_CACHE_SUPPORTED):
  case ATTRIBUTE(MANAGED_MEMORY):
  case ATTRIBUTE(MEMORY_POOLS_SUPPORTED):
  case ATTRIBUTE(MEM_SYNC_DOMAIN_COUNT):
  case ATTRIBUTE(STREAM_PRIORITIES_SUPPORTED):
  case ATTRIBUTE(UNIFIED_ADDRESSING):
    return 1;
  default:
    return getImageLimit(attribute);
  }
}

static int getAttribute(const Chip &chip, CUdevice_attribute attribute) {
  switch (attribute) {
  case ATTRIBUTE(COMPUTE_CAPABILITY_MAJOR):
    return chip.number / 10;
  case ATTRIBUTE(COMPUTE_CAPABILITY_MINOR):
    return chip.number % 10;
  case ATTRIBUTE(MULTIPROCESSOR_COUNT):
    return chip.multiprocessors;
  case ATTRIBUTE(MAX_BLOCKS_PER_MULTIPROCESSOR):
    return chip.maxBlocksPerMultiprocessor;
  case ATTRIBUTE(MAX_THREADS_PER_MULTIPROCESSOR):
    return chip.maxThreadsPerMultiprocessor;
  case ATTRIBUTE(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR):
    return chip.sharedBytesPerMultiprocessor;
  case ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN):
    return chip.maxSharedBytesPerBlock;
  case ATTRIBUTE(RESERVED_SHARED_MEMORY_PER_BLOCK):
    return chip.sharedBytesPerMultiprocessor - chip.maxSharedBytesPerBlock;
  case ATTRIBUTE(CLUSTER_LAUNCH):
  case ATTRIBUTE(TENSOR_MAP_ACCESS_SUPPORTED):
    return chip.number >= 90;
  default:
    return getFixedAttribute(attribute);
  }
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute,
                              CUdevice device) {
  Call call;
  PTX_TRY(call.needDevice(device));
  PTX_REQUIRE(attribute > 0 && attribute < ATTRIBUTE(MAX));
  return give(value, getAttribute(call.driver.getChip(), attribute));
}

CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice device) {
  PTX_TRY(
      cuDeviceGetAttribute(major, ATTRIBUTE(COMPUTE_CAPABILITY_MAJOR), device));
  return cuDeviceGetAttribute(minor, ATTRIBUTE(COMPUTE_CAPABILITY_MINOR),
                              device);
}

CUresult cuDeviceGetCount(int *count) {
  PTX_TRY(Call().needDriver());
  return give(count, 1);
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  PTX_TRY(Call().needDevice(ordinal));
  return give(device, ordinal);
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
  Call call;
  PTX_TRY(call.needDevice(device));
  PTX_REQUIRE(name && size > 0);
  std::snprintf(name, size, "mlir-ptx sm_%u", call.driver.getChip().number);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
  PTX_REQUIRE(uuid);
  *uuid = {};
  return cuDeviceGetName(uuid->bytes, sizeof uuid->bytes, device);
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
  Call call;
  PTX_TRY(call.needDevice(device));
  return give(bytes, call.driver.device.getOptions().memoryBytes);
}

CUresult cuDeviceGetPCIBusId(char *text, int size, CUdevice device) {
  PTX_TRY(Call().needDevice(device));
  PTX_REQUIRE(text && size > 0);
  std::snprintf(text, size, "0000:00:00.0");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetByPCIBusId(CUdevice *device, const char *text) {
  // It is "domain:bus:device.function", and either end may be left out.
  llvm::Regex format("^[0-9a-f]+:([0-9a-f]+:)?[0-9a-f]+[:.][0-9a-f]+$",
                     llvm::Regex::IgnoreCase);
  PTX_REQUIRE(text && format.match(text));
  bool isOurs = StringRef(text).find_first_not_of("0:.") == StringRef::npos;
  return cuDeviceGet(device, isOurs ? 0 : -1);
}

CUresult cuDeviceCanAccessPeer(int *canAccess, CUdevice device, CUdevice peer) {
  Call call;
  PTX_TRY(call.needDevice(device));
  PTX_TRY(call.needDevice(peer));
  return give(canAccess, 0);
}

/// A link needs two devices.
CUresult cuDeviceGetP2PAttribute(int *value, CUdevice_P2PAttribute, CUdevice,
                                 CUdevice) {
  PTX_TRY(Call().needDriver());
  PTX_REQUIRE(value);
  return CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGetExecAffinitySupport(int *isSupported, CUexecAffinityType,
                                        CUdevice device) {
  PTX_TRY(Call().needDevice(device));
  return give(isSupported, 0);
}
