//===- Textures.cpp - tex and tld4 ----------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/ImageOperands.h"
#include "Texture/Sampling.h"

namespace mlir::ptx::interpreter {

static float toFloat(Word bits) {
  return llvm::bit_cast<float>(uint32_t(bits));
}
static uint32_t toBits(float value) { return llvm::bit_cast<uint32_t>(value); }

static bool passes(Sampler::DepthTest test, float depth, float texel) {
  switch (test) {
  case Sampler::DepthTest::Less:
    return depth < texel;
  case Sampler::DepthTest::LessOrEqual:
    return depth <= texel;
  case Sampler::DepthTest::Greater:
    return depth > texel;
  case Sampler::DepthTest::GreaterOrEqual:
    return depth >= texel;
  case Sampler::DepthTest::None:
    break;
  }
  llvm_unreachable("a lookup with a depth needs a test");
}

namespace {
/// One lane's lookup, from its operands to the texels that it has read.
struct Fetch {
  const ImageObject *texture = nullptr;
  std::optional<float> depth;
  Footprint footprint;
  SmallVector<Color, 16> colors;
};
using Fetches = std::array<Fetch, ISA::warpSize>;

class TextureLookup {
public:
  TextureLookup(Opcode opcode, ModifierReader &modifiers);

  void operator()(Warp &warp, const Instruction &tex, LaneMask lanes) const;

private:
  using Index = std::optional<unsigned>;

  /// Null if the form lacks the operand, or it is left out.
  static const Operand *find(const Instruction &tex, Index index) {
    return index && tex.operands[*index].isPresent() ? &tex.operands[*index]
                                                     : nullptr;
  }
  /// What the manuals do not define about this lookup, or nothing.
  StringRef findObjection(const Instruction &tex,
                          const ImageObject &texture) const;
  Lookup readCoordinates(Warp &warp, const Instruction &tex,
                         unsigned lane) const;
  std::optional<float> readLevel(Warp &warp, const Instruction &tex,
                                 unsigned lane,
                                 const ImageObject &texture) const;
  /// Returns false after a fault.
  bool plan(Warp &warp, const Instruction &tex, unsigned lane,
            Fetch &fetch) const;
  Color combine(const Fetch &fetch) const;
  void writeResult(Warp &warp, const Instruction &tex, unsigned lane,
                   Color color) const;

