//===- Tcgen05.cpp - Tensor memory and its synchronization ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Tcgen05/Tcgen05.h"

#include "Schedule/Mbarrier.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::ptx::interpreter {

bool checkGroup(Warp &warp, unsigned thread, unsigned groupSize) {
  if (groupSize == 1 || (warp.block.rank ^ 1) < warp.cluster.blocks.size())
    return true;
  warp.fail(thread, "'.cta_group::2' needs a peer block in the cluster");
  return false;
}

static std::string describeColumns(unsigned first, unsigned count) {
  return llvm::formatv("columns {0} to {1}", first, first + count - 1);
}

bool checkCells(Warp &warp, unsigned thread, unsigned rank, Cell first,
                unsigned count) {
  const TensorAllocations &owned = warp.cluster.blocks[rank].tensorAllocations;
  if (first.lane < tensorLanes && owned.covers(first.column, count))
    return true;
  SmallVector<std::string> ranges;
  for (const TensorAllocations::Range &range : owned.ranges)
    ranges.push_back(describeColumns(range.firstColumn, range.numColumns));
  std::string reason =
      first.lane >= tensorLanes
          ? "there are 128 lanes"
          : llvm::formatv("the {0} has allocated {1}",
                          rank == warp.block.rank ? "block" : "peer block",
                          ranges.empty() ? "none" : llvm::join(ranges, " and "))
                .str();
  warp.fail(thread,
            "out-of-bounds access to lane " + Twine(first.lane) + ", " +
                describeColumns(first.column, count) +
                " of tensor memory: " + reason,
            Fault::Kind::IllegalAddress);
  return false;
}

uint8_t *TensorMemoryView::access(Access kind, Cell first,
                                  unsigned count) const {
  if (warp.hasFaulted() || !checkCells(warp, thread, rank, first, count))
    return nullptr;
  return accessMemory(
      warp, {kind, StateSpace::Tensor, Word(count) * cellBytes, cellBytes},
      getTensorOffset(rank, first), thread);
}

void issueToTensorCore(Warp &warp, unsigned thread, AsyncOperation::Step work) {
  warp.cluster.async.issue(
      warp, {AsyncStream::TensorCore, getLaneBit(thread), std::move(work)});
}

static Behavior decodeCommit(ModifierReader &modifiers) {
  takeAccess(modifiers);
  takeGroupSize(modifiers);
  // `sync_restrict` allows an earlier arrival, but a late one is valid too.
  modifiers.skip(
      {"mbarrier::arrive::one", "sync_restrict::shared::read::mma::a", "b64"});
  bool multicasts = modifiers.takeSlot("multicast") != ISA::Modifier::None;
  unsigned maskWidth =
      modifiers.getVariant().has("multicast::cluster::32b") ? 32 : 16;
  return makeForEachLane([=](Warp &warp, const Instruction &commit,
                             unsigned thread) {
    std::optional<Word> address =
        getSharedAddress(warp, thread, commit.operands[0]);
    if (!address)
      return;
    AsyncOperation arrival{AsyncStream::TensorCore, getLaneBit(thread)};
    if (multicasts)
      forEachLane(lowBits(warp.get(commit.operands[1], thread), maskWidth),
                  [&](Word rank) {
                    arrival.mbarriers.push_back(rank << rankShift |
                                                lowBits(*address, rankShift));
                  });
    else
      arrival.mbarriers = {uint32_t(*address)};
    arrival.perform = [thread, all = arrival.mbarriers](Warp &warp, LaneMask) {
      for (uint32_t mbarrier : all)
        updateMbarrier(warp, thread, mbarrier, {1});
    };
    arrival.followsStream = true;
    warp.cluster.async.issue(warp, std::move(arrival));
  });
}

static Behavior decodeWait(ModifierReader &modifiers) {
  auto stream =
      modifiers.takeOneOf<AsyncStream>({{"wait::ld", AsyncStream::TensorLoad},
                                        {"wait::st", AsyncStream::TensorStore}},
                                       AsyncStream::None);
  return makeAligned(modifiers,
                     [=](Warp &warp, const Instruction &, LaneMask lanes) {
                       warp.cluster.async.waitForAll(warp, lanes, stream);
                     });
}

Behavior decodeTcgen05(Opcode opcode, ModifierReader &modifiers) {
  switch (opcode) {
  case Opcode::Tcgen05Alloc:
  case Opcode::Tcgen05Dealloc:
  case Opcode::Tcgen05RelinquishAllocPermit:
    return decodeTcgen05Allocation(opcode, modifiers);
  case Opcode::Tcgen05Ld:
  case Opcode::Tcgen05St:
    return decodeTcgen05Transfer(opcode, modifiers);
  case Opcode::Tcgen05Cp:
    return decodeTcgen05Copy(modifiers);
  case Opcode::Tcgen05Shift:
    return decodeTcgen05Shift(modifiers);
  case Opcode::Tcgen05Mma:
  case Opcode::Tcgen05MmaSp:
  case Opcode::Tcgen05MmaWs:
  case Opcode::Tcgen05MmaWsSp:
    return decodeTcgen05Product(opcode, modifiers);
  case Opcode::Tcgen05Commit:
    return decodeCommit(modifiers);
  case Opcode::Tcgen05Wait:
    return decodeWait(modifiers);
  case Opcode::Tcgen05Fence:
    // The queue keeps the work of the tensor cores in the order of its issue.
    modifiers.skip({"fence::before_thread_sync", "fence::after_thread_sync"});
    return makeNoEffect();
  default:
    return {};
  }
}

} // namespace mlir::ptx::interpreter
