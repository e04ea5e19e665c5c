//===- Surfaces.cpp - suld, sust and sured --------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/ImageOperands.h"
#include "Texture/Sampling.h"

namespace mlir::ptx::interpreter {

namespace {
class SurfaceAccess {
public:
  SurfaceAccess(Opcode opcode, ModifierReader &modifiers);

  void operator()(Warp &warp, const Instruction &instruction,
                  LaneMask lanes) const;

private:
  enum class Boundary : uint8_t { Trap, Clamp, Zero };

  /// Nothing after a fault, or if the access is outside and has no effect.
  std::optional<Word> locate(Warp &warp, const Instruction &instruction,
                             unsigned lane, const Image &image,
                             int64_t size) const;
  /// `bytes` is null for a load from outside the surface.
  void transfer(Warp &warp, const Operand &values, unsigned lane,
                const TexelFormat &format, uint8_t *bytes) const;
  /// For lanes that all name this image.
  void run(Warp &warp, const Instruction &instruction, LaneMask lanes,
           const Image &image) const;

  Geometry geometry;
  Access kind;
  /// `.p`: the first coordinate counts what is accessed, and not bytes.
  bool isFormatted;
  Boundary boundary;
  size_t wordBytes, numWords;
  unsigned handle, coordinates, data;
  semantics::Combiner combineUnsigned, combineSigned;
};
} // namespace

SurfaceAccess::SurfaceAccess(Opcode opcode, ModifierReader &modifiers)
    : geometry(modifiers), kind(opcode == Opcode::Suld   ? Access::Read
                                : opcode == Opcode::Sust ? Access::Write
                                                         : Access::Update),
      isFormatted(ISA::getName(modifiers.takeSlot("mode")) == "p"),
      boundary(modifiers.takeOneOf<Boundary>({{"trap", Boundary::Trap},
                                              {"clamp", Boundary::Clamp},
                                              {"zero", Boundary::Zero}},
                                             Boundary::Trap)),
      numWords(modifiers.takeCount("vec")),
      handle(getOperandIndex(modifiers, "a")),
      coordinates(getOperandIndex(modifiers, "b")),
      data(getOperandIndex(modifiers, kind == Access::Read ? "d" : "c")) {
  modifiers.takeSlot("cop");
  DataType type = modifiers.takeType("t");
  wordBytes = ISA::getBitWidth(type) / 8;
  if (kind != Access::Update)
    return;
  // With `.p`, the surface's format says whether the values are signed.
  DataType signedType = wordBytes == 8 ? DataType::S64 : DataType::S32;
  combineUnsigned = semantics::decodeCombiner(modifiers, type, false);
  combineSigned = semantics::decodeCombiner(
      modifiers, isFormatted ? signedType : type, false);
}

std::optional<Word> SurfaceAccess::locate(Warp &warp,
                                          const Instruction &instruction,
                                          unsigned lane, const Image &image,
                                          int64_t size) const {
  // The byte, the row, and the plane or layer.
  TexelIndex place{};
  ArrayRef<Register> given = instruction.operands[coordinates].registers;
  if (geometry.isLayered)
    place[2] = uint32_t(warp.registers.get(given.consume_front(), lane));
  for (unsigned axis = 0; axis < geometry.axes; ++axis)
    place[axis] = int32_t(warp.registers.get(given[axis], lane));
  place[0] *= isFormatted ? size : 1;
  auto fail = [&](StringRef what, const Twine &why, Fault::Kind fault) {
    warp.fail(lane,
              what + " surface " + (kind == Access::Read ? "read" : "write") +
                  " of " + Twine(size) + " bytes at byte " + Twine(place[0]) +
                  ", row " + Twine(place[1]) + ", slice " + Twine(place[2]) +
                  ": " + why,
              fault);
    return std::nullopt;
  };
  if (place[0] % size != 0)
    return fail("misaligned",
                "x counts bytes, and must be a multiple of the size",
                Fault::Kind::MisalignedAddress);

  int64_t rowBytes = int64_t(image.size[0]) * image.format.getBytes();
  TexelIndex last = {(rowBytes / size - 1) * size, image.size[1] - 1,
                     int64_t(image.countSlices(0)) - 1};
  TexelIndex nearest{};
  for (unsigned axis = 0; axis < 3; ++axis)
    nearest[axis] = std::max<int64_t>(std::min(place[axis], last[axis]), 0);
  if (nearest != place || size > rowBytes) {
    if (boundary == Boundary::Zero)
      return std::nullopt;
    if (boundary == Boundary::Trap || size > rowBytes)
      return fail("out-of-bounds",
                  "the surface has " + Twine(rowBytes) + " bytes by " +
                      Twine(last[1] + 1) + " rows by " + Twine(last[2] + 1) +
                      " slices",
                  Fault::Kind::IllegalAddress);
  }
  auto [address, rowPitch, slicePitch] = image.levels.front();
  return address + nearest[0] + nearest[1] * rowPitch + nearest[2] * slicePitch;
}

void SurfaceAccess::transfer(Warp &warp, const Operand &values, unsigned lane,
                             const TexelFormat &format, uint8_t *bytes) const {
  if (kind == Access::Write && isFormatted) {
    Color color{};
    for (auto [channel, source] : llvm::zip(color, values.registers))
      channel = warp.registers.get(source, lane);
    return encodeTexel(format, color, bytes);
  }
  for (auto [i, reg] : llvm::enumerate(values.registers)) {
    if (kind == Access::Read) {
      warp.registers.set(
          reg, lane, bytes ? readBytes(bytes + i * wordBytes, wordBytes) : 0);
      continue;
    }
    Word value = warp.registers.get(reg, lane);
    if (kind == Access::Update)
      value = (format.kind == TexelFormat::Kind::Signed
                   ? combineSigned
                   : combineUnsigned)(readBytes(bytes, wordBytes), value);
    writeBytes(bytes + i * wordBytes, wordBytes, value);
  }
}

void SurfaceAccess::run(Warp &warp, const Instruction &instruction,
                        LaneMask lanes, const Image &image) const {
  MemoryAccess access{kind, StateSpace::Global, wordBytes * numWords};
  access.proxy = Proxy::Surface;
  if (kind == Access::Write && isFormatted)
    access.size = image.format.getBytes();
  if (kind == Access::Update) {
    access.order = MemoryOrder::Relaxed;
    access.scope = MemoryScope::Gpu;
    if (isFormatted && image.format.kind == TexelFormat::Kind::Float)
      return warp.fail(getFirstLane(lanes),
                       "'sured.p' needs a surface of integers");
  }

  Words addresses{};
  LaneMask inside = 0;
  forEachLane(lanes, [&](unsigned lane) {
    if (std::optional<Word> address =
            locate(warp, instruction, lane, image, int64_t(access.size))) {
      addresses[lane] = *address;
      inside |= getLaneBit(lane);
    }
  });
  HostAddresses bytes{};
  auto lock = warp.grid.lockOrder(kind == Access::Update);
  if (warp.hasFaulted() ||
      !accessMemory(warp, access, addresses, inside, bytes))
    return;
  warp.cluster.events += kind == Access::Update;
  forEachLane(kind == Access::Read ? lanes : inside, [&](unsigned lane) {
    transfer(warp, instruction.operands[data], lane, image.format,
             inside & getLaneBit(lane) ? bytes[lane] : nullptr);
  });
}

void SurfaceAccess::operator()(Warp &warp, const Instruction &instruction,
                               LaneMask lanes) const {
  if (instruction.operands[data].registers.size() != numWords)
    return warp.fail(getFirstLane(lanes),
                     "the manual does not define a store of more or fewer "
                     "values than '.v2' or '.v4' say");
  const Operand &surface = instruction.operands[handle];
  Words handles = warp.registers.read(surface.registers.front());
  while (lanes != 0 && !warp.hasFaulted()) {
    unsigned first = getFirstLane(lanes);
    LaneMask same = 0;
    forEachLane(lanes, [&](unsigned lane) {
      same |= handles[lane] == handles[first] ? getLaneBit(lane) : 0;
    });
    if (const ImageObject *object = geometry.findObject(
            warp, surface, first, ImageObject::Kind::Surface))
      run(warp, instruction, same, object->image);
    lanes &= ~same;
  }
}

Behavior decodeSurfaceAccess(Opcode opcode, ModifierReader &modifiers) {
  return showingOrder(makeEffect(SurfaceAccess(opcode, modifiers)),
                      opcode == Opcode::Sured);
}

} // namespace mlir::ptx::interpreter
