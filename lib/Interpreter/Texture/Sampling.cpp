//===- Sampling.cpp - Which texels a lookup reads -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Texture/Sampling.h"

#include "Memory/Access.h"

#include <cmath>

namespace mlir::ptx::interpreter {

using Filter = Sampler::Filter;
using Mode = Sampler::AddressMode;

/// The hardware keeps 8 bits of the fraction of a coordinate or a level.
static double roundToFixedPoint(double value) {
  return std::floor(value * 256 + 0.5) / 256;
}

/// Moves an index into an axis of `size` texels; -1 stands for the border.
static int64_t applyAddressMode(Mode mode, int64_t index, int64_t size) {
  if (index >= 0 && index < size)
    return index;
  switch (mode) {
  case Mode::Wrap:
    return llvm::mod(index, size);
  case Mode::Clamp:
    return index < 0 ? 0 : size - 1;
  case Mode::Mirror:
    index = llvm::mod(index, 2 * size);
    return std::min(index, 2 * size - 1 - index);
  case Mode::Border:
    return -1;
  }
  llvm_unreachable("there is no other address mode");
}

//===----------------------------------------------------------------------===//
// Cubes
//===----------------------------------------------------------------------===//

namespace {
/// A place on a face of a cube, with coordinates from -1 to 1.
struct FacePoint {
  unsigned face;
  float s, t;
};

/// The axis of a direction that gives each coordinate of a face, and its sign.
struct FaceAxes {
  unsigned s, t;
  float signOfS, signOfT;
};
} // namespace

static constexpr FaceAxes faceAxes[6] = {{2, 1, -1, -1}, {2, 1, 1, -1},
                                         {0, 2, 1, 1},   {0, 2, 1, -1},
                                         {0, 1, 1, -1},  {0, 1, -1, -1}};

static FacePoint projectOntoCube(const Vector3 &direction) {
  unsigned major = 2;
  for (unsigned axis : {1, 0})
    if (std::abs(direction[axis]) > std::abs(direction[major]))
      major = axis;
  unsigned face = 2 * major + (direction[major] < 0);
  auto [s, t, signOfS, signOfT] = faceAxes[face];
  float length = std::abs(direction[major]);
  return {face, signOfS * direction[s] / length,
          signOfT * direction[t] / length};
}

static Vector3 getDirection(const FacePoint &point) {
  auto [s, t, signOfS, signOfT] = faceAxes[point.face];
  Vector3 direction{};
  direction[point.face / 2] = point.face % 2 ? -1 : 1;
  direction[s] = signOfS * point.s;
  direction[t] = signOfT * point.t;
  return direction;
}

//===----------------------------------------------------------------------===//
// Footprints
//===----------------------------------------------------------------------===//

namespace {
/// A lookup at one level of detail.
class LevelLookup {
public:
  LevelLookup(const ImageObject &texture, const Lookup &lookup, unsigned level);

  void addNearest(double weight, Footprint &footprint) const;
  /// Adds each corner of the box around the point, with x running fastest.
  /// Unless `needsAll`, those without weight may be left out.
  void addCorners(double weight, bool needsAll, Footprint &footprint) const;

private:
  bool isOutside(const TexelIndex &index, unsigned axis) const {
    return index[axis] < 0 || index[axis] >= size[axis];
  }
  DeviceAddress locate(TexelIndex index) const;
  /// Moves a texel that lies just past an edge of its face to the next face.
  unsigned crossEdge(TexelIndex &index) const;

