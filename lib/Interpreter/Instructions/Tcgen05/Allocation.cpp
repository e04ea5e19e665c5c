//===- Allocation.cpp - Allocating tensor memory --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each block has a whole tensor memory to itself. The warps of a pair of blocks
// wait for each other, both to allocate and to free.
//
//===----------------------------------------------------------------------===//

#include "Instructions/Tcgen05/Tcgen05.h"
#include "Schedule/Mbarrier.h"
#include "Wording.h"

namespace mlir::ptx::interpreter {

using Range = TensorAllocations::Range;
using Request = TensorAllocations::Request;

constexpr unsigned allocationUnit = 32;

/// The lowest column from which `wanted` fits into all the blocks.
static std::optional<unsigned> findFreeColumns(ArrayRef<ThreadBlock *> blocks,
                                               const Range &wanted) {
  for (unsigned first = 0; first + wanted.numColumns <= tensorColumns;
       first += allocationUnit) {
    auto isInTheWay = [&](const Range &range) {
      return wanted.isExclusive || range.isExclusive ||
             (first < range.firstColumn + range.numColumns &&
              range.firstColumn < first + wanted.numColumns);
    };
    if (llvm::none_of(blocks, [&](const ThreadBlock *block) {
          return llvm::any_of(block->tensorAllocations.ranges, isInTheWay);
        }))
      return first;
  }
  return std::nullopt;
}

static void freeColumns(Warp &warp, const Range &given) {
  auto &ranges = warp.block.tensorAllocations.ranges;
  auto *found = llvm::find_if(ranges, [&](const Range &range) {
    return range.firstColumn == given.firstColumn;
  });
  if (found == ranges.end())
    return warp.fail(0,
                     "no allocation of tensor memory starts at " +
                         formatHex(given.firstColumn),
                     Fault::Kind::IllegalAddress);
  if (found->numColumns != given.numColumns)
    return warp.fail(0, "the allocation has " + Twine(found->numColumns) +
                            " columns, but " + Twine(given.numColumns) +
                            " are freed");
  if (found->isExclusive != given.isExclusive)
    return warp.fail(0, "'.exclusive' must be on both or neither of "
                        "'tcgen05.alloc' and 'tcgen05.dealloc'");
  ranges.erase(found);
}

static void takeColumns(Warp &warp, const Request &request) {
  warp.block.tensorMemory.resize(size_t(tensorLanes) * tensorColumns *
                                 cellBytes);
  warp.block.tensorAllocations.ranges.push_back(request.range);
  if (uint8_t *bytes = accessMemory(
          warp, {Access::Write, StateSpace::Shared, 4, 4}, request.result, 0))
    writeBytes(bytes, 4, request.range.firstColumn);
}

/// Carries out a request, with its peer's, and lets their warps go on. Says
/// whether that was possible. `running` is the warp whose turn it is.
static bool serve(ThreadBlock &block, Request &request, Warp &running) {
  SmallVector<ThreadBlock *, 2> blocks = {&block};
  SmallVector<Request *, 2> requests = {&request};
  if (request.isForPair) {
    blocks.push_back(&block.cluster.blocks[block.rank ^ 1]);
    auto &waiting = blocks.back()->tensorAllocations.requests;
    requests.push_back(llvm::find_if(waiting, [&](const Request &other) {
      return other.isForPair && other.frees == request.frees;
    }));
    if (requests.back() == waiting.end())
      return false;
    if (requests.back()->range.numColumns != request.range.numColumns) {
      running.fail(0, "the blocks of a pair must give the same number of "
                      "columns; found " +
                          Twine(request.range.numColumns) + " and " +
                          Twine(requests.back()->range.numColumns));
      return false;
    }
  }
  std::optional<unsigned> first = findFreeColumns(blocks, request.range);
  if (!request.frees && !first)
    return false;

  for (auto [owner, own] : llvm::zip(blocks, requests)) {
    Warp &warp = owner->warps[own->range.warp];
    if (own->frees) {
      freeColumns(warp, own->range);
    } else {
      own->range.firstColumn = *first;
      takeColumns(warp, *own);
    }
    owner->tensorAllocations.requests.erase(own);
    warp.atBarrier = 0;
    // The scheduler moves the running warp on.
    if (&warp != &running)
      warp.advance(allLanes);
  }
  return true;
}

/// Makes the warp wait until its request is served, which may be at once.
static void submit(Warp &warp, const Request &request) {
  auto &requests = warp.block.tensorAllocations.requests;
  requests.push_back(request);
  warp.atBarrier = allLanes;
  ++warp.cluster.events;
  while (!warp.hasFaulted() && llvm::any_of(requests, [&](Request &waiting) {
    return serve(warp.block, waiting, warp);
  }))
    ;
}

static bool checkColumnCount(Warp &warp, const Range &range) {
  unsigned count = range.numColumns;
  if (count >= allocationUnit && count <= tensorColumns &&
      (range.isExclusive ? count % allocationUnit == 0
                         : llvm::isPowerOf2_32(count)))
    return true;
  warp.fail(0, Twine("the number of columns must be a ") +
                   (range.isExclusive ? "multiple of 32" : "power of two") +
                   " from 32 to 512; found " + Twine(count));
  return false;
}

Behavior decodeTcgen05Allocation(Opcode opcode, ModifierReader &modifiers) {
  unsigned groupSize = takeGroupSize(modifiers);
  if (opcode == Opcode::Tcgen05RelinquishAllocPermit)
    return makeAligned(modifiers,
                       [](Warp &warp, const Instruction &, LaneMask) {
                         warp.block.tensorAllocations.hasPermit = false;
                       });

  takeAccess(modifiers);
  modifiers.take("b32");
  bool isExclusive = modifiers.take("exclusive");
  bool frees = opcode == Opcode::Tcgen05Dealloc;
  return makeAligned(modifiers, [=](Warp &warp, const Instruction &instruction,
                                    LaneMask lanes) {
    Range range{0, uint32_t(warp.get(instruction.operands[1], 0)), isExclusive,
                warp.currentPc, warp.index};
    if (!checkGroup(warp, 0, groupSize) || !checkColumnCount(warp, range))
      return;
    if (frees) {
      // The warp's own pending loads and stores finish before it frees memory.
      for (AsyncStream stream :
           {AsyncStream::TensorLoad, AsyncStream::TensorStore})
        warp.cluster.async.waitForAll(warp, lanes, stream);
      // Observers must see the loads of other warps while the memory exists.
      for (Warp &other : warp.block.warps)
        warp.cluster.async.waitForAll(other, allLanes, AsyncStream::TensorLoad);
      range.firstColumn = warp.get(instruction.operands[0], 0);
      return submit(warp, {range, true, groupSize == 2, 0});
    }
    if (!warp.block.tensorAllocations.hasPermit)
      return warp.fail(0, "the block allocates tensor memory after "
                          "'tcgen05.relinquish_alloc_permit'");
    if (std::optional<Word> result = getSharedAddress(
            warp, 0, instruction.operands[0], "the result of 'tcgen05.alloc'"))
      submit(warp, {range, false, groupSize == 2, *result});
  });
}

} // namespace mlir::ptx::interpreter
