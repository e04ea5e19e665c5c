//===- LaunchControl.cpp - Takes over the work of another cluster ---------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Bulk/Bulk.h"
#include "Instructions/Bulk/Transfer.h"
#include "Schedule/Mbarrier.h"

namespace mlir::ptx::interpreter {

// The low word of a response holds x, y and z in 32, 16 and 16 bits. The high
// word is 1 if a cluster was cancelled.
constexpr uint32_t responseBytes = 16;
constexpr unsigned coordinateShifts[] = {0, 32, 48};
constexpr unsigned coordinateWidths[] = {32, 16, 16};

static void cancelNextCluster(Grid &grid, Buffer &response) {
  std::optional<uint64_t> number = grid.claimCluster();
  if (!number)
    return;
  Word firstBlock = 0;
  for (auto [index, size, shift] :
       llvm::zip_equal(unflatten(*number, grid.clusters), grid.clusterSize,
                       coordinateShifts))
    firstBlock |= Word(index) * size << shift;
  writeBytes(response.data(), sizeof(Word), firstBlock);
  writeBytes(&response[sizeof(Word)], sizeof(Word), 1);
}

static void tryToCancel(Warp &warp, const Instruction &request, unsigned lane,
                        bool tellsAll) {
  std::optional<Word> address =
      getSharedAddress(warp, lane, request.operands[0], "the response");
  std::optional<Word> mbarrier =
      getSharedAddress(warp, lane, request.operands[1]);
  if (!address || !mbarrier ||
      !checkAlignment(warp, lane, "addr", *address, responseBytes))
    return;
  if (*address >> rankShift != warp.block.rank ||
      *mbarrier >> rankShift != warp.block.rank)
    return warp.fail(lane, "the response and the mbarrier must be in the "
                           "thread's own block");

  Receivers receivers;
  for (const ThreadBlock &block : warp.cluster.blocks)
    if (tellsAll || &block == &warp.block)
      receivers.push_back(
          {block.rank,
           block.rank << rankShift | uint32_t(lowBits(*mbarrier, rankShift))});
  Transfer transfer;
  transfer.target = {getAsyncAccess(Access::Write, StateSpace::SharedCluster),
                     {{*address, 0, responseBytes}}};
  transfer.bufferBytes = responseBytes;
  transfer.convert = [&grid = warp.grid](Buffer &response) {
    cancelNextCluster(grid, response);
  };
  issueToBlocks(warp, lane, std::move(transfer), receivers);
}

static Behavior decodeQuery(ModifierReader &modifiers) {
  modifiers.skip({"b128", "b32", "pred", "v4", "get_first_ctaid"});
  bool asksSuccess = modifiers.take("is_canceled");
  unsigned first = modifiers.takeOneOf<unsigned>({{"get_first_ctaid::x", 0},
                                                  {"get_first_ctaid::y", 1},
                                                  {"get_first_ctaid::z", 2}},
                                                 0);
  return makeForEachLane(
      [=](Warp &warp, const Instruction &query, unsigned lane) {
        Word word =
            warp.registers.get(query.operands[1].registers[asksSuccess], lane);
        for (auto [i, result] : llvm::enumerate(query.operands[0].registers)) {
          size_t axis = first + i;
          warp.registers.set(result, lane,
                             axis < 3 ? lowBits(word >> coordinateShifts[axis],
                                                coordinateWidths[axis])
                                      : 0);
        }
      },
      Behavior::Kind::Compute);
}

Behavior decodeLaunchControl(Opcode opcode, ModifierReader &modifiers) {
  if (opcode == Opcode::ClusterlaunchcontrolQueryCancel)
    return decodeQuery(modifiers);
  if (opcode != Opcode::ClusterlaunchcontrolTryCancel)
    return {};
  takeAccess(modifiers);
  modifiers.skip({"async", "mbarrier::complete_tx::bytes", "b128"});
  return showingOrder(makeForEachLane(
      [tellsAll = modifiers.take("multicast::cluster::all")](
          Warp &warp, const Instruction &request, unsigned lane) {
        tryToCancel(warp, request, lane, tellsAll);
      }));
}

} // namespace mlir::ptx::interpreter
