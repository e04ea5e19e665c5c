//===- ImageObject.h - A texture or surface of a device -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_TEXTURE_IMAGEOBJECT_H
#define PTX_LIB_INTERPRETER_TEXTURE_IMAGEOBJECT_H

#include "ptx/Interpreter/Texture.h"

namespace mlir::ptx::interpreter {

struct DeviceState;

struct ImageObject {
  enum class Kind : uint8_t { Texture, Surface };

  /// Whether a texture gives floats, and not integers.
  bool givesFloats() const {
    return image.format.kind == TexelFormat::Kind::Float ||
           sampler.normalizesIntegers;
  }

  Kind kind;
  Image image;
  /// Without the settings that have no effect on this image.
  Sampler sampler;
};

/// Null unless the handle names a live object of this kind.
const ImageObject *findImageObject(const DeviceState &device, uint64_t handle,
                                   ImageObject::Kind kind);
/// Says why `findImageObject` found nothing.
std::string explainBadHandle(const DeviceState &device, uint64_t handle,
                             ImageObject::Kind kind);

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_TEXTURE_IMAGEOBJECT_H
