//===- Textures.cpp - Texture and surface objects -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Arrays.h"

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

namespace {
/// What the program has passed for a texture or surface. Kernels use its handle
/// too, so that comes from the device and is not the object's id.
struct ImageRecord : Object {
  ImageRecord(uint64_t handle, const CUDA_RESOURCE_DESC &resource);
  ~ImageRecord() override;

  uint64_t handle;
  CUDA_RESOURCE_DESC resource;
  /// A surface has neither.
  std::optional<CUDA_TEXTURE_DESC> texture;
  std::optional<CUDA_RESOURCE_VIEW_DESC> view;
};
} // namespace

static std::map<uint64_t, ImageRecord *> &getRecords() {
  static std::map<uint64_t, ImageRecord *> records;
  return records;
}

ImageRecord::ImageRecord(uint64_t handle, const CUDA_RESOURCE_DESC &resource)
    : handle(handle), resource(resource) {
  getRecords()[handle] = this;
}

ImageRecord::~ImageRecord() {
  getRecords().erase(handle);
  Device &device = Driver::get().device;
  llvm::cantFail(texture ? device.destroyTexture(handle)
                         : device.destroySurface(handle));
}

static CUresult needRecord(Call &call, uint64_t handle, bool isTexture,
                           ImageRecord *&record) {
  PTX_TRY(call.needContext());
  auto found = getRecords().find(handle);
  PTX_REQUIRE(found != getRecords().end() &&
              found->second->texture.has_value() == isTexture);
  record = found->second;
  return CUDA_SUCCESS;
}

//===----------------------------------------------------------------------===//
// Descriptions
//===----------------------------------------------------------------------===//

static CUresult checkAlignment(CUdeviceptr address) {
  // A GPU's allocations always have this alignment and ours may not, so only
  // the offset is checked.
  std::optional<AllocationInfo> range =
      Driver::get().device.findAllocation(address);
  size_t alignment = getDeviceLimit(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT);
  if (range && (address - range->address) % alignment != 0)
    return refuse(CUDA_ERROR_INVALID_VALUE,
                  "a texture's memory must be aligned to " + Twine(alignment) +
                      " bytes");
  return CUDA_SUCCESS;
}

static CUresult describeBuffer(const CUDA_RESOURCE_DESC &resource,
                               Image &image) {
  auto [address, format, channels, bytes] = resource.res.linear;
  PTX_TRY(getTexelFormat(format, channels, image.format));
  size_t width = bytes / image.format.getBytes();
  PTX_REQUIRE(width <= getDeviceLimit(
                           CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH));
  image.shape = Image::Shape::Buffer;
  image.size = {uint32_t(width), 1, 1};
  image.levels = {{address}};
  return checkAlignment(address);
}

