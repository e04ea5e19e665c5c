//===- ImageOperands.cpp - Handles, geometries and queries ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/ImageOperands.h"

namespace mlir::ptx::interpreter {

using Kind = ImageObject::Kind;
using Shape = Image::Shape;

Geometry::Geometry(ModifierReader &modifiers)
    : modifier(modifiers.takeSlot("geom")) {
  StringRef name = ISA::getName(modifier);
  isLayered = name.consume_front("a");
  isCube = name == "cube";
  axes = isCube ? 2 : name.front() - '0';
  if (name == "2dms")
    modifiers.refuse(modifier);
}

static const ImageObject *findOrFail(Warp &warp, const Operand &operand,
                                     unsigned lane, Kind kind) {
  const DeviceState &device = warp.grid.device;
  Word handle = warp.get(operand, lane);
  const ImageObject *object = findImageObject(device, handle, kind);
  if (!object)
    warp.fail(lane, explainBadHandle(device, handle, kind),
              Fault::Kind::IllegalAddress);
  return object;
}

static std::string describeShape(const Image &image) {
  static constexpr StringLiteral names[] = {"1-D", "1-D", "2-D", "3-D", "cube"};
  return ((image.layers ? "layered " : "") + names[unsigned(image.shape)])
      .str();
}

const ImageObject *Geometry::findObject(Warp &warp, const Operand &handle,
                                        unsigned lane, Kind kind) const {
  const ImageObject *object = findOrFail(warp, handle, lane, kind);
  if (!object)
    return nullptr;
  const Image &image = object->image;
  // To a surface, the faces of a cube are layers.
  bool hasFaces = image.shape == Shape::Cube;
  bool isSurface = kind == Kind::Surface;
  bool fits = isCube == (hasFaces && !isSurface) &&
              isLayered == (image.layers || (hasFaces && isSurface));
  // An axis of one texel needs no coordinate.
  for (unsigned axis = axes; axis < 3; ++axis)
    fits &= image.size[axis] == 1;
  if (fits)
    return object;
  warp.fail(lane, "'." + ISA::getName(modifier) + "' cannot address a " +
                      describeShape(image) +
                      (isSurface ? " surface" : " texture"));
  return nullptr;
}

//===----------------------------------------------------------------------===//
// Queries
//===----------------------------------------------------------------------===//

using Query = Word (*)(const ImageObject &object, unsigned level);

template <unsigned Axis>
static Word querySize(const ImageObject &object, unsigned level) {
  return object.image.getSize(level)[Axis];
}

/// PTX's order is wrap, mirror, clamp_ogl, clamp_to_edge and clamp_to_border.
template <unsigned Axis>
static Word queryAddressMode(const ImageObject &object, unsigned) {
  switch (object.sampler.addressModes[Axis]) {
  case Sampler::AddressMode::Wrap:
    return 0;
  case Sampler::AddressMode::Mirror:
    return 1;
  case Sampler::AddressMode::Clamp:
    return 3;
  case Sampler::AddressMode::Border:
    return 4;
  }
  llvm_unreachable("there is no other address mode");
}

/// The queries of channels are left out: only OpenCL gives their values.
static Query takeQuery(ModifierReader &modifiers) {
  using Object = const ImageObject &;
  return modifiers.takeOneOf<Query>(
      {{"width", querySize<0>},
       {"height", querySize<1>},
       {"depth", querySize<2>},
       {"addr_mode_0", queryAddressMode<0>},
       {"addr_mode_1", queryAddressMode<1>},
       {"addr_mode_2", queryAddressMode<2>},
       {"array_size", [](Object o, unsigned) { return Word(o.image.layers); }},
       {"memory_layout",
        [](Object o, unsigned) { return Word(!o.image.isOpaque); }},
       {"normalized_coords",
        [](Object o, unsigned) {
          return Word(o.sampler.hasNormalizedCoordinates);
        }},
       {"filter_mode",
        [](Object o, unsigned) {
          return Word(o.sampler.filter == Sampler::Filter::Linear);
        }},
       {"num_mipmap_levels",
        [](Object o, unsigned) {
          return Word(o.image.levels.size() > 1 ? o.image.levels.size() : 0);
        }},
       {"num_samples", [](Object, unsigned) { return Word(0); }}},
      nullptr);
}

static Behavior makeQuery(ModifierReader &modifiers, Kind kind) {
  modifiers.takeType("t");
  bool hasLevel = modifiers.take("level");
  Query query = takeQuery(modifiers);
  return makeForEachLane(
      [=](Warp &warp, const Instruction &instruction, unsigned lane) {
        ArrayRef<Operand> operands = instruction.operands;
        const ImageObject *object = findOrFail(warp, operands[1], lane, kind);
        if (!object)
          return;
        uint32_t level = hasLevel ? warp.get(operands[2], lane) : 0;
        if (level >= object->image.levels.size())
          return warp.fail(lane,
                           "the texture has no level " + Twine(int32_t(level)));
        warp.set(operands[0], lane, query(*object, level));
      });
}

/// A device has no samplers apart from its textures.
static Behavior makeTypeTest(ModifierReader &modifiers) {
  bool isSampler = modifiers.take("samplerref");
  Kind kind = modifiers.takeOneOf<Kind>(
      {{"texref", Kind::Texture}, {"surfref", Kind::Surface}}, Kind::Texture);
  return makeForEachLane(
      [=](Warp &warp, const Instruction &instruction, unsigned lane) {
        Word handle = warp.get(instruction.operands[1], lane);
        warp.set(instruction.operands[0], lane,
                 !isSampler && findImageObject(warp.grid.device, handle, kind));
      });
}

Behavior decodeImageQuery(Opcode opcode, ModifierReader &modifiers) {
  switch (opcode) {
  case Opcode::Txq:
    return makeQuery(modifiers, Kind::Texture);
  case Opcode::Suq:
    return makeQuery(modifiers, Kind::Surface);
  case Opcode::Istypep:
    return makeTypeTest(modifiers);
  default:
    return {};
  }
}

} // namespace mlir::ptx::interpreter
