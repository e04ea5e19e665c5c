//===- TensorMapEdits.cpp - Changes and publishes tensor maps -------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Bulk/Bulk.h"
#include "TensorMap/Fields.h"

namespace mlir::ptx::interpreter {

constexpr Word mapBytes = sizeof(TensorMap::Bytes);

namespace {
/// One execution of `tensormap.replace`.
struct Edit {
  /// The hardware would drop the bits that do not fit, so this faults instead.
  void setInRange(tensormap::Field field, const Twine &name, Word low,
                  Word high) const {
    if (value < low || value > high)
      return warp.fail(lane, name + " is " + Twine(value) +
                                 ", but must be from " + Twine(low) + " to " +
                                 Twine(high));
    field.set(map, value - low);
  }

  Warp &warp;
  unsigned lane;
  MutableArrayRef<uint8_t> map;
  unsigned ordinal;
  Word value;
};
using Editor = void (*)(const Edit &);
} // namespace

static void replaceStride(const Edit &edit) {
  if (edit.ordinal + 1 >= TensorMap::maxRank)
    return edit.warp.fail(edit.lane, "a tensor map has no global_stride " +
                                         Twine(edit.ordinal));
  // CUTLASS puts any value into the strides beyond the rank.
  if (edit.ordinal < tensormap::rankLessOne.get(edit.map) &&
      !llvm::isShiftedUInt<36, 4>(edit.value))
    return edit.warp.fail(edit.lane,
                          "global_stride is " + Twine(edit.value) +
                              ", but must be a multiple of 16 below 2^40");
  tensormap::setGlobalStride(edit.map, edit.ordinal, edit.value);
}

template <const tensormap::Field &Bits>
static void replaceField(const Edit &edit) {
  Bits.set(edit.map, edit.value);
}

static Editor takeField(ModifierReader &modifiers) {
  return modifiers.takeOneOf<Editor>(
      {{"global_address", replaceField<tensormap::globalAddress>},
       {"interleave_layout", replaceField<tensormap::interleave>},
       {"swizzle_atomicity", replaceField<tensormap::swizzleAtom>},
       {"fill_mode", replaceField<tensormap::oobFill>},
       {"global_stride", replaceStride},
       {"rank",
        [](const Edit &edit) {
          edit.setInRange(tensormap::rankLessOne, "rank, which counts from 0,",
                          0, TensorMap::maxRank - 1);
        }},
       {"box_dim",
        [](const Edit &edit) {
          edit.setInRange(tensormap::boxDimLessOne(edit.ordinal), "box_dim", 1,
                          256);
        }},
       {"element_stride",
        [](const Edit &edit) {
          edit.setInRange(tensormap::elementStrideLessOne(edit.ordinal),
                          "element_stride", 1, 8);
        }},
       {"global_dim",
        [](const Edit &edit) {
          tensormap::globalDimLessOne(edit.ordinal)
              .set(edit.map, edit.value - 1);
        }},
       {"elemtype",
        [](const Edit &edit) {
          tensormap::setElementType(edit.map, edit.value);
        }},
       {"swizzle_mode",
        [](const Edit &edit) {
          tensormap::setSwizzleMode(edit.map, edit.value);
        }}},
      nullptr);
}

static Behavior decodeReplace(ModifierReader &modifiers) {
  takeAccess(modifiers);
  modifiers.skip({"tile", "b1024", "b32"});
  unsigned width = modifiers.take("b64") ? 64 : 32;
  Editor editor = takeField(modifiers);
  bool hasOrdinal = findOperand(modifiers.getVariant(), "ord").has_value();
  return makeForEachLane([=](Warp &warp, const Instruction &replace,
                             unsigned lane) {
    const Operand &address = replace.operands[0];
    uint8_t *map = accessMemory(
        warp, {Access::Update, address.space, mapBytes, TensorMap::alignment},
        warp.getAddress(address, lane), lane);
    if (!map)
      return;
    ++warp.cluster.events;
    editor({warp,
            lane,
            {map, mapBytes},
            hasOrdinal ? unsigned(warp.get(replace.operands[1], lane)) : 0,
            lowBits(warp.get(replace.operands.back(), lane), width)});
  });
}

/// The whole warp makes one copy. Accesses are in order, so it needs no fence.
static void copyMap(Warp &warp, const Instruction &copy, LaneMask lanes) {
  unsigned lane = getFirstLane(lanes);
  auto access = [&](Access kind, const Operand &address) {
    return accessMemory(warp,
                        {kind, address.space, mapBytes, TensorMap::alignment},
                        warp.getAddress(address, lane), lane);
  };
  TensorMap::Bytes map;
  const uint8_t *source = access(Access::Read, copy.operands[1]);
  if (!source)
    return;
  std::copy_n(source, map.size(), map.begin());
  if (uint8_t *target = access(Access::Write, copy.operands[0]))
    llvm::copy(map, target);
}

Behavior decodeTensorMapEdit(Opcode opcode, ModifierReader &modifiers) {
  if (opcode == Opcode::TensormapReplace)
    return decodeReplace(modifiers);
  if (opcode != Opcode::TensormapCpFenceproxy)
    return {};
  takeAccess(modifiers);
  modifiers.take("tensormap::generic");
  return makeAligned(modifiers, copyMap);
}

} // namespace mlir::ptx::interpreter
