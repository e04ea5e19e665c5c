//===- Arrays.cpp - Arrays and the formats of their elements --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Formats.h"

#include <algorithm>
#include <cassert>
#include <iterator>

using namespace mlir::ptx::cudart;

namespace {
struct ChannelType {
  CUarray_format format;
  cudaChannelFormatKind kind;
  int bits;
};
} // namespace

static constexpr ChannelType channelTypes[] = {
    {CU_AD_FORMAT_UNSIGNED_INT8, cudaChannelFormatKindUnsigned, 8},
    {CU_AD_FORMAT_UNSIGNED_INT16, cudaChannelFormatKindUnsigned, 16},
    {CU_AD_FORMAT_UNSIGNED_INT32, cudaChannelFormatKindUnsigned, 32},
    {CU_AD_FORMAT_SIGNED_INT8, cudaChannelFormatKindSigned, 8},
    {CU_AD_FORMAT_SIGNED_INT16, cudaChannelFormatKindSigned, 16},
    {CU_AD_FORMAT_SIGNED_INT32, cudaChannelFormatKindSigned, 32},
    {CU_AD_FORMAT_HALF, cudaChannelFormatKindFloat, 16},
    {CU_AD_FORMAT_FLOAT, cudaChannelFormatKindFloat, 32}};

std::optional<ElementFormat>
ElementFormat::get(const cudaChannelFormatDesc &channels) {
  auto [x, y, z, w, kind] = channels;
  if ((y && y != x) || (z && z != y) || w != z)
    return std::nullopt;
  for (const ChannelType &type : channelTypes)
    if (type.kind == kind && type.bits == x)
      return ElementFormat{type.format, 1u + (y ? 1 : 0) + (z ? 2 : 0)};
  return std::nullopt;
}

cudaChannelFormatDesc ElementFormat::getChannels() const {
  const ChannelType *type =
      std::find_if(std::begin(channelTypes), std::end(channelTypes),
                   [&](ChannelType type) { return type.format == format; });
  assert(type != std::end(channelTypes) && "the driver has no other format");
  auto getBits = [&](unsigned i) { return i < channels ? type->bits : 0; };
  return {getBits(0), getBits(1), getBits(2), getBits(3), type->kind};
}

size_t ElementFormat::getBytes() const {
  return channels * getChannels().x / 8;
}

cudaError_t
mlir::ptx::cudart::describeArray(cudaArray_const_t array,
                                 CUDA_ARRAY3D_DESCRIPTOR &description) {
  return callDriver(cuArray3DGetDescriptor, &description, array);
}

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

static cudaError_t describeNewArray(const cudaChannelFormatDesc *channels,
                                    cudaExtent extent, unsigned flags,
                                    CUDA_ARRAY3D_DESCRIPTOR &description) {
  if (!channels)
    return record(cudaErrorInvalidValue);
  std::optional<ElementFormat> element = ElementFormat::get(*channels);
  if (!element)
    return record(cudaErrorInvalidChannelDescriptor);
  description = {extent.width,    extent.height,     extent.depth,
                 element->format, element->channels, flags};
  return cudaSuccess;
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array,
                              const cudaChannelFormatDesc *channels,
                              cudaExtent extent, unsigned flags) {
  CUDA_ARRAY3D_DESCRIPTOR description{};
  RETURN_IF_FAILED(describeNewArray(channels, extent, flags, description));
  return callDriver(cuArray3DCreate, array, &description);
}

cudaError_t cudaMallocArray(cudaArray_t *array,
                            const cudaChannelFormatDesc *channels, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, channels, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return array ? callDriver(cuArrayDestroy, array) : bindContext();
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *channels,
                             cudaExtent *extent, unsigned *flags,
                             cudaArray_t array) {
  CUDA_ARRAY3D_DESCRIPTOR info{};
  RETURN_IF_FAILED(describeArray(array, info));
  if (channels)
    *channels = ElementFormat{info.Format, info.NumChannels}.getChannels();
  if (extent)
    *extent = {info.Width, info.Height, info.Depth};
  if (flags)
    *flags = info.Flags;
  return cudaSuccess;
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *channels,
                               cudaArray_const_t array) {
  if (!channels)
    return record(cudaErrorInvalidValue);
  return cudaArrayGetInfo(channels, nullptr, nullptr,
                          const_cast<cudaArray_t>(array));
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmap,
                                     const cudaChannelFormatDesc *channels,
                                     cudaExtent extent, unsigned levels,
                                     unsigned flags) {
  CUDA_ARRAY3D_DESCRIPTOR description{};
  RETURN_IF_FAILED(describeNewArray(channels, extent, flags, description));
  return callDriver(cuMipmappedArrayCreate, mipmap, &description, levels);
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *array,
                                       cudaMipmappedArray_const_t mipmap,
                                       unsigned level) {
  return callDriver(cuMipmappedArrayGetLevel, array, mipmap, level);
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  return mipmap ? callDriver(cuMipmappedArrayDestroy, mipmap) : bindContext();
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(
    size_t *width, const cudaChannelFormatDesc *channels, int device) {
  CUDA_ARRAY3D_DESCRIPTOR description{};
  RETURN_IF_FAILED(describeNewArray(channels, {}, 0, description));
  return callDriverFor(device, cuDeviceGetTexture1DLinearMaxWidth, width,
                       description.Format, description.NumChannels, device);
}
