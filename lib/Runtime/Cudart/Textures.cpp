//===- Textures.cpp - Texture and surface objects -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats.h"

#include <algorithm>
#include <iterator>

using namespace mlir::ptx::cudart;

static_assert(sizeof(cudaResourceViewDesc) == sizeof(CUDA_RESOURCE_VIEW_DESC));

static cudaError_t toDriverResource(const cudaResourceDesc &from,
                                    CUDA_RESOURCE_DESC &to) {
  to.resType = static_cast<CUresourcetype>(from.resType);
  to.flags = from.flags;
  switch (from.resType) {
  case cudaResourceTypeArray:
    to.res.array.hArray = toDriver<CUarray>(from.res.array.array);
    return cudaSuccess;
  case cudaResourceTypeMipmappedArray:
    to.res.mipmap = {toDriver<CUmipmappedArray>(from.res.mipmap.mipmap)};
    return cudaSuccess;
  case cudaResourceTypeLinear: {
    auto [address, channels, size] = from.res.linear;
    std::optional<ElementFormat> element = ElementFormat::get(channels);
    if (!element)
      return record(cudaErrorInvalidChannelDescriptor);
    to.res.linear = {toDriver<CUdeviceptr>(address), element->format,
                     element->channels, size};
    return cudaSuccess;
  }
  case cudaResourceTypePitch2D: {
    auto [address, channels, width, height, pitch] = from.res.pitch2D;
    std::optional<ElementFormat> element = ElementFormat::get(channels);
    if (!element)
      return record(cudaErrorInvalidChannelDescriptor);
    to.res.pitch2D = {toDriver<CUdeviceptr>(address),
                      element->format,
                      element->channels,
                      width,
                      height,
                      pitch};
    return cudaSuccess;
  }
  }
  return record(cudaErrorInvalidValue);
}

static cudaResourceDesc toRuntimeResource(const CUDA_RESOURCE_DESC &from) {
  cudaResourceDesc to{};
  to.resType = static_cast<cudaResourceType>(from.resType);
  switch (from.resType) {
  case CU_RESOURCE_TYPE_ARRAY:
    to.res.array = {reinterpret_cast<cudaArray_t>(from.res.array.hArray)};
    break;
  case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
    to.res.mipmap = {reinterpret_cast<cudaMipmappedArray_t>(
        from.res.mipmap.hMipmappedArray)};
    break;
  case CU_RESOURCE_TYPE_LINEAR: {
    auto [address, format, channels, size] = from.res.linear;
    to.res.linear = {reinterpret_cast<void *>(address),
                     ElementFormat{format, channels}.getChannels(), size};
    break;
  }
  case CU_RESOURCE_TYPE_PITCH2D: {
    auto [address, format, channels, width, height, pitch] = from.res.pitch2D;
    to.res.pitch2D = {reinterpret_cast<void *>(address),
                      ElementFormat{format, channels}.getChannels(), width,
                      height, pitch};
    break;
  }
  }
  return to;
}

static cudaError_t getChannels(const cudaResourceDesc &resource,
                               cudaChannelFormatDesc &channels) {
  if (resource.resType == cudaResourceTypeArray)
    return cudaGetChannelDesc(&channels, resource.res.array.array);
  if (resource.resType == cudaResourceTypeMipmappedArray) {
    cudaArray_t level = nullptr;
    RETURN_IF_FAILED(
        cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, 0));
    return cudaGetChannelDesc(&channels, level);
  }
  channels = resource.resType == cudaResourceTypeLinear
                 ? resource.res.linear.desc
                 : resource.res.pitch2D.desc;
  return cudaSuccess;
}

/// The runtime has an error of its own for filtering integers.
static cudaError_t checkFilter(const cudaResourceDesc &resource,
                               const cudaTextureDesc &texture) {
  cudaChannelFormatDesc channels{};
  RETURN_IF_FAILED(getChannels(resource, channels));
  bool isNormalized =
      texture.readMode == cudaReadModeNormalizedFloat && channels.x < 32;
  if (channels.f == cudaChannelFormatKindFloat || isNormalized)
    return cudaSuccess;
  bool isFiltered = texture.filterMode == cudaFilterModeLinear &&
                    resource.resType != cudaResourceTypeLinear;
  return isFiltered ? record(cudaErrorInvalidFilterSetting) : cudaSuccess;
}

