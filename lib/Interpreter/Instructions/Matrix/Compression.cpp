//===- Compression.cpp - spcompress and spdecompress ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Matrix/Matrix.h"
#include "Instructions/Matrix/Selection.h"
#include "Wording.h"

#include <cmath>

namespace mlir::ptx::interpreter::matrix {

namespace {
/// One lane's vector of registers, as fields of one width from the lowest bit.
class Fields {
public:
  /// All fields are zero.
  Fields(const Operand &operand, unsigned width)
      : operand(operand), width(width), words(operand.registers.size()) {}

  void load(const Warp &warp, unsigned lane) {
    for (auto [word, reg] : llvm::zip_equal(words, operand.registers))
      word = warp.registers.get(reg, lane);
  }
  void store(Warp &warp, unsigned lane) const {
    for (auto [word, reg] : llvm::zip_equal(words, operand.registers))
      warp.registers.set(reg, lane, word);
  }

  unsigned size() const { return words.size() * 32 / width; }
  uint32_t get(unsigned i) const {
    return lowBits(words[i * width / 32] >> (i * width % 32), width);
  }
  void set(unsigned i, uint32_t value) {
    words[i * width / 32] ^= (get(i) ^ value) << (i * width % 32);
  }

private:
  const Operand &operand;
  unsigned width;
  SmallVector<uint32_t, 32> words;
};
} // namespace

std::optional<Selection> Selection::decode(uint32_t descriptor,
                                           unsigned width) {
  static constexpr DataType halves[] = {DataType::F16, DataType::Bf16};
  static constexpr DataType bytes[] = {DataType::U8,   DataType::S8,
                                       DataType::E5m2, DataType::E4m3,
                                       DataType::E3m2, DataType::E2m3};
  ArrayRef<DataType> types = width == 16 ? ArrayRef(halves) : ArrayRef(bytes);
  if (descriptor >> 2 >= types.size())
    return std::nullopt;
  return Selection{types[descriptor >> 2], bool(descriptor & 2),
                   bool(descriptor & 1)};
}

std::tuple<bool, double, bool> Selection::getRank(uint32_t bits) const {
  std::optional<semantics::FloatFormat> real = semantics::FloatFormat::of(type);
  double value =
      real ? real->decode(bits)
           : double(int64_t(semantics::IntegerFormat::of(type)->extend(bits)));
  if (std::isnan(value))
    return {true, 0, false};
  value = usesMagnitudes ? std::abs(value) : value;
  value = keepsSmallest ? -value : value;
  return {false, value, !std::signbit(value)};
}

std::array<unsigned, 2>
Selection::select(const std::array<uint32_t, 4> &group) const {
  std::array<unsigned, 4> order = {0, 1, 2, 3};
  llvm::sort(order, [&](unsigned a, unsigned b) {
    return std::pair(getRank(group[a]), b) > std::pair(getRank(group[b]), a);
  });
  return {std::min(order[0], order[1]), std::max(order[0], order[1])};
}

Behavior decodeCompression(ModifierReader &modifiers) {
  unsigned width = modifiers.takeCount("elemsize");
  unsigned indexWidth = modifiers.takeCount("idxsize");
  modifiers.take("sp::2:4");
  modifiers.takeSlot("repeat");
  return makeForEachLane([=](Warp &warp, const Instruction &compress,
                             unsigned lane) {
    uint32_t descriptor = warp.get(compress.operands[3], lane);
    std::optional<Selection> selection = Selection::decode(descriptor, width);
    if (!selection)
      return warp.fail(lane,
                       "the descriptor " + formatHex(descriptor) +
                           " has reserved bits set, or names no type of " +
                           Twine(width) + " bits");
    Fields indices(compress.operands[0], indexWidth);
    Fields kept(compress.operands[1], width), data(compress.operands[2], width);
    data.load(warp, lane);
    for (unsigned group = 0, i = 0; group < data.size() / 4; ++group) {
      std::array<uint32_t, 4> elements;
      for (auto [index, element] : llvm::enumerate(elements))
        element = data.get(4 * group + unsigned(index));
      for (unsigned index : selection->select(elements)) {
        indices.set(i, index);
        kept.set(i++, elements[index]);
      }
    }
    indices.store(warp, lane);
    kept.store(warp, lane);
  });
}

Behavior decodeDecompression(ModifierReader &modifiers) {
  unsigned width = modifiers.takeCount("elemsize");
  unsigned indexWidth = modifiers.takeCount("idxsize");
  unsigned numGroups = modifiers.takeCount("repeat");
  ISA::Modifier factor = modifiers.takeSlot("spfactor");
  unsigned numKept = ISA::getNumber(factor, 0).value_or(1);
  unsigned groupSize = ISA::getNumber(factor, 1).value_or(1);
  return makeForEachLane([=](Warp &warp, const Instruction &decompress,
                             unsigned lane) {
    Fields data(decompress.operands[0], width);
    Fields indices(decompress.operands[1], indexWidth);
    Fields kept(decompress.operands[2], width);
    indices.load(warp, lane);
    kept.load(warp, lane);
    for (unsigned i = 0; i < numGroups * numKept; ++i) {
      if (indices.get(i) >= groupSize)
        return warp.fail(lane, "index " + Twine(i) + " of the metadata is " +
                                   Twine(indices.get(i)) +
                                   ", but a group has " + Twine(groupSize) +
                                   " elements");
      data.set(i / numKept * groupSize + indices.get(i), kept.get(i));
    }
    data.store(warp, lane);
  });
}

} // namespace mlir::ptx::interpreter::matrix
