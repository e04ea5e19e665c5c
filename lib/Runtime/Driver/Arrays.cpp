//===- Arrays.cpp - Arrays and mipmapped arrays ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Arrays.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;
using Shape = Image::Shape;

Array::~Array() {
  llvm::cantFail(Driver::get().device.free(image.levels.front().address));
}

MipmappedArray::~MipmappedArray() {
  for (Array *level : levels)
    Driver::get().destroy(*level);
}

CUresult ptx::runtime::getTexelFormat(CUarray_format format, unsigned channels,
                                      TexelFormat &texel) {
  using Kind = TexelFormat::Kind;
  static constexpr std::pair<CUarray_format, TexelFormat> formats[] = {
      {CU_AD_FORMAT_UNSIGNED_INT8, {Kind::Unsigned, 8}},
      {CU_AD_FORMAT_UNSIGNED_INT16, {Kind::Unsigned, 16}},
      {CU_AD_FORMAT_UNSIGNED_INT32, {Kind::Unsigned, 32}},
      {CU_AD_FORMAT_SIGNED_INT8, {Kind::Signed, 8}},
      {CU_AD_FORMAT_SIGNED_INT16, {Kind::Signed, 16}},
      {CU_AD_FORMAT_SIGNED_INT32, {Kind::Signed, 32}},
      {CU_AD_FORMAT_HALF, {Kind::Float, 16}},
      {CU_AD_FORMAT_FLOAT, {Kind::Float, 32}}};
  PTX_REQUIRE(format != 0 && (channels == 1 || channels == 2 || channels == 4));
  for (auto [name, channel] : formats)
    if (name == format)
      return give(&texel, TexelFormat{channel.kind, channel.bits, channels});
  return refuseUnsupported(
      llvm::formatv("the array format {0:x}", unsigned(format)));
}

size_t ptx::runtime::getDeviceLimit(CUdevice_attribute attribute) {
  int value = 0;
  cuDeviceGetAttribute(&value, attribute, 0);
  return value;
}

/// Whether the device takes an array of this size. Only in one dimension is the
/// limit for surfaces lower than that for textures.
static bool fitsDevice(const CUDA_ARRAY3D_DESCRIPTOR &array, Shape shape) {
#define LIMIT(name) getDeviceLimit(CU_DEVICE_ATTRIBUTE_MAXIMUM_##name)
  auto fits = [&](size_t width, size_t height, size_t depth) {
    return array.Width <= width && array.Height <= height &&
           array.Depth <= depth;
  };
  bool isLayered = array.Flags & CUDA_ARRAY3D_LAYERED;
  if (shape == Shape::Cube)
    return fits(LIMIT(TEXTURECUBEMAP_WIDTH), LIMIT(TEXTURECUBEMAP_WIDTH),
                isLayered ? LIMIT(TEXTURECUBEMAP_LAYERED_LAYERS) : 6);
  if (shape == Shape::Volume)
    return fits(LIMIT(TEXTURE3D_WIDTH), LIMIT(TEXTURE3D_HEIGHT),
                LIMIT(TEXTURE3D_DEPTH)) ||
           fits(LIMIT(TEXTURE3D_WIDTH_ALTERNATE),
                LIMIT(TEXTURE3D_HEIGHT_ALTERNATE),
                LIMIT(TEXTURE3D_DEPTH_ALTERNATE));
  if (isLayered)
    return fits(LIMIT(TEXTURE2D_LAYERED_WIDTH), LIMIT(TEXTURE2D_LAYERED_HEIGHT),
                LIMIT(TEXTURE2D_LAYERED_LAYERS));
  if (array.Flags & CUDA_ARRAY3D_TEXTURE_GATHER)
    return fits(LIMIT(TEXTURE2D_GATHER_WIDTH), LIMIT(TEXTURE2D_GATHER_HEIGHT),
                0);
  if (shape == Shape::Line && array.Flags & CUDA_ARRAY3D_SURFACE_LDST)
    return fits(LIMIT(SURFACE1D_WIDTH), 0, 0);
  return fits(LIMIT(TEXTURE2D_WIDTH), LIMIT(TEXTURE2D_HEIGHT), 0);
#undef LIMIT
}

