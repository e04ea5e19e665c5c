//===- ImageObject.cpp - A texture or surface of a device -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Texture/ImageObject.h"

#include "DeviceState.h"
#include "Wording.h"

#include <cmath>

namespace mlir::ptx::interpreter {

using Kind = ImageObject::Kind;
using Shape = Image::Shape;

/// Handles start high, so that a small number passed by mistake is refused.
static constexpr uint64_t firstHandle = 0x10001;

Dim3 Image::getSize(unsigned level) const {
  auto halve = [&](uint32_t length) {
    return level < 32 ? std::max(length >> level, 1U) : 1U;
  };
  return {halve(size[0]), halve(size[1]), halve(size[2])};
}

uint64_t Image::countSlices(unsigned level) const {
  uint64_t perLayer = shape == Shape::Cube ? 6 : getSize(level)[2];
  return perLayer * std::max(layers, 1U);
}

static llvm::Error refuse(const Twine &message) {
  return makeError(Fault::Kind::InvalidValue, message);
}

static llvm::Error checkShape(const Image &image) {
  auto [kind, bits, channels] = image.format;
  if (!llvm::is_contained({8U, 16U, 32U}, bits) ||
      !llvm::is_contained({1U, 2U, 4U}, channels) ||
      (kind == TexelFormat::Kind::Float && bits == 8))
    return refuse("a texel has 1, 2 or 4 channels, which are integers of 8, 16 "
                  "or 32 bits, or floats of 16 or 32");
  auto [width, height, depth] = image.size;
  bool isRow = image.shape == Shape::Buffer || image.shape == Shape::Line;
  if (llvm::is_contained(image.size, 0U) || (isRow && height != 1) ||
      (image.shape != Shape::Volume && depth != 1) ||
      (image.shape == Shape::Cube && width != height))
    return refuse("an image of this shape cannot have the size " +
                  formatDim3(image.size));
  if (image.layers &&
      (image.shape == Shape::Buffer || image.shape == Shape::Volume))
    return refuse("a buffer or a volume has no layers");
  unsigned maxLevels = image.shape == Shape::Buffer
                           ? 1
                           : llvm::bit_width(*llvm::max_element(image.size));
  if (image.levels.empty() || image.levels.size() > maxLevels)
    return refuse("this image can have from 1 to " + Twine(maxLevels) +
                  " levels; found " + Twine(image.levels.size()));
  return llvm::Error::success();
}

static llvm::Error checkLevel(DeviceState &device, const Image &image,
                              unsigned index) {
  auto [address, rowPitch, slicePitch] = image.levels[index];
  uint64_t texelBytes = image.format.getBytes();
  if ((address | rowPitch | slicePitch) % texelBytes != 0)
    return refuse("an image's address and pitches must be multiples of " +
                  Twine(texelBytes) + ", the size of its texels");

  Dim3 size = image.getSize(index);
  uint64_t bytes = size[0] * texelBytes;
  for (auto [count, pitch] :
       {std::pair(uint64_t(size[1]), rowPitch),
        std::pair(image.countSlices(index), slicePitch)}) {
    if (count > 1 && pitch < bytes)
      return refuse("a pitch of " + Twine(pitch) + " bytes is too small for " +
                    Twine(bytes) + " bytes of texels");
    bytes = llvm::SaturatingMultiplyAdd(count - 1, pitch, bytes);
  }
  AllocationRef allocation = device.memory.find(address);
  if (!allocation || !allocation->holds(address, bytes))
    return refuse("an image cannot lie in " + formatRange(address, bytes) +
                  ": " + device.memory.explainMiss(address));
  return llvm::Error::success();
}

static Sampler dropIdleSettings(const Image &image, Sampler sampler) {
  using Mode = Sampler::AddressMode;
  if (image.format.kind == TexelFormat::Kind::Float || image.format.bits == 32)
    sampler.normalizesIntegers = false;
  if (image.levels.size() == 1)
    sampler.levelFilter = Sampler::Filter::Nearest;
  for (Mode &mode : sampler.addressModes)
    if (sampler.isSeamless ||
        (!sampler.hasNormalizedCoordinates && mode != Mode::Border))
      mode = Mode::Clamp;
  if (image.shape == Shape::Buffer) {
    sampler.addressModes.fill(Mode::Border);
    sampler.borderColor = {};
    sampler.filter = Sampler::Filter::Nearest;
  }
  return sampler;
}

static llvm::Error checkSampler(const ImageObject &texture) {
  const auto &[kind, image, sampler] = texture;
  if (!texture.givesFloats() &&
      (sampler.filter == Sampler::Filter::Linear ||
       sampler.levelFilter == Sampler::Filter::Linear ||
       sampler.depthTest != Sampler::DepthTest::None))
    return refuse("linear filtering and depth tests need a texture that is "
                  "read as floats");
  if (sampler.isSRGB &&
      !(sampler.normalizesIntegers && image.format.bits == 8 &&
        image.format.kind == TexelFormat::Kind::Unsigned))
    return refuse(
        "sRGB needs unsigned bytes that are read as normalized floats");
  if (sampler.isSeamless && image.shape != Shape::Cube)
    return refuse("only a cubemap can be seamless");
  if (std::isnan(sampler.levelBias) || std::isnan(sampler.minLevel) ||
      std::isnan(sampler.maxLevel))
    return refuse("the bias and the bounds of the level must be numbers");
  return llvm::Error::success();
}

static llvm::Expected<uint64_t> create(DeviceState &device,
                                       ImageObject object) {
  std::lock_guard lock(device.mutex);
  if (llvm::Error error = checkShape(object.image))
    return error;
  for (unsigned level = 0; level < object.image.levels.size(); ++level)
    if (llvm::Error error = checkLevel(device, object.image, level))
      return error;
  if (llvm::Error error = checkSampler(object))
    return error;
  device.imageObjects.push_back(
      std::make_shared<ImageObject>(std::move(object)));
  return firstHandle + device.imageObjects.size() - 1;
}

llvm::Expected<uint64_t> Device::createTexture(const Image &image,
                                               const Sampler &sampler) {
  return create(*state,
                {Kind::Texture, image, dropIdleSettings(image, sampler)});
}

llvm::Expected<uint64_t> Device::createSurface(const Image &image) {
  if (image.levels.size() > 1)
    return refuse("a surface has one level");
  return create(*state, {Kind::Surface, image, {}});
}

const ImageObject *findImageObject(const DeviceState &device, uint64_t handle,
                                   Kind kind) {
  if (handle - firstHandle >= device.imageObjects.size())
    return nullptr;
  const ImageObject *object = device.imageObjects[handle - firstHandle].get();
  return object && object->kind == kind ? object : nullptr;
}

std::string explainBadHandle(const DeviceState &device, uint64_t handle,
                             Kind kind) {
  bool wantsTexture = kind == Kind::Texture;
  std::string text =
      formatHex(handle) + (wantsTexture ? " is no texture" : " is no surface");
  if (handle - firstHandle >= device.imageObjects.size())
    return text;
  if (!device.imageObjects[handle - firstHandle])
    return text + ": that object has been destroyed";
  return text + (wantsTexture ? ", but a surface" : ", but a texture");
}

static llvm::Error destroy(DeviceState &device, uint64_t handle, Kind kind) {
  std::lock_guard lock(device.mutex);
  if (!findImageObject(device, handle, kind))
    return refuse(explainBadHandle(device, handle, kind));
  device.imageObjects[handle - firstHandle].reset();
  return llvm::Error::success();
}

llvm::Error Device::destroyTexture(uint64_t handle) {
  return destroy(*state, handle, Kind::Texture);
}

llvm::Error Device::destroySurface(uint64_t handle) {
  return destroy(*state, handle, Kind::Surface);
}

} // namespace mlir::ptx::interpreter
