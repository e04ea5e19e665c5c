//===- Textures.cpp - Texture and surface objects -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Device.h"

#include "ptx/Interpreter/Texture.h"

using namespace mlir;
using namespace mlir::ptx;
using namespace mlir::ptx::python;
using namespace mlir::ptx::interpreter;

namespace {
/// A texture or surface, which ends with this object.
struct ImageObject {
  ImageObject(DeviceRef device, uint64_t handle, bool isSurface)
      : device(std::move(device)), handle(handle), isSurface(isSurface) {}
  ImageObject(const ImageObject &) = delete;
  ~ImageObject() {
    device->defer([handle = handle, isSurface = isSurface](Device &home) {
      llvm::cantFail(isSurface ? home.destroySurface(handle)
                               : home.destroyTexture(handle));
    });
  }

  DeviceRef device;
  uint64_t handle;
  bool isSurface;
};
} // namespace

/// With several channels, they are the array's last axis. With layers, those
/// are its first.
static Image describeImage(DeviceAddress address, const ArrayFacts &facts,
                           unsigned channels, bool isLayered) {
  execution::ArrayType array = toArrayType(facts);
  ArrayRef<int64_t> shape = array.shape;
  size_t rank = shape.size() - (channels > 1) - isLayered;
  if (!array.isDense() || !StringRef("uif").contains(array.element.kind) ||
      rank < 1 || rank > 3 || (channels > 1 && shape.back() != channels) ||
      llvm::any_of(shape, [](int64_t n) { return n == 0 || n > UINT32_MAX; }))
    raise("DeviceError", "an image is a C-contiguous array of numbers, with 1 "
                         "to 3 axes between those of its layers and channels");
  using Kind = TexelFormat::Kind;
  using Shape = Image::Shape;
  Image image;
  image.shape = std::array{Shape::Line, Shape::Plane, Shape::Volume}[rank - 1];
  image.format = {array.element.kind == 'f'   ? Kind::Float
                  : array.element.kind == 'i' ? Kind::Signed
                                              : Kind::Unsigned,
                  8 * array.element.bytes, channels};
  image.layers = isLayered ? shape.front() : 0;
  llvm::copy(llvm::reverse(shape.slice(isLayered, rank)), image.size.begin());
  uint64_t rowPitch = uint64_t(image.size[0]) * image.format.getBytes();
  image.levels = {{address, rowPitch, rowPitch * image.size[1]}};
  return image;
}

static Sampler describeSampler(std::array<unsigned, 3> addressModes,
                               bool isLinear, bool hasNormalizedCoordinates,
                               bool normalizesIntegers,
                               std::array<uint32_t, 4> borderColor) {
  Sampler sampler;
  for (auto [mode, number] : llvm::zip(sampler.addressModes, addressModes))
    mode = static_cast<Sampler::AddressMode>(number);
  sampler.filter =
      isLinear ? Sampler::Filter::Linear : Sampler::Filter::Nearest;
  sampler.hasNormalizedCoordinates = hasNormalizedCoordinates;
  sampler.normalizesIntegers = normalizesIntegers;
  sampler.borderColor = borderColor;
  return sampler;
}

/// Without a sampler, it is a surface.
static ImageObject *createObject(const DeviceRef &device, const Image &image,
                                 const std::optional<Sampler> &sampler) {
  SharedDevice::Turn turn(*device);
  uint64_t handle = checkFault(sampler ? turn->createTexture(image, *sampler)
                                       : turn->createSurface(image));
  return new ImageObject(device, handle, /*isSurface=*/!sampler);
}

void python::bindTextures(nb::module_ &native) {
  nb::class_<Image>(native, "Image").def_static("of", describeImage);
  nb::class_<Sampler>(native, "Sampler").def_static("of", describeSampler);
  nb::class_<ImageObject>(native, "ImageObject")
      .def_static("create", createObject, nb::arg(), nb::arg(),
                  nb::arg().none())
      .def_ro("handle", &ImageObject::handle);
}
