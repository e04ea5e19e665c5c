//===- Collectives.cpp - Shuffles, votes and their like -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The members of a collective may stand at different instructions, so each
// lane's operands are those of its own. All sources are read before any result
// is written.
//
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"

namespace mlir::ptx::interpreter {

using Members = Behavior::Members;

static Words gather(Warp &warp, unsigned operand, LaneMask lanes) {
  Words values{};
  warp.forEachInstruction(lanes, [&](const Instruction &own, LaneMask same) {
    Words all = warp.registers.read(own.operands[operand].registers[0]);
    if (same == allLanes)
      values = all;
    else
      forEachLane(same, [&](unsigned lane) { values[lane] = all[lane]; });
  });
  return values;
}

static void scatter(Warp &warp, unsigned operand, LaneMask lanes,
                    const Words &values) {
  warp.forEachInstruction(lanes, [&](const Instruction &own, LaneMask same) {
    if (Register result = own.operands[operand].registers[0]; !result.isSink())
      warp.registers.write(result, values, same);
  });
}

static void broadcast(Warp &warp, unsigned operand, LaneMask lanes,
                      Word value) {
  warp.forEachInstruction(lanes, [&](const Instruction &own, LaneMask same) {
    warp.registers.fill(own.operands[operand].registers[0], value, same);
  });
}

/// The lanes whose value has these low bits.
static LaneMask findEqual(const Words &values, LaneMask lanes, Word value,
                          unsigned width) {
  LaneMask equal = 0;
  forEachLane(lanes, [&](unsigned lane) {
    equal |= LaneMask(lowBits(values[lane] ^ value, width) == 0) << lane;
  });
  return equal;
}

static Members takeMembers(ModifierReader &modifiers) {
  modifiers.takeType("t");
  return modifiers.take("sync") ? Members::Masked : Members::Active;
}

namespace {
enum class Shuffle : uint8_t { Up, Down, Butterfly, Index };
enum class Vote : uint8_t { All, Any, Uniform, Ballot };
} // namespace

/// The lane to read, unless that is out of range.
static std::optional<unsigned> findShuffleSource(Shuffle mode, int lane, Word b,
                                                 Word c) {
  int delta = int(b % 32), segment = int((c >> 8) % 32);
  int bound = (lane & segment) | (int(c % 32) & ~segment);
  int source = (lane & segment) | (delta & ~segment);
  if (mode == Shuffle::Butterfly)
    source = lane ^ delta;
  else if (mode != Shuffle::Index)
    source = mode == Shuffle::Up ? lane - delta : lane + delta;
  if (mode == Shuffle::Up ? source < bound : source > bound)
    return std::nullopt;
  return source;
}

static Behavior decodeShuffle(ModifierReader &modifiers) {
  Shuffle mode = modifiers.takeOneOf({{"up", Shuffle::Up},
                                      {"down", Shuffle::Down},
                                      {"bfly", Shuffle::Butterfly},
                                      {"idx", Shuffle::Index}},
                                     Shuffle::Index);
  return makeCollective(
      takeMembers(modifiers),
      [=](Warp &warp, const Instruction &, LaneMask lanes) {
        Words values = gather(warp, 2, lanes), b = gather(warp, 3, lanes),
              c = gather(warp, 4, lanes), results, isInRange;
        NarrowWords sources;
        for (unsigned lane = 0; lane < ISA::warpSize; ++lane) {
          std::optional<unsigned> source =
              findShuffleSource(mode, int(lane), b[lane], c[lane]);
          sources[lane] = source.value_or(lane);
          results[lane] = values[sources[lane]];
          isInRange[lane] = source.has_value();
        }
        warp.grid.notify(&Observer::onShuffle, warp, lanes, sources);
        scatter(warp, 0, lanes, results);
        scatter(warp, 1, lanes, isInRange);
      });
}

static Behavior decodeVote(ModifierReader &modifiers) {
  Vote mode = modifiers.takeOneOf({{"all", Vote::All},
                                   {"any", Vote::Any},
                                   {"uni", Vote::Uniform},
                                   {"ballot", Vote::Ballot}},
                                  Vote::Ballot);
  return makeCollective(
      takeMembers(modifiers),
      [=](Warp &warp, const Instruction &, LaneMask lanes) {
        LaneMask result = findEqual(gather(warp, 1, lanes), lanes, 1, 1);
        if (mode == Vote::Any)
          result = result != 0;
        else if (mode != Vote::Ballot)
          result = result == lanes || (mode == Vote::Uniform && result == 0);
        broadcast(warp, 0, lanes, result);
      });
}

static Behavior decodeMatch(ModifierReader &modifiers) {
  unsigned width = ISA::getBitWidth(modifiers.takeType("t"));
  if (modifiers.take("any"))
    return makeCollective(takeMembers(modifiers),
                          [=](Warp &warp, const Instruction &, LaneMask lanes) {
                            Words values = gather(warp, 1, lanes);
                            Words peers{};
                            forEachLane(lanes, [&](unsigned lane) {
                              peers[lane] =
                                  findEqual(values, lanes, values[lane], width);
                            });
                            scatter(warp, 0, lanes, peers);
                          });
  modifiers.take("all");
  return makeCollective(takeMembers(modifiers),
                        [=](Warp &warp, const Instruction &, LaneMask lanes) {
                          Words values = gather(warp, 2, lanes);
                          Word first = values[getFirstLane(lanes)];
                          bool agree =
                              findEqual(values, lanes, first, width) == lanes;
                          broadcast(warp, 0, lanes, agree ? lanes : 0);
                          broadcast(warp, 1, lanes, agree);
                        });
}

static Behavior decodeReduction(ModifierReader &modifiers) {
  DataType type = modifiers.takeType("t");
  semantics::Combiner combine =
      semantics::decodeCombiner(modifiers, type, false);
  return makeCollective(takeMembers(modifiers),
                        [=](Warp &warp, const Instruction &, LaneMask lanes) {
                          Words values = gather(warp, 1, lanes);
                          Word result = values[getFirstLane(lanes)];
                          // `.abs` applies to a lone value too.
                          if (type == DataType::F32)
                            result = combine(result, result);
                          forEachLane(lanes & (lanes - 1), [&](unsigned lane) {
                            result = combine(result, values[lane]);
                          });
                          broadcast(warp, 0, lanes, result);
                        });
}

static void elect(Warp &warp, const Instruction &, LaneMask lanes) {
  unsigned leader = getFirstLane(lanes);
  broadcast(warp, 0, lanes, leader);
  broadcast(warp, 1, lanes, 0);
  broadcast(warp, 1, getLaneBit(leader), 1);
}

Behavior decodeCollective(Opcode opcode, ModifierReader &modifiers) {
  switch (opcode) {
  case Opcode::Shfl:
  case Opcode::ShflSync:
    return decodeShuffle(modifiers);
  case Opcode::Vote:
  case Opcode::VoteSync:
    return decodeVote(modifiers);
  case Opcode::MatchSync:
    return decodeMatch(modifiers);
  case Opcode::ReduxSync:
    return decodeReduction(modifiers);
  case Opcode::ElectSync:
    return makeCollective(takeMembers(modifiers), elect);
  case Opcode::Activemask:
    return makeCollective(takeMembers(modifiers),
                          [](Warp &warp, const Instruction &, LaneMask lanes) {
                            broadcast(warp, 0, lanes, lanes);
                          });
  case Opcode::BarWarpSync:
    return makeCollective(takeMembers(modifiers), makeNoEffect().action);
  default:
    return {};
  }
}

} // namespace mlir::ptx::interpreter
