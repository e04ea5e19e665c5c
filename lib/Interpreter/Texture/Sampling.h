//===- Sampling.h - Which texels a lookup reads ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The rules are those of "Texture Fetching" in the CUDA programming guide.
// Nothing here reads a device's memory or registers.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_TEXTURE_SAMPLING_H
#define PTX_LIB_INTERPRETER_TEXTURE_SAMPLING_H

#include "Texture/ImageObject.h"
#include "ptx/Semantics/Numbers.h"

namespace mlir::ptx::interpreter {

using Vector3 = std::array<float, 3>;
using TexelIndex = std::array<int64_t, 3>;

struct Lookup {
  /// How many coordinates there are; 2 for a cube, as on each of its faces.
  unsigned axes = 1;
  /// The coordinates, or for a cube a direction.
  Vector3 point = {};
  /// Integer coordinates name one texel, and replace `point`.
  std::optional<TexelIndex> texel;
  TexelIndex offset = {};
  uint32_t layer = 0;
  /// Before the sampler's bias and bounds. Without one, the level is 0.
  std::optional<float> level;
};

/// A texel and its share of the result.
struct Tap {
  /// The address of a tap that takes the border color.
  static constexpr DeviceAddress border = 0;

  DeviceAddress address;
  double weight;
};

/// At most the corners of a box at each of two levels.
using Footprint = SmallVector<Tap, 16>;

/// The taps of `tex`, each with a weight above 0.
void findFootprint(const ImageObject &texture, const Lookup &lookup,
                   Footprint &footprint);
/// The four taps of `tld4`, in the order of its results.
void findGatherFootprint(const ImageObject &texture, const Lookup &lookup,
                         Footprint &footprint);
/// The level at which the longer gradient spans one texel.
float getLevelOfGradients(const ImageObject &texture, const Vector3 &alongX,
                          const Vector3 &alongY);

constexpr semantics::FloatFormat halfFormat{5, 10};

/// The bits of four floats or integers.
using Color = std::array<uint32_t, 4>;

/// A texel as a texture gives it. The channels that it lacks are 0.
Color decodeTexel(const ImageObject &texture, const uint8_t *bytes);
/// Writes a color as `sust.p` does.
void encodeTexel(const TexelFormat &format, const Color &color, uint8_t *bytes);

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_TEXTURE_SAMPLING_H