  Geometry geometry;
  DataType type;
  bool hasIntegerCoordinates;
  /// The channel that `tld4` takes of each texel.
  std::optional<unsigned> gathered;
  unsigned resident, handle, coordinates;
  Index sampler, level, gradientX, gradientY, offset, scalarOffset, depth;
};
} // namespace

TextureLookup::TextureLookup(Opcode opcode, ModifierReader &modifiers)
    : geometry(modifiers), type(modifiers.takeType("t")),
      hasIntegerCoordinates(modifiers.takeType("ctype") == DataType::S32),
      resident(getOperandIndex(modifiers, "p")),
      handle(getOperandIndex(modifiers, "a")),
      coordinates(getOperandIndex(modifiers, "c")) {
  modifiers.takeCount("vec");
  modifiers.skip({"base", "level", "grad"});
  if (opcode == Opcode::Tld4)
    gathered = modifiers.takeOneOf<unsigned>(
        {{"r", 0}, {"g", 1}, {"b", 2}, {"a", 3}}, 0);
  const ISA::Variant &variant = modifiers.getVariant();
  sampler = findOperand(variant, "b");
  level = findOperand(variant, "lod");
  gradientX = findOperand(variant, "dPdx");
  gradientY = findOperand(variant, "dPdy");
  offset = findOperand(variant, "e");
  scalarOffset = findOperand(variant, "scalarOffset");
  depth = findOperand(variant, "f");
}

StringRef TextureLookup::findObjection(const Instruction &tex,
                                       const ImageObject &texture) const {
  if (find(tex, sampler))
    return "the device has no samplers apart from its textures";
  if (find(tex, scalarOffset))
    return "the manual does not define an offset that is not a vector";
  if (find(tex, depth) && texture.sampler.depthTest == Sampler::DepthTest::None)
    return "the texture has no test to compare a depth with";
  if ((type == DataType::F16 || type == DataType::F16x2) &&
      !texture.givesFloats())
    return "a texture that is read as integers cannot give halves";
  if (find(tex, gradientX) && texture.sampler.maxAnisotropy > 1)
    return "no manual defines the result of anisotropic filtering";
  if (find(tex, gradientX) && geometry.isCube &&
      texture.image.levels.size() > 1)
    return "no manual defines the level that gradients pick in a cubemap";
  return {};
}

Lookup TextureLookup::readCoordinates(Warp &warp, const Instruction &tex,
                                      unsigned lane) const {
  Lookup lookup;
  lookup.axes = geometry.axes;
  ArrayRef<Register> given = tex.operands[coordinates].registers;
  if (geometry.isLayered)
    lookup.layer = warp.registers.get(given.consume_front(), lane);
  if (hasIntegerCoordinates)
    lookup.texel.emplace();
  for (unsigned axis = 0; axis < geometry.axes + geometry.isCube; ++axis) {
    Word bits = warp.registers.get(given[axis], lane);
    if (lookup.texel)
      (*lookup.texel)[axis] = int32_t(bits);
    else
      lookup.point[axis] = toFloat(bits);
  }
  if (const Operand *offsets = find(tex, offset))
    for (unsigned axis = 0; axis < geometry.axes; ++axis)
      lookup.offset[axis] =
          int32_t(warp.registers.get(offsets->registers[axis], lane));
  return lookup;
}

std::optional<float>
TextureLookup::readLevel(Warp &warp, const Instruction &tex, unsigned lane,
                         const ImageObject &texture) const {
  if (texture.image.levels.size() == 1)
    return std::nullopt;
  if (const Operand *given = find(tex, level)) {
    Word bits = warp.get(*given, lane);
    return hasIntegerCoordinates ? float(int32_t(bits)) : toFloat(bits);
  }
  const Operand *alongX = find(tex, gradientX), *alongY = find(tex, gradientY);
  if (!alongX || !alongY)
    return std::nullopt;
  auto read = [&](const Operand &gradient) {
    Vector3 slopes{};
    for (unsigned axis = 0; axis < geometry.axes; ++axis)
      slopes[axis] =
          toFloat(warp.registers.get(gradient.registers[axis], lane));
    return slopes;
  };
  return getLevelOfGradients(texture, read(*alongX), read(*alongY));
}

bool TextureLookup::plan(Warp &warp, const Instruction &tex, unsigned lane,
                         Fetch &fetch) const {
  fetch.texture = geometry.findObject(warp, tex.operands[handle], lane,
                                      ImageObject::Kind::Texture);
  if (!fetch.texture)
    return false;
  if (StringRef why = findObjection(tex, *fetch.texture); !why.empty()) {
    warp.fail(lane, why);
    return false;
  }
  Lookup lookup = readCoordinates(warp, tex, lane);
  for (int64_t distance : lookup.offset) {
    if (!llvm::isInt<4>(distance)) {
      warp.fail(lane,
                "an offset must be from -8 to 7; found " + Twine(distance));
      return false;
    }
  }
  lookup.level = readLevel(warp, tex, lane, *fetch.texture);
  if (const Operand *given = find(tex, depth))
    fetch.depth = toFloat(warp.get(*given, lane));
  (gathered ? findGatherFootprint : findFootprint)(*fetch.texture, lookup,
                                                   fetch.footprint);
  fetch.colors.assign(fetch.footprint.size(),
                      fetch.texture->sampler.borderColor);
  return true;
}

/// Reads the texels of lanes that share a texture, one tap of each at a time.
static bool readTexels(Warp &warp, const ImageObject &texture, LaneMask lanes,
                       Fetches &fetches) {
  MemoryAccess access{Access::Read, StateSpace::Global,
                      texture.image.format.getBytes()};
  access.proxy = Proxy::Texture;
  Words addresses{};
  HostAddresses bytes;
  for (unsigned tap = 0; lanes != 0; ++tap) {
    LaneMask reading = 0;
    forEachLane(LaneMask(lanes), [&](unsigned lane) {
      const Footprint &footprint = fetches[lane].footprint;
      addresses[lane] = footprint[tap].address;
      if (addresses[lane] != Tap::border)
        reading |= getLaneBit(lane);
      if (tap + 1 == footprint.size())
        lanes &= ~getLaneBit(lane);
    });
    if (!accessMemory(warp, access, addresses, reading, bytes))
      return false;
    forEachLane(reading, [&](unsigned lane) {
      fetches[lane].colors[tap] = decodeTexel(texture, bytes[lane]);
    });
  }
  return true;
}

Color TextureLookup::combine(const Fetch &fetch) const {
  auto getChannel = [&](size_t tap, unsigned channel) {
    const Color &color = fetch.colors[tap];
    if (!fetch.depth)
      return color[channel];
    return toBits(passes(fetch.texture->sampler.depthTest, *fetch.depth,
                         toFloat(color[0])));
  };
  Color result{};
  for (unsigned i = 0; i < result.size(); ++i) {
    if (gathered) {
      result[i] = getChannel(i, *gathered);
    } else if (fetch.footprint.size() == 1) {
      result[i] = getChannel(0, i);
    } else {
      double sum = 0;
      for (auto [index, tap] : llvm::enumerate(fetch.footprint))
        sum += tap.weight * toFloat(getChannel(index, i));
      result[i] = toBits(float(sum));
    }
  }
  return result;
}

void TextureLookup::writeResult(Warp &warp, const Instruction &tex,
                                unsigned lane, Color color) const {
  if (type == DataType::F16 || type == DataType::F16x2)
    for (uint32_t &channel : color)
      channel = halfFormat.encode(toFloat(channel));
  if (type == DataType::F16x2)
    color = {color[0] | color[1] << 16, color[2] | color[3] << 16};
  for (auto [result, bits] : llvm::zip(tex.operands[0].registers, color))
    warp.registers.set(result, lane, bits);
  // There are no sparse textures.
  warp.set(tex.operands[resident], lane, 1);
}

void TextureLookup::operator()(Warp &warp, const Instruction &tex,
                               LaneMask lanes) const {
  Fetches fetches;
  for (LaneMask left = lanes; left != 0; left &= left - 1)
    if (unsigned lane = getFirstLane(left);
        !plan(warp, tex, lane, fetches[lane]))
      return;
  for (LaneMask left = lanes; left != 0;) {
    const ImageObject *texture = fetches[getFirstLane(left)].texture;
    LaneMask same = 0;
    forEachLane(left, [&](unsigned lane) {
      same |= fetches[lane].texture == texture ? getLaneBit(lane) : 0;
    });
    if (!readTexels(warp, *texture, same, fetches))
      return;
    left &= ~same;
  }
  forEachLane(lanes, [&](unsigned lane) {
    writeResult(warp, tex, lane, combine(fetches[lane]));
  });
}

Behavior decodeTextureOrSurface(Opcode opcode, ModifierReader &modifiers) {
  switch (opcode) {
  case Opcode::Tex:
  case Opcode::Tld4:
    return makeEffect(TextureLookup(opcode, modifiers));
  case Opcode::Suld:
  case Opcode::Sust:
  case Opcode::Sured:
    return decodeSurfaceAccess(opcode, modifiers);
  default:
    return decodeImageQuery(opcode, modifiers);
  }
}

} // namespace mlir::ptx::interpreter
