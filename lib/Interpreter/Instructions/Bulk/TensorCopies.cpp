//===- TensorCopies.cpp - Copies and reductions through a tensor map ------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Bulk/Bulk.h"
#include "Instructions/Bulk/TensorBox.h"
#include "Instructions/Bulk/Transfer.h"
#include "TensorMap/Fields.h"
#include "ptx/Semantics/OutOfBounds.h"

namespace mlir::ptx::interpreter {

using Direction = TensorRequest::Direction;
using Mode = TensorRequest::Mode;

/// What the shared address of a tensor copy is a multiple of.
constexpr Word sharedAlignment = 128;

namespace {
/// The operands that name a tensor and a place in it.
class TensorOperands {
public:
  TensorOperands(ModifierReader &modifiers, Direction direction);

  /// Reads the map and the request, and checks both. False after a fault.
  bool read(Warp &warp, const Instruction &instruction, unsigned lane,
            TensorMap &map, TensorRequest &request) const;

private:
  void applyOverrides(Warp &warp, const Instruction &instruction, unsigned lane,
                      MutableArrayRef<uint8_t> map) const;

  /// What the modifiers say.
  TensorRequest base;
  std::optional<unsigned> mapAddress, coordinates, im2colInfo;
  std::optional<unsigned> newAddress, newSizes, newStrides;
};

class TensorCopy {
public:
  TensorCopy(ModifierReader &modifiers, Direction direction);

  void operator()(Warp &warp, const Instruction &copy, unsigned lane) const;

private:
  void decodeReductions(ModifierReader &modifiers);

