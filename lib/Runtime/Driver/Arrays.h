//===- Arrays.h - Arrays and mipmapped arrays -----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_RUNTIME_DRIVER_ARRAYS_H
#define PTX_LIB_RUNTIME_DRIVER_ARRAYS_H

#include "Driver/Memory.h"
#include "ptx/Interpreter/Texture.h"

namespace mlir::ptx::runtime {

/// An allocation without padding between its rows and slices.
struct Array : Object {
  using Handle = CUarray;
  Array(const CUDA_ARRAY3D_DESCRIPTOR &description, interpreter::Image image)
      : description(description), image(std::move(image)) {}
  ~Array() override;

  CUDA_ARRAY3D_DESCRIPTOR description;
  /// Always has exactly one level.
  interpreter::Image image;
  bool isLevelOfMipmap = false;
};

struct MipmappedArray : Object {
  using Handle = CUmipmappedArray;
  ~MipmappedArray() override;

  std::vector<Array *> levels;
};

/// Refuses packed, planar and block-compressed formats.
CUresult getTexelFormat(CUarray_format format, unsigned channels,
                        interpreter::TexelFormat &texel);

/// The value of an attribute of the device.
size_t getDeviceLimit(CUdevice_attribute attribute);

/// Finds a box in an array. Along x, `corner` and `size` count bytes. The
/// caller holds the driver's lock.
CUresult findArrayRows(CUarray array, std::array<size_t, 3> corner,
                       std::array<size_t, 3> size, Rows &rows);

} // namespace mlir::ptx::runtime

#endif // PTX_LIB_RUNTIME_DRIVER_ARRAYS_H