static CUresult describePitched(const CUDA_RESOURCE_DESC &resource,
                                Image &image) {
  auto [address, format, channels, width, height, pitch] = resource.res.pitch2D;
  PTX_TRY(getTexelFormat(format, channels, image.format));
#define LIMIT(name)                                                            \
  getDeviceLimit(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_##name)
  PTX_REQUIRE(width <= LIMIT(WIDTH) && height <= LIMIT(HEIGHT) &&
              pitch <= LIMIT(PITCH));
#undef LIMIT
  size_t unit = getDeviceLimit(CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT);
  if (pitch % unit != 0)
    return refuse(CUDA_ERROR_INVALID_VALUE,
                  "a texture's pitch must be a multiple of " + Twine(unit));
  image.size = {uint32_t(width), uint32_t(height), 1};
  image.levels = {{address, pitch}};
  return checkAlignment(address);
}

static CUresult describeResource(Call &call, const CUDA_RESOURCE_DESC &resource,
                                 Image &image) {
  PTX_REQUIRE(resource.flags == 0);
  switch (resource.resType) {
  case CU_RESOURCE_TYPE_ARRAY: {
    Array *array = nullptr;
    PTX_TRY(call.driver.find(resource.res.array.hArray, array));
    return give(&image, array->image);
  }
  case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY: {
    MipmappedArray *mipmap = nullptr;
    PTX_TRY(call.driver.find(resource.res.mipmap.hMipmappedArray, mipmap));
    image = mipmap->levels.front()->image;
    for (const Array *level : llvm::drop_begin(mipmap->levels))
      image.levels.push_back(level->image.levels.front());
    return CUDA_SUCCESS;
  }
  case CU_RESOURCE_TYPE_LINEAR:
    return describeBuffer(resource, image);
  case CU_RESOURCE_TYPE_PITCH2D:
    return describePitched(resource, image);
  }
  return CUDA_ERROR_INVALID_VALUE;
}

static CUresult applyViewFormat(CUresourceViewFormat view,
                                TexelFormat &format) {
  // The formats of views come in this order, each with 1, 2 and 4 channels.
  static constexpr CUarray_format formats[] = {
      CU_AD_FORMAT_UNSIGNED_INT8,  CU_AD_FORMAT_SIGNED_INT8,
      CU_AD_FORMAT_UNSIGNED_INT16, CU_AD_FORMAT_SIGNED_INT16,
      CU_AD_FORMAT_UNSIGNED_INT32, CU_AD_FORMAT_SIGNED_INT32,
      CU_AD_FORMAT_HALF,           CU_AD_FORMAT_FLOAT};
  if (view == CU_RES_VIEW_FORMAT_NONE)
    return CUDA_SUCCESS;
  unsigned index = view - CU_RES_VIEW_FORMAT_UINT_1X8;
  if (index / 3 >= std::size(formats))
    return refuseUnsupported("a block-compressed view");
  unsigned bytes = format.getBytes();
  PTX_TRY(getTexelFormat(formats[index / 3], 1U << index % 3, format));
  PTX_REQUIRE(format.getBytes() == bytes);
  return CUDA_SUCCESS;
}

static CUresult applyView(const CUDA_RESOURCE_VIEW_DESC &view, Image &image) {
  PTX_REQUIRE(image.isOpaque);
  PTX_TRY(applyViewFormat(view.format, image.format));
  PTX_REQUIRE(
      view.width == image.size[0] &&
      std::max<size_t>(view.height, 1) == image.size[1] &&
      (image.shape != Image::Shape::Volume || view.depth == image.size[2]));
  PTX_REQUIRE(view.firstMipmapLevel <= view.lastMipmapLevel &&
              view.lastMipmapLevel < image.levels.size());
  PTX_REQUIRE(view.firstLayer <= view.lastLayer &&
              view.lastLayer < std::max(image.layers, 1U));
  if (image.layers && image.shape == Image::Shape::Cube)
    return refuseUnsupported("a view of a layered cubemap");
  image.size = image.getSize(view.firstMipmapLevel);
  image.levels.truncate(view.lastMipmapLevel + 1);
  image.levels.erase(image.levels.begin(),
                     image.levels.begin() + view.firstMipmapLevel);
  if (image.layers)
    image.layers = view.lastLayer - view.firstLayer + 1;
  for (Image::Level &level : image.levels)
    level.address += view.firstLayer * level.slicePitch;
  return CUDA_SUCCESS;
}

static CUresult describeSampler(const CUDA_TEXTURE_DESC &texture,
                                Sampler &sampler) {
  using Mode = Sampler::AddressMode;
  static constexpr Mode modes[] = {Mode::Wrap, Mode::Clamp, Mode::Mirror,
                                   Mode::Border};
  for (auto [mode, given] :
       llvm::zip(sampler.addressModes, texture.addressMode)) {
    PTX_REQUIRE(unsigned(given) < std::size(modes));
    mode = modes[given];
  }
  for (auto [filter, given] :
       {std::pair(&sampler.filter, texture.filterMode),
        std::pair(&sampler.levelFilter, texture.mipmapFilterMode)}) {
    PTX_REQUIRE(unsigned(given) <= CU_TR_FILTER_MODE_LINEAR);
    *filter = given ? Sampler::Filter::Linear : Sampler::Filter::Nearest;
  }
  llvm::transform(texture.borderColor, sampler.borderColor.begin(),
                  [](float value) { return llvm::bit_cast<uint32_t>(value); });
  sampler.hasNormalizedCoordinates =
      texture.flags & CU_TRSF_NORMALIZED_COORDINATES;
  sampler.normalizesIntegers = !(texture.flags & CU_TRSF_READ_AS_INTEGER);
  sampler.isSRGB = texture.flags & CU_TRSF_SRGB;
  sampler.isSeamless = texture.flags & CU_TRSF_SEAMLESS_CUBEMAP;
  sampler.levelBias = texture.mipmapLevelBias;
  sampler.minLevel = texture.minMipmapLevelClamp;
  sampler.maxLevel = texture.maxMipmapLevelClamp;
  sampler.maxAnisotropy = texture.maxAnisotropy;
  return CUDA_SUCCESS;
}

//===----------------------------------------------------------------------===//
// Textures
//===----------------------------------------------------------------------===//

CUresult cuTexObjectCreate(CUtexObject *handle,
                           const CUDA_RESOURCE_DESC *resource,
                           const CUDA_TEXTURE_DESC *texture,
                           const CUDA_RESOURCE_VIEW_DESC *view) {
  Call call;
  PTX_TRY(call.needContext());
  PTX_REQUIRE(handle && resource && texture);
  Image image;
  Sampler sampler;
  PTX_TRY(describeResource(call, *resource, image));
  if (view)
    PTX_TRY(applyView(*view, image));
  PTX_TRY(describeSampler(*texture, sampler));
  if (resource->resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY &&
      !sampler.hasNormalizedCoordinates)
    return refuse(CUDA_ERROR_INVALID_VALUE,
                  "a mipmapped texture needs normalized coordinates");

  llvm::Expected<uint64_t> created =
      call.driver.device.createTexture(image, sampler);
  PTX_TRY(check(created.takeError()));
  auto &record =
      call.driver.create<ImageRecord>(call.context, *created, *resource);
  record.texture = *texture;
  if (view)
    record.view = *view;
  return give(handle, *created);
}

CUresult cuTexObjectDestroy(CUtexObject handle) {
  Call call;
  ImageRecord *record = nullptr;
  PTX_TRY(needRecord(call, handle, /*isTexture=*/true, record));
  call.driver.destroy(*record);
  return CUDA_SUCCESS;
}

CUresult cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC *resource,
                                    CUtexObject handle) {
  Call call;
  ImageRecord *record = nullptr;
  PTX_TRY(needRecord(call, handle, /*isTexture=*/true, record));
  return give(resource, record->resource);
}

