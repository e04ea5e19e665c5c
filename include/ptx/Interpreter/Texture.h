//===- Texture.h - Descriptions of textures and surfaces ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These are the arguments of Device::createTexture and Device::createSurface.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_INTERPRETER_TEXTURE_H
#define PTX_INTERPRETER_TEXTURE_H

#include "ptx/Interpreter/Launch.h"

namespace mlir::ptx::interpreter {

struct TexelFormat {
  enum class Kind : uint8_t { Unsigned, Signed, Float };

  unsigned getBytes() const { return channels * bits / 8; }

  Kind kind = Kind::Float;
  /// Of one channel: 8, 16 or 32. There are no floats of 8 bits.
  unsigned bits = 32;
  /// 1, 2 or 4.
  unsigned channels = 1;
};

/// Texels in a device's memory.
struct Image {
  enum class Shape : uint8_t {
    /// One row that is never filtered, and is zero outside, as for
    /// `tex1Dfetch`.
    Buffer,
    Line,
    Plane,
    Volume,
    /// Six square planes, facing +x, -x, +y, -y, +z and -z.
    Cube
  };

  /// The texels at one level of detail. A slice is a plane of a volume, a face
  /// of a cube, or a layer.
  struct Level {
    DeviceAddress address = 0;
    /// The bytes from one row, or slice, to the next.
    uint64_t rowPitch = 0, slicePitch = 0;
  };

  /// Each level is half as large as the one before it, rounded down.
  Dim3 getSize(unsigned level) const;
  uint64_t countSlices(unsigned level) const;

  Shape shape = Shape::Plane;
  TexelFormat format;
  /// In texels; 1 along an axis that the shape lacks.
  Dim3 size = {1, 1, 1};
  /// How many lines, planes or cubes there are; 0 if it is not layered.
  uint32_t layers = 0;
  /// The finest first.
  SmallVector<Level, 1> levels;
  /// It stands for a CUDA array, whose layout a program cannot see. Only the
  /// query `.memory_layout` depends on this.
  bool isOpaque = false;
};

/// How a texture turns coordinates into values.
struct Sampler {
  enum class AddressMode : uint8_t { Wrap, Clamp, Mirror, Border };
  enum class Filter : uint8_t { Nearest, Linear };
  /// When a lookup's depth, on the left, passes against a texel's first
  /// channel.
  enum class DepthTest : uint8_t {
    None,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual
  };

  /// Wrap and Mirror act as Clamp unless coordinates are normalized.
  std::array<AddressMode, 3> addressModes = {
      AddressMode::Clamp, AddressMode::Clamp, AddressMode::Clamp};
  /// The bits of four floats, or of four integers if the texture gives those.
  std::array<uint32_t, 4> borderColor = {};
  /// Coordinates from 0 to 1 span the image.
  bool hasNormalizedCoordinates = false;
  /// Integers of 8 and 16 bits become floats from 0, or from -1, to 1.
  bool normalizesIntegers = false;
  /// Colors are converted from sRGB. That needs normalized unsigned bytes.
  bool isSRGB = false;
  /// Filtering crosses the edges of a cube's faces.
  bool isSeamless = false;
  /// Linear needs a texture that gives floats.
  Filter filter = Filter::Nearest, levelFilter = Filter::Nearest;
  /// The bias is added to a level of detail, which is then clamped.
  float levelBias = 0, minLevel = 0, maxLevel = 32;
  /// Above 1, a lookup with gradients is refused.
  unsigned maxAnisotropy = 1;
  DepthTest depthTest = DepthTest::None;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_INTERPRETER_TEXTURE_H
