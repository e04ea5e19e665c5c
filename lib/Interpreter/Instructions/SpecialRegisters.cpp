//===- SpecialRegisters.cpp - What special registers hold -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Instructions.h"
#include "llvm/ADT/StringSwitch.h"

namespace mlir::ptx::interpreter {

using VectorReader = Dim3 (*)(const Warp &);
using UniformReader = Word (*)(const Warp &);
using LaneReader = Word (*)(unsigned lane);

static VectorReader findVectorReader(StringRef name) {
  return llvm::StringSwitch<VectorReader>(name)
      .Case("ntid", [](const Warp &warp) { return warp.grid.options.block; })
      .Case("ctaid", [](const Warp &warp) { return warp.block.index; })
      .Case("nctaid", [](const Warp &warp) { return warp.grid.blocks; })
      .Case("clusterid", [](const Warp &warp) { return warp.cluster.index; })
      .Case("nclusterid", [](const Warp &warp) { return warp.grid.clusters; })
      .Case("cluster_ctaid",
            [](const Warp &warp) {
              return unflatten(warp.block.rank, warp.grid.clusterSize);
            })
      .Case("cluster_nctaid",
            [](const Warp &warp) { return warp.grid.clusterSize; })
      .Default(nullptr);
}

static LaneReader findLaneReader(StringRef name) {
  return llvm::StringSwitch<LaneReader>(name)
      .Case("laneid", [](unsigned lane) { return Word(lane); })
      .Case("lanemask_eq", [](unsigned lane) { return Word(1) << lane; })
      .Case("lanemask_lt",
            [](unsigned lane) { return lowBits(allLanes, lane); })
      .Case("lanemask_le",
            [](unsigned lane) { return lowBits(allLanes, lane + 1); })
      .Case("lanemask_ge", [](unsigned lane) { return Word(allLanes) << lane; })
      .Case("lanemask_gt",
            [](unsigned lane) { return Word(allLanes) << (lane + 1); })
      .Default(nullptr);
}

static Word getOwnSharedBytes(const Warp &warp) {
  return warp.block.shared.size() -
         (warp.program.reservedShared ? reservedSharedBytes : 0);
}

static UniformReader findUniformReader(StringRef name) {
  return llvm::StringSwitch<UniformReader>(name)
      .Case("warpid", [](const Warp &warp) { return Word(warp.index); })
      .Case("nwarpid", [](const Warp &) { return Word(64); })
      .Case("smid", [](const Warp &) { return Word(0); })
      .Case("nsmid", [](const Warp &) { return Word(1); })
      .Case("gridid",
            [](const Warp &warp) { return warp.grid.device.launches; })
      .Case(
          "is_explicit_cluster",
          [](const Warp &warp) { return Word(warp.grid.hasExplicitClusters); })
      .Case("cluster_ctarank",
            [](const Warp &warp) { return Word(warp.block.rank); })
      .Case("cluster_nctarank",
            [](const Warp &warp) { return Word(warp.cluster.blocks.size()); })
      // `grid.sync()` finds its memory through these two.
      .Case("envreg1",
            [](const Warp &warp) { return warp.grid.workspace >> 32; })
      .Case("envreg2", [](const Warp &warp) { return warp.grid.workspace; })
      .Case("current_graph_exec", [](const Warp &) { return Word(0); })
      // A size of 0 says that the driver gives blocks no memory of their own.
      .Case("perctamemorysize", [](const Warp &) { return Word(0); })
      .Case("perctamemoryoffset", [](const Warp &) { return Word(0); })
      .Case(
          "dynamic_smem_size",
          [](const Warp &warp) { return warp.grid.options.dynamicSharedBytes; })
      .Case("total_smem_size", getOwnSharedBytes)
      .Case("reserved_smem_offset_cap",
            [](const Warp &) { return reservedSharedBytes; })
      .Case("aggr_smem_size",
            [](const Warp &warp) { return Word(warp.block.shared.size()); })
      .Default(nullptr);
}

/// By how many bits the register shifts the clock, if it is a part of it.
static std::optional<unsigned> findClockShift(StringRef name) {
  return llvm::StringSwitch<std::optional<unsigned>>(name)
      .Case("clock", 0)
      .Case("clock64", 0)
      .Case("globaltimer", 0)
      .Case("globaltimer_lo", 0)
      .Case("clock_hi", 32)
      .Case("globaltimer_hi", 32)
      .Default(std::nullopt);
}

static std::optional<Word> findReservedOffset(StringRef name) {
  return llvm::StringSwitch<std::optional<Word>>(name)
      .Case("reserved_smem_offset_begin", 0)
      .Case("reserved_smem_offset_0", 0)
      .Case("reserved_smem_offset_1", reservedSharedBytes / 2)
      .Case("reserved_smem_offset_end", reservedSharedBytes)
      .Default(std::nullopt);
}

bool needsReservedShared(const ISA::SpecialRegister &special) {
  return findReservedOffset(special.name).has_value();
}

SpecialReader getSpecialReader(const ISA::SpecialRegister &special,
                               unsigned component) {
  StringRef name = special.name;
  if (component == 3)
    return {[](Warp &, unsigned) { return Word(0); }};
  if (name == "tid")
    return {[=](Warp &warp, unsigned lane) {
              return warp.getThreadId(lane).thread[component];
            },
            /*isUniform=*/false};
  if (LaneReader read = findLaneReader(name))
    return {[=](Warp &, unsigned lane) { return read(lane); },
            /*isUniform=*/false};
  if (VectorReader read = findVectorReader(name))
    return {[=](Warp &warp, unsigned) { return read(warp)[component]; }};
  if (UniformReader read = findUniformReader(name))
    return {[=](Warp &warp, unsigned) { return read(warp); }};
  if (std::optional<Word> offset = findReservedOffset(name))
    return {[offset = *offset](Warp &warp, unsigned) {
      return (Word(warp.block.rank) << rankShift) +
             warp.program.reservedShared + offset;
    }};
  if (std::optional<unsigned> shift = findClockShift(name))
    return {[shift = *shift](Warp &warp, unsigned) {
              // A loop that reads the clock is no deadlock, as time passes.
              ++warp.cluster.events;
              return warp.cluster.clock >> shift;
            },
            /*isUniform=*/true, /*showsOrder=*/true};
  return {};
}

} // namespace mlir::ptx::interpreter