CUresult cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC *texture,
                                   CUtexObject handle) {
  Call call;
  ImageRecord *record = nullptr;
  PTX_TRY(needRecord(call, handle, /*isTexture=*/true, record));
  return record->texture ? give(texture, *record->texture)
                         : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuTexObjectGetResourceViewDesc(CUDA_RESOURCE_VIEW_DESC *view,
                                        CUtexObject handle) {
  Call call;
  ImageRecord *record = nullptr;
  PTX_TRY(needRecord(call, handle, /*isTexture=*/true, record));
  return record->view ? give(view, *record->view) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDeviceGetTexture1DLinearMaxWidth(size_t *width,
                                            CUarray_format format,
                                            unsigned channels,
                                            CUdevice device) {
  PTX_TRY(Call().needDevice(device));
  TexelFormat texel;
  PTX_TRY(getTexelFormat(format, channels, texel));
  return give(width, getDeviceLimit(
                         CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH));
}

//===----------------------------------------------------------------------===//
// Surfaces
//===----------------------------------------------------------------------===//

CUresult cuSurfObjectCreate(CUsurfObject *handle,
                            const CUDA_RESOURCE_DESC *resource) {
  Call call;
  PTX_TRY(call.needContext());
  PTX_REQUIRE(handle && resource &&
              resource->resType == CU_RESOURCE_TYPE_ARRAY);
  Image image;
  PTX_TRY(describeResource(call, *resource, image));
  llvm::Expected<uint64_t> created = call.driver.device.createSurface(image);
  PTX_TRY(check(created.takeError()));
  call.driver.create<ImageRecord>(call.context, *created, *resource);
  return give(handle, *created);
}

CUresult cuSurfObjectDestroy(CUsurfObject handle) {
  Call call;
  ImageRecord *record = nullptr;
  PTX_TRY(needRecord(call, handle, /*isTexture=*/false, record));
  call.driver.destroy(*record);
  return CUDA_SUCCESS;
}

CUresult cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC *resource,
                                     CUsurfObject handle) {
  Call call;
  ImageRecord *record = nullptr;
  PTX_TRY(needRecord(call, handle, /*isTexture=*/false, record));
  return give(resource, record->resource);
}