  const ImageObject &texture;
  const Lookup &lookup;
  const Image::Level &memory;
  Dim3 size;
  unsigned face = 0;
  /// In texels.
  std::array<double, 3> point{};
};
} // namespace

LevelLookup::LevelLookup(const ImageObject &texture, const Lookup &lookup,
                         unsigned level)
    : texture(texture), lookup(lookup), memory(texture.image.levels[level]),
      size(texture.image.getSize(level)) {
  Vector3 given = lookup.point;
  bool isNormalized = texture.sampler.hasNormalizedCoordinates;
  if (texture.image.shape == Image::Shape::Cube) {
    FacePoint onFace = projectOntoCube(given);
    face = onFace.face;
    given = {(onFace.s + 1) / 2, (onFace.t + 1) / 2, 0};
    isNormalized = true;
  }
  // This keeps every index within 64 bits.
  constexpr float limit = 0x1p50F;
  for (unsigned axis = 0; axis < lookup.axes; ++axis) {
    float texels = isNormalized ? given[axis] * float(size[axis]) : given[axis];
    point[axis] = std::isnan(texels) ? 0 : std::clamp(texels, -limit, limit);
    if (lookup.texel)
      point[axis] = double((*lookup.texel)[axis]);
    point[axis] += double(lookup.offset[axis]);
  }
}

unsigned LevelLookup::crossEdge(TexelIndex &index) const {
  // Counted in half texels from the cube's center, every coordinate is exact.
  auto length = float(size[0]);
  auto getCenter = [&](int64_t i) { return float(2 * i + 1) - length; };
  Vector3 direction =
      getDirection({face, getCenter(index[0]), getCenter(index[1])});
  direction[face / 2] *= length;
  unsigned next = projectOntoCube(direction).face;
  auto getIndex = [&](float center) {
    return std::min(int64_t((center + length) / 2), int64_t(size[0]) - 1);
  };
  auto [s, t, signOfS, signOfT] = faceAxes[next];
  index = {getIndex(signOfS * direction[s]), getIndex(signOfT * direction[t])};
  return next;
}

DeviceAddress LevelLookup::locate(TexelIndex index) const {
  const Image &image = texture.image;
  unsigned indexFace = face;
  if (texture.sampler.isSeamless && isOutside(index, 0) != isOutside(index, 1))
    indexFace = crossEdge(index);
  for (unsigned axis = 0; axis < lookup.axes; ++axis) {
    index[axis] = applyAddressMode(texture.sampler.addressModes[axis],
                                   index[axis], size[axis]);
    if (index[axis] < 0)
      return Tap::border;
  }
  uint64_t layer = image.layers ? std::min(lookup.layer, image.layers - 1) : 0;
  uint64_t slice = image.shape == Image::Shape::Cube ? 6 * layer + indexFace
                                                     : layer + index[2];
  return memory.address + slice * memory.slicePitch +
         index[1] * memory.rowPitch + index[0] * image.format.getBytes();
}

void LevelLookup::addNearest(double weight, Footprint &footprint) const {
  TexelIndex index{};
  for (unsigned axis = 0; axis < lookup.axes; ++axis) {
    index[axis] = int64_t(std::floor(point[axis]));
    // The far edge of a face belongs to that face.
    if (texture.image.shape == Image::Shape::Cube)
      index[axis] = std::min<int64_t>(index[axis], size[axis] - 1);
  }
  footprint.push_back({locate(index), weight});
}

void LevelLookup::addCorners(double weight, bool needsAll,
                             Footprint &footprint) const {
  TexelIndex first{};
  std::array<double, 3> fractions{};
  // A bit for each axis along which the far corners count.
  unsigned spanned = 0;
  for (unsigned axis = 0; axis < lookup.axes; ++axis) {
    // Rounding comes first, so that it can change which texels `tld4` takes.
    double place = roundToFixedPoint(point[axis] - 0.5);
    first[axis] = int64_t(std::floor(place));
    fractions[axis] = place - double(first[axis]);
    if (fractions[axis] != 0 || needsAll || texture.sampler.isSeamless)
      spanned |= 1U << axis;
  }
  // Only three texels meet at a corner of a cube, and they share the weight of
  // the fourth.
  double spareWeight = 0;
  size_t start = footprint.size();
  std::optional<size_t> missing;
  for (unsigned corner = 0; corner <= spanned; ++corner) {
    if (corner & ~spanned)
      continue;
    TexelIndex index = first;
    double share = weight;
    for (unsigned axis = 0; axis < lookup.axes; ++axis) {
      bool isFar = corner >> axis & 1;
      index[axis] += isFar;
      share *= isFar ? fractions[axis] : 1 - fractions[axis];
    }
    if (texture.sampler.isSeamless && isOutside(index, 0) &&
        isOutside(index, 1)) {
      missing = footprint.size();
      spareWeight = share;
    }
    footprint.push_back({locate(index), share});
  }
  for (size_t i = start; missing && i < footprint.size(); ++i)
    footprint[i].weight =
        i == *missing ? 0 : footprint[i].weight + spareWeight / 3;
}

static double clampLevel(const ImageObject &texture, float given) {
  const Sampler &sampler = texture.sampler;
  float level = std::fmax(given + sampler.levelBias, sampler.minLevel);
  return std::clamp<double>(std::fmin(level, sampler.maxLevel), 0,
                            double(texture.image.levels.size() - 1));
}

void findFootprint(const ImageObject &texture, const Lookup &lookup,
                   Footprint &footprint) {
  auto addLevel = [&](unsigned level, double weight) {
    if (weight == 0)
      return;
    LevelLookup atLevel(texture, lookup, level);
    if (texture.sampler.filter == Filter::Linear && !lookup.texel)
      atLevel.addCorners(weight, /*needsAll=*/false, footprint);
    else
      atLevel.addNearest(weight, footprint);
  };
  double level = lookup.level ? clampLevel(texture, *lookup.level) : 0;
  auto finer = unsigned(level);
  double coarserShare = texture.sampler.levelFilter == Filter::Linear
                            ? roundToFixedPoint(level - finer)
                            : std::round(level - finer);
  addLevel(finer, 1 - coarserShare);
  addLevel(finer + 1, coarserShare);
  if (texture.sampler.isSeamless)
    llvm::erase_if(footprint, [](const Tap &tap) { return tap.weight == 0; });
}

void findGatherFootprint(const ImageObject &texture, const Lookup &lookup,
                         Footprint &footprint) {
  assert(lookup.axes == 2 && footprint.empty());
  LevelLookup(texture, lookup, 0).addCorners(1, /*needsAll=*/true, footprint);
  footprint = {footprint[2], footprint[3], footprint[1], footprint[0]};
}

float getLevelOfGradients(const ImageObject &texture, const Vector3 &alongX,
                          const Vector3 &alongY) {
  auto countTexels = [&](const Vector3 &gradient) {
    double squares = 0;
    for (auto [slope, size] : llvm::zip(gradient, texture.image.size)) {
      double texels =
          double(slope) * (texture.sampler.hasNormalizedCoordinates ? size : 1);
      squares += texels * texels;
    }
    return std::sqrt(squares);
  };
  return float(std::log2(std::fmax(countTexels(alongX), countTexels(alongY))));
}

//===----------------------------------------------------------------------===//
// Texels
//===----------------------------------------------------------------------===//

static double convertFromSRGB(double value) {
  return value <= 0.04045 ? value / 12.92
                          : std::pow((value + 0.055) / 1.055, 2.4);
}

static semantics::IntegerFormat getIntegerFormat(const TexelFormat &format) {
  return {format.bits, format.kind == TexelFormat::Kind::Signed};
}

Color decodeTexel(const ImageObject &texture, const uint8_t *bytes) {
  const TexelFormat &format = texture.image.format;
  semantics::IntegerFormat integer = getIntegerFormat(format);
  size_t size = format.bits / 8;
  Color color{};
  for (unsigned channel = 0; channel < format.channels; ++channel) {
    Word bits = integer.extend(readBytes(bytes + channel * size, size));
    if (format.kind == TexelFormat::Kind::Float && format.bits == 16) {
      bits = llvm::bit_cast<uint32_t>(float(halfFormat.decode(bits)));
    } else if (texture.sampler.normalizesIntegers) {
      double value =
          std::max(double(int64_t(bits)) / double(integer.getMax()), -1.0);
      bool isAlpha = channel == 3;
      if (texture.sampler.isSRGB && !isAlpha)
        value = convertFromSRGB(value);
      bits = llvm::bit_cast<uint32_t>(float(value));
    }
    color[channel] = bits;
  }
  return color;
}

void encodeTexel(const TexelFormat &format, const Color &color,
                 uint8_t *bytes) {
  semantics::IntegerFormat integer = getIntegerFormat(format);
  size_t size = format.bits / 8;
  for (unsigned channel = 0; channel < format.channels; ++channel) {
    Word bits = color[channel];
    if (format.kind != TexelFormat::Kind::Float)
      bits = integer.clamp(integer.isSigned ? int32_t(bits) : int64_t(bits));
    else if (format.bits == 16)
      bits = halfFormat.encode(llvm::bit_cast<float>(color[channel]));
    writeBytes(bytes + channel * size, size, bits);
  }
}

} // namespace mlir::ptx::interpreter