  TensorOperands tensor;
  Signalling signalling;
  unsigned sharedOperand;
  /// For each type of a map that the operation of a reduction takes.
  std::map<TensorMap::DataType, Reduction> reductions;
};
} // namespace

TensorOperands::TensorOperands(ModifierReader &modifiers, Direction direction) {
  base.direction = direction;
  base.rank = modifiers.takeOneOf<unsigned>(
      {{"1d", 1}, {"2d", 2}, {"3d", 3}, {"4d", 4}, {"5d", 5}}, 0);
  base.mode =
      modifiers.takeOneOf<Mode>({{"tile", Mode::Tile},
                                 {"tile::gather4", Mode::FourRows},
                                 {"tile::scatter4", Mode::FourRows},
                                 {"im2col", Mode::Im2col},
                                 {"im2col_no_offs", Mode::Im2col},
                                 {"im2col::w", Mode::Im2colWide},
                                 {"im2col_no_offs::w", Mode::Im2colWide},
                                 {"im2col::w::128", Mode::Im2colWide128}},
                                Mode::Tile);
  modifiers.skip({"override::global_address", "override::global_dim",
                  "override::global_dim_stride"});
  const ISA::Variant &variant = modifiers.getVariant();
  mapAddress = findOperand(variant, "tensorMap");
  coordinates = findOperand(variant, "tensorCoords");
  im2colInfo = findOperand(variant, "im2colInfo");
  newAddress = findOperand(variant, "gAddrToOverride");
  newSizes = findOperand(variant, "tensorSizeToOverride");
  newStrides = findOperand(variant, "tensorLowerStrideToOverride");
}

/// Calls `visit(index, value)` for each element of the operand, if it exists.
template <typename Visitor>
static void forEachElement(Warp &warp, const Instruction &instruction,
                           std::optional<unsigned> operand, unsigned lane,
                           Visitor visit) {
  if (operand)
    for (auto [i, reg] :
         llvm::enumerate(instruction.operands[*operand].registers))
      visit(i, warp.registers.get(reg, lane));
}

void TensorOperands::applyOverrides(Warp &warp, const Instruction &instruction,
                                    unsigned lane,
                                    MutableArrayRef<uint8_t> map) const {
  forEachElement(warp, instruction, newAddress, lane, [&](size_t, Word value) {
    tensormap::globalAddress.set(map, value);
  });
  forEachElement(warp, instruction, newSizes, lane, [&](size_t i, Word size) {
    if (uint8_t(size) == 0)
      warp.fail(lane, "tensorSizeToOverride[" + Twine(i) + "] is 0");
    tensormap::globalDimLessOne(i).set(map, uint8_t(size) - 1);
  });
  forEachElement(warp, instruction, newStrides, lane, [&](size_t i, Word low) {
    Word highs = warp.get(instruction.operands[*newStrides + 1], lane);
    tensormap::strideLow(i).set(map, low);
    tensormap::strideHigh(i).set(map, highs >> 4 * i);
  });
}

/// The significant bytes of the map at a generic address. Null after a fault.
static const uint8_t *accessMap(Warp &warp, unsigned lane, Word address) {
  StateSpace space = warp.program.addressMap.getSpaceOf(address);
  if (space == StateSpace::Shared || space == StateSpace::Local) {
    warp.fail(lane,
              "a tensor map must be in global, constant or parameter memory; "
              "found " +
                  ISA::getName(space),
              Fault::Kind::IllegalAddress);
    return nullptr;
  }
  if (!checkAlignment(warp, lane, "tensorMap", address, TensorMap::alignment))
    return nullptr;
  return accessMemory(warp,
                      {Access::Read, StateSpace::Generic,
                       tensormap::significantBytes, TensorMap::alignment,
                       Proxy::TensorMap},
                      address, lane);
}

bool TensorOperands::read(Warp &warp, const Instruction &instruction,
                          unsigned lane, TensorMap &map,
                          TensorRequest &request) const {
  const uint8_t *stored = accessMap(
      warp, lane, warp.getAddress(instruction.operands[*mapAddress], lane));
  if (!stored)
    return false;
  std::array<uint8_t, tensormap::significantBytes> bytes;
  std::copy_n(stored, bytes.size(), bytes.begin());
  applyOverrides(warp, instruction, lane, bytes);
  if (llvm::Error error = TensorMap::decode(bytes).moveInto(map)) {
    warp.fail(lane,
              "invalid tensor map: " + takeFault(std::move(error)).message);
    return false;
  }

  request = base;
  request.allowsNegativeRows = warp.grid.device.options.chip.number == 107;
  forEachElement(warp, instruction, coordinates, lane, [&](size_t i, Word at) {
    request.coordinates[i] = int32_t(at);
  });
  forEachElement(warp, instruction, im2colInfo, lane,
                 [&](size_t i, Word value) { request.im2colInfo[i] = value; });
  if (llvm::Error error = checkRequest(map, request))
    warp.fail(lane, takeFault(std::move(error)).message);
  return !warp.hasFaulted();
}

TensorCopy::TensorCopy(ModifierReader &modifiers, Direction direction)
    : tensor(modifiers, direction), signalling(modifiers),
      sharedOperand(
          *findOperand(modifiers.getVariant(),
                       direction == Direction::Load ? "dstMem" : "srcMem")) {
  takeAccess(modifiers);
  if (direction == Direction::Reduce)
    decodeReductions(modifiers);
}

void TensorCopy::decodeReductions(ModifierReader &modifiers) {
  using MapType = TensorMap::DataType;
  auto allow = [&](MapType mapType, DataType type, bool flushes = false) {
    reductions[mapType] = {semantics::decodeCombiner(modifiers, type, flushes),
                           ISA::getBitWidth(type) / 8};
  };
  bool adds = modifiers.take("add");
  allow(MapType::U32, DataType::U32);
  if (modifiers.take("inc") || modifiers.take("dec"))
    return;
  allow(MapType::S32, DataType::S32);
  allow(MapType::U64, DataType::U64);
  if (adds) {
    allow(MapType::F32, DataType::F32);
    allow(MapType::TF32, DataType::F32);
    allow(MapType::F32Ftz, DataType::F32, /*flushes=*/true);
    allow(MapType::TF32Ftz, DataType::F32, /*flushes=*/true);
  } else {
    allow(MapType::S64, DataType::S64);
  }
  if (adds || modifiers.take("min") || modifiers.take("max")) {
    allow(MapType::F16, DataType::F16);
    allow(MapType::BF16, DataType::Bf16);
  }
}

/// Rounds each single to the nearest even `.tf32`. A NaN stays as it is.
static void roundToTF32(Buffer &singles) {
  constexpr uint32_t unit = 1 << 13, infinity = 0x7f800000;
  for (size_t i = 0; i < singles.size(); i += 4) {
    uint32_t bits = readBytes(&singles[i], 4);
    if ((bits & INT32_MAX) <= infinity)
      writeBytes(&singles[i], 4,
                 (bits + unit / 2 - 1 + bits / unit % 2) / unit * Word(unit));
  }
}

static Transfer makeLoad(const TensorMap &map, const TensorBox &box,
                         Word start) {
  bool rounds = map.dataType == TensorMap::DataType::TF32 ||
                map.dataType == TensorMap::DataType::TF32Ftz;
  return {
      {getAsyncAccess(Access::Read, StateSpace::Global), box.getGlobalRuns()},
      {getAsyncAccess(Access::Write, StateSpace::SharedCluster),
       box.getSharedRuns(start)},
      uint32_t(box.getPackedBytes()),
      map.oobFill == TensorMap::OobFill::NaN ? semantics::outOfBoundsNaN
                                             : uint16_t(0),
      [=](Buffer &data) {
        if (rounds)
          roundToTF32(data);
        data = box.makeImage(data, start);
      },
      {}};
}

static Transfer makeStore(const TensorBox &box, Word start,
                          const Reduction &reduction) {
  MemoryAccess target = getAsyncAccess(Access::Write, StateSpace::Global);
  if (reduction.combine) {
    target.kind = Access::Update;
    target.alignment = reduction.elementBytes;
    target.order = MemoryOrder::Relaxed;
    target.scope = MemoryScope::Gpu;
  }
  return {{getAsyncAccess(Access::Read, StateSpace::Shared),
           box.getSharedRuns(start)},
          {target, box.getGlobalRuns()},
          uint32_t(box.getImageBytes()),
          0,
          [=](Buffer &data) { data = box.pack(data, start); },
          reduction};
}

void TensorCopy::operator()(Warp &warp, const Instruction &copy,
                            unsigned lane) const {
  TensorMap map;
  TensorRequest request;
  Word start = uint32_t(warp.getAddress(copy.operands[sharedOperand], lane));
  bool loads = signalling.hasMbarrier();
  if (!tensor.read(warp, copy, lane, map, request) ||
      !checkAlignment(warp, lane, loads ? "dstMem" : "srcMem", start,
                      sharedAlignment))
    return;
  TensorBox box(map, request);
  if (box.getPackedBytes() > warp.block.shared.size())
    return warp.fail(lane,
                     "the tensor map's box has " + Twine(box.getPackedBytes()) +
                         " bytes, but the block has " +
                         Twine(warp.block.shared.size()) + " of shared memory",
                     Fault::Kind::IllegalAddress);

  if (loads) {
    signalling.issue(warp, copy, lane, start, makeLoad(map, box, start));
  } else if (request.direction == Direction::Store) {
    issueToGroup(warp, lane, makeStore(box, start, {}));
  } else if (auto found = reductions.find(map.dataType);
             found != reductions.end()) {
    issueToGroup(warp, lane, makeStore(box, start, found->second));
  } else {
    warp.fail(lane, "the tensor map's dataType is " +
                        Twine(unsigned(map.dataType)) +
                        ", which this reduction does not take");
  }
}

/// There is no cache, so only the operands are checked.
static Behavior decodeHint(ModifierReader &modifiers) {
  TensorOperands tensor(modifiers, Direction::Load);
  modifiers.skipAll();
  return makeForEachLane(
      [=](Warp &warp, const Instruction &hint, unsigned lane) {
        TensorMap map;
        TensorRequest request;
        tensor.read(warp, hint, lane, map, request);
      });
}

Behavior decodeTensorCopy(Opcode opcode, ModifierReader &modifiers) {
  switch (opcode) {
  case Opcode::CpAsyncBulkTensor:
    return makeForEachLane(TensorCopy(modifiers, modifiers.take("bulk_group")
                                                     ? Direction::Store
                                                     : Direction::Load));
  case Opcode::CpReduceAsyncBulkTensor:
    return showingOrder(
        makeForEachLane(TensorCopy(modifiers, Direction::Reduce)));
  case Opcode::CpAsyncBulkPrefetchTensor:
  case Opcode::ApplypriorityAsyncBulkTensor:
    return decodeHint(modifiers);
  default:
    return {};
  }
}

} // namespace mlir::ptx::interpreter