/// Fills in all of the image but its memory.
static CUresult describe(const CUDA_ARRAY3D_DESCRIPTOR &array, Image &image) {
  auto [width, height, depth, format, channels, flags] = array;
  if (flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING |
               CUDA_ARRAY3D_DEPTH_TEXTURE | CUDA_ARRAY3D_COLOR_ATTACHMENT))
    return refuseUnsupported("a sparse, deferred, depth or color array");
  PTX_REQUIRE(!(flags & ~(CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_SURFACE_LDST |
                          CUDA_ARRAY3D_CUBEMAP | CUDA_ARRAY3D_TEXTURE_GATHER)));
  PTX_TRY(getTexelFormat(format, channels, image.format));

  bool isLayered = flags & CUDA_ARRAY3D_LAYERED;
  image.isOpaque = true;
  image.shape = flags & CUDA_ARRAY3D_CUBEMAP ? Shape::Cube
                : height == 0                ? Shape::Line
                : depth == 0 || isLayered    ? Shape::Plane
                                             : Shape::Volume;
  bool isCube = image.shape == Shape::Cube;
  PTX_REQUIRE(width != 0 && fitsDevice(array, image.shape));
  PTX_REQUIRE(depth != 0 || !(isLayered || isCube));
  PTX_REQUIRE(!isCube || (width == height && depth % 6 == 0));
  PTX_REQUIRE(!(flags & CUDA_ARRAY3D_TEXTURE_GATHER) ||
              (image.shape == Shape::Plane && !isLayered));
  image.size = {uint32_t(width), std::max<uint32_t>(height, 1),
                image.shape == Shape::Volume ? uint32_t(depth) : 1};
  image.layers = isLayered ? depth / (isCube ? 6 : 1) : 0;
  return CUDA_SUCCESS;
}

static CUresult createArray(Call &call,
                            const CUDA_ARRAY3D_DESCRIPTOR &description,
                            Array *&array) {
  Image image;
  PTX_TRY(describe(description, image));
  uint64_t rowPitch = uint64_t(image.size[0]) * image.format.getBytes();
  uint64_t slicePitch = rowPitch * image.size[1];
  llvm::Expected<DeviceAddress> address =
      call.driver.device.allocate(slicePitch * image.countSlices(0));
  PTX_TRY(check(address.takeError()));
  image.levels = {{*address, rowPitch, slicePitch}};
  array = &call.driver.create<Array>(call.context, description, image);
  return CUDA_SUCCESS;
}

CUresult cuArray3DCreate(CUarray *handle,
                         const CUDA_ARRAY3D_DESCRIPTOR *description) {
  Call call;
  PTX_TRY(call.needContext());
  PTX_REQUIRE(handle && description);
  Array *array = nullptr;
  PTX_TRY(createArray(call, *description, array));
  return give(handle, getHandle(*array));
}

CUresult cuArrayCreate(CUarray *handle, const CUDA_ARRAY_DESCRIPTOR *plane) {
  PTX_REQUIRE(plane);
  CUDA_ARRAY3D_DESCRIPTOR description = {plane->Width,  plane->Height,      0,
                                         plane->Format, plane->NumChannels, 0};
  return cuArray3DCreate(handle, &description);
}

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR *description,
                                CUarray handle) {
  Call call;
  Array *array = nullptr;
  PTX_TRY(call.need(handle, array));
  return give(description, array->description);
}

CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR *plane, CUarray handle) {
  CUDA_ARRAY3D_DESCRIPTOR full{};
  PTX_TRY(cuArray3DGetDescriptor(&full, handle));
  PTX_REQUIRE(full.Depth == 0);
  return give(plane, CUDA_ARRAY_DESCRIPTOR{full.Width, full.Height, full.Format,
                                           full.NumChannels});
}

CUresult cuArrayDestroy(CUarray handle) {
  Call call;
  Array *array = nullptr;
  PTX_TRY(call.need(handle, array));
  // A level lasts as long as its mipmap.
  if (!array->isLevelOfMipmap)
    call.driver.destroy(*array);
  return CUDA_SUCCESS;
}

//===----------------------------------------------------------------------===//
// Mipmaps
//===----------------------------------------------------------------------===//

CUresult cuMipmappedArrayCreate(CUmipmappedArray *handle,
                                const CUDA_ARRAY3D_DESCRIPTOR *description,
                                unsigned numLevels) {
  Call call;
  PTX_TRY(call.needContext());
  PTX_REQUIRE(handle && description);
  Image image;
  PTX_TRY(describe(*description, image));
  numLevels = std::clamp<unsigned>(
      numLevels, 1, llvm::bit_width(*llvm::max_element(image.size)));

  std::vector<Array *> levels;
  CUresult result = CUDA_SUCCESS;
  for (unsigned index = 0; index < numLevels && !result; ++index) {
    CUDA_ARRAY3D_DESCRIPTOR smaller = *description;
    Dim3 size = image.getSize(index);
    smaller.Width = size[0];
    smaller.Height = image.shape == Shape::Line ? 0 : size[1];
    smaller.Depth = image.shape == Shape::Volume ? size[2] : smaller.Depth;
    Array *level = nullptr;
    result = createArray(call, smaller, level);
    if (level) {
      level->isLevelOfMipmap = true;
      levels.push_back(level);
    }
  }
  // A context destroys its newest object first. The mipmap is created last, so
  // that its levels are still there when it destroys them.
  auto &mipmap = call.driver.create<MipmappedArray>(call.context);
  mipmap.levels = std::move(levels);
  if (result == CUDA_SUCCESS)
    return give(handle, getHandle(mipmap));
  call.driver.destroy(mipmap);
  return result;
}