static CUDA_TEXTURE_DESC toDriverTexture(const cudaTextureDesc &from) {
  CUDA_TEXTURE_DESC to{};
  std::transform(from.addressMode, std::end(from.addressMode), to.addressMode,
                 toDriver<CUaddress_mode, cudaTextureAddressMode>);
  to.filterMode = static_cast<CUfilter_mode>(from.filterMode);
  if (from.readMode == cudaReadModeElementType)
    to.flags |= CU_TRSF_READ_AS_INTEGER;
  if (from.normalizedCoords)
    to.flags |= CU_TRSF_NORMALIZED_COORDINATES;
  if (from.sRGB)
    to.flags |= CU_TRSF_SRGB;
  if (from.disableTrilinearOptimization)
    to.flags |= CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION;
  if (from.seamlessCubemap)
    to.flags |= CU_TRSF_SEAMLESS_CUBEMAP;
  to.maxAnisotropy = from.maxAnisotropy;
  to.mipmapFilterMode = static_cast<CUfilter_mode>(from.mipmapFilterMode);
  to.mipmapLevelBias = from.mipmapLevelBias;
  to.minMipmapLevelClamp = from.minMipmapLevelClamp;
  to.maxMipmapLevelClamp = from.maxMipmapLevelClamp;
  std::copy(from.borderColor, std::end(from.borderColor), to.borderColor);
  return to;
}

static cudaTextureDesc toRuntimeTexture(const CUDA_TEXTURE_DESC &from) {
  auto has = [&](unsigned flag) { return (from.flags & flag) != 0; };
  cudaTextureDesc to{};
  std::transform(from.addressMode, std::end(from.addressMode), to.addressMode,
                 [](CUaddress_mode mode) {
                   return static_cast<cudaTextureAddressMode>(mode);
                 });
  to.filterMode = static_cast<cudaTextureFilterMode>(from.filterMode);
  to.readMode = has(CU_TRSF_READ_AS_INTEGER) ? cudaReadModeElementType
                                             : cudaReadModeNormalizedFloat;
  to.normalizedCoords = has(CU_TRSF_NORMALIZED_COORDINATES);
  to.sRGB = has(CU_TRSF_SRGB);
  to.disableTrilinearOptimization = has(CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION);
  to.seamlessCubemap = has(CU_TRSF_SEAMLESS_CUBEMAP);
  to.maxAnisotropy = from.maxAnisotropy;
  to.mipmapFilterMode =
      static_cast<cudaTextureFilterMode>(from.mipmapFilterMode);
  to.mipmapLevelBias = from.mipmapLevelBias;
  to.minMipmapLevelClamp = from.minMipmapLevelClamp;
  to.maxMipmapLevelClamp = from.maxMipmapLevelClamp;
  std::copy(from.borderColor, std::end(from.borderColor), to.borderColor);
  return to;
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *object,
                                    const cudaResourceDesc *resource,
                                    const cudaTextureDesc *texture,
                                    const cudaResourceViewDesc *view) {
  if (!resource || !texture)
    return record(cudaErrorInvalidValue);
  CUDA_RESOURCE_DESC driverResource{};
  RETURN_IF_FAILED(toDriverResource(*resource, driverResource));
  if (!view || view->format == cudaResViewFormatNone)
    RETURN_IF_FAILED(checkFilter(*resource, *texture));
  CUDA_TEXTURE_DESC driverTexture = toDriverTexture(*texture);
  return callDriver(cuTexObjectCreate, object, &driverResource, &driverTexture,
                    view);
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
  return object ? callDriver(cuTexObjectDestroy, object) : bindContext();
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *resource,
                                             cudaTextureObject_t object) {
  if (!resource)
    return record(cudaErrorInvalidValue);
  CUDA_RESOURCE_DESC found{};
  RETURN_IF_FAILED(callDriver(cuTexObjectGetResourceDesc, &found, object));
  *resource = toRuntimeResource(found);
  return cudaSuccess;
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *texture,
                                            cudaTextureObject_t object) {
  if (!texture)
    return record(cudaErrorInvalidValue);
  CUDA_TEXTURE_DESC found{};
  RETURN_IF_FAILED(callDriver(cuTexObjectGetTextureDesc, &found, object));
  *texture = toRuntimeTexture(found);
  return cudaSuccess;
}

cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc *view,
                                                 cudaTextureObject_t object) {
  return callDriver(cuTexObjectGetResourceViewDesc, view, object);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *object,
                                    const cudaResourceDesc *resource) {
  if (!resource)
    return record(cudaErrorInvalidValue);
  CUDA_RESOURCE_DESC driverResource{};
  RETURN_IF_FAILED(toDriverResource(*resource, driverResource));
  return callDriver(cuSurfObjectCreate, object, &driverResource);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) {
  return object ? callDriver(cuSurfObjectDestroy, object) : bindContext();
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *resource,
                                             cudaSurfaceObject_t object) {
  if (!resource)
    return record(cudaErrorInvalidValue);
  CUDA_RESOURCE_DESC found{};
  RETURN_IF_FAILED(callDriver(cuSurfObjectGetResourceDesc, &found, object));
  *resource = toRuntimeResource(found);
  return cudaSuccess;
}