CUresult cuMipmappedArrayGetLevel(CUarray *array, CUmipmappedArray handle,
                                  unsigned level) {
  Call call;
  MipmappedArray *mipmap = nullptr;
  PTX_TRY(call.need(handle, mipmap));
  PTX_REQUIRE(level < mipmap->levels.size());
  return give(array, getHandle(*mipmap->levels[level]));
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray handle) {
  Call call;
  MipmappedArray *mipmap = nullptr;
  PTX_TRY(call.need(handle, mipmap));
  call.driver.destroy(*mipmap);
  return CUDA_SUCCESS;
}

//===----------------------------------------------------------------------===//
// Copies
//===----------------------------------------------------------------------===//

CUresult ptx::runtime::findArrayRows(CUarray handle,
                                     std::array<size_t, 3> corner,
                                     std::array<size_t, 3> size, Rows &rows) {
  Array *array = nullptr;
  PTX_TRY(Driver::get().find(handle, array));
  const Image &image = array->image;
  auto [address, rowPitch, slicePitch] = image.levels.front();
  std::array<size_t, 3> whole = {rowPitch, image.size[1], image.countSlices(0)};
  for (auto [start, length, limit] : llvm::zip(corner, size, whole))
    if (llvm::SaturatingAdd(start, length) > limit)
      return refuse(CUDA_ERROR_INVALID_VALUE,
                    llvm::formatv("cannot copy ({0}) at ({1}) of an array of "
                                  "({2}) bytes, rows and slices",
                                  llvm::iterator_range(size),
                                  llvm::iterator_range(corner),
                                  llvm::iterator_range(whole)));
  rows = {address + corner[0] + corner[1] * rowPitch + corner[2] * slicePitch,
          rowPitch, slicePitch, true};
  return CUDA_SUCCESS;
}

namespace {
/// Memory, or else an array and an offset into its first row.
struct RowEnd {
  CUresult resolve(size_t size) {
    return array ? findArrayRows(array, {offset, 0, 0}, {size, 1, 1}, memory)
                 : CUDA_SUCCESS;
  }

  Rows memory;
  CUarray array = nullptr;
  size_t offset = 0;
};
} // namespace

static CUresult copyRow(RowEnd to, RowEnd from, size_t size,
                        CUstream stream = nullptr) {
  Call call;
  PTX_TRY(call.needStream(stream));
  PTX_TRY(to.resolve(size));
  PTX_TRY(from.resolve(size));
  return copyRows(to.memory, from.memory, size);
}

CUresult cuMemcpyHtoAAsync(CUarray to, size_t offset, const void *from,
                           size_t size, CUstream stream) {
  return copyRow({{}, to, offset}, {{toAddress(from)}}, size, stream);
}

CUresult cuMemcpyHtoA(CUarray to, size_t offset, const void *from,
                      size_t size) {
  return cuMemcpyHtoAAsync(to, offset, from, size, nullptr);
}

CUresult cuMemcpyAtoHAsync(void *to, CUarray from, size_t offset, size_t size,
                           CUstream stream) {
  return copyRow({{toAddress(to)}}, {{}, from, offset}, size, stream);
}

CUresult cuMemcpyAtoH(void *to, CUarray from, size_t offset, size_t size) {
  return cuMemcpyAtoHAsync(to, from, offset, size, nullptr);
}

CUresult cuMemcpyDtoA(CUarray to, size_t offset, CUdeviceptr from,
                      size_t size) {
  return copyRow({{}, to, offset}, {{from, 0, 0, true}}, size);
}

CUresult cuMemcpyAtoD(CUdeviceptr to, CUarray from, size_t offset,
                      size_t size) {
  return copyRow({{to, 0, 0, true}}, {{}, from, offset}, size);
}

CUresult cuMemcpyAtoA(CUarray to, size_t toOffset, CUarray from,
                      size_t fromOffset, size_t size) {
  return copyRow({{}, to, toOffset}, {{}, from, fromOffset}, size);
}
