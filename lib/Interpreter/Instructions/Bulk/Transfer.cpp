//===- Transfer.cpp - A copy or reduction in flight -----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Instructions/Bulk/Transfer.h"

#include "Schedule/Mbarrier.h"
#include "Wording.h"

namespace mlir::ptx::interpreter {

namespace {
/// A transfer with the data that it has read.
class PendingTransfer {
public:
  PendingTransfer(Transfer transfer, unsigned lane)
      : transfer(std::move(transfer)), lane(lane) {}

  void read(Warp &warp);
  /// With a rank, writes at the same place in that block's shared memory.
  void write(Warp &warp, std::optional<unsigned> rank = std::nullopt) const;
  void deliver(Warp &warp, const Receiver &receiver) const;

private:
  Transfer transfer;
  unsigned lane;
  Buffer data;
  bool isInvalid = false;
};
} // namespace

static std::unique_lock<std::mutex> lockIfStrong(Warp &warp,
                                                 const MemoryAccess &access) {
  return warp.grid.lockOrder(access.isStrong() &&
                             access.space == StateSpace::Global);
}

void PendingTransfer::read(Warp &warp) {
  data.assign(transfer.bufferBytes, 0);
  for (size_t i = 0; transfer.fill != 0 && i < data.size(); i += 2)
    writeBytes(&data[i], 2, transfer.fill);

  MemoryAccess access = transfer.source.access;
  auto lock = lockIfStrong(warp, access);
  for (const Run &run : transfer.source.runs) {
    access.size = run.size;
    const uint8_t *bytes = accessMemory(warp, access, run.address, lane);
    if (!bytes)
      return;
    std::copy_n(bytes, run.size, &data[run.offset]);
    isInvalid |= transfer.checksValidity &&
                 llvm::is_contained(ArrayRef(bytes, run.size), 0xff);
  }
  if (transfer.convert)
    transfer.convert(data);
}

static void reduce(const Reduction &reduction, ArrayRef<uint8_t> operands,
                   uint8_t *bytes) {
  unsigned size = reduction.elementBytes;
  for (size_t i = 0; i < operands.size(); i += size)
    writeBytes(bytes + i, size,
               reduction.combine(readBytes(bytes + i, size),
                                 readBytes(&operands[i], size)));
}

void PendingTransfer::write(Warp &warp, std::optional<unsigned> rank) const {
  MemoryAccess access = transfer.target.access;
  auto lock = lockIfStrong(warp, access);
  for (const Run &run : transfer.target.runs) {
    access.size = run.size;
    Word address =
        rank ? Word(*rank) << rankShift | lowBits(run.address, rankShift)
             : run.address;
    uint8_t *bytes = accessMemory(warp, access, address, lane);
    if (!bytes)
      return;
    ArrayRef<uint8_t> values = ArrayRef(data).slice(run.offset, run.size);
    if (transfer.reduction.combine)
      reduce(transfer.reduction, values, bytes);
    else
      llvm::copy(values, bytes);
  }
}

void PendingTransfer::deliver(Warp &warp, const Receiver &receiver) const {
  write(warp, receiver.rank);
  MbarrierUpdate update;
  update.completedBytes = transfer.bufferBytes;
  update.reports = isInvalid;
  if (warp.hasFaulted())
    return;
  std::optional<Mbarrier> before =
      updateMbarrier(warp, lane, receiver.mbarrier, update);
  if (before && transfer.checksValidity && !before->isLayoutV1)
    warp.fail(lane, "a report needs an mbarrier with '.layout::v1'");
}

void issueToGroup(Warp &warp, unsigned lane, Transfer transfer) {
  auto pending = std::make_shared<PendingTransfer>(std::move(transfer), lane);
  warp.cluster.async.issue(
      warp, {AsyncStream::BulkGroup, getLaneBit(lane),
             [pending](Warp &warp, LaneMask) { pending->write(warp); },
             [pending](Warp &warp, LaneMask) { pending->read(warp); }});
}

void issueToBlocks(Warp &warp, unsigned lane, Transfer transfer,
                   const Receivers &receivers) {
  AsyncOperation operation{AsyncStream::None, getLaneBit(lane)};
  operation.perform = [pending = PendingTransfer(std::move(transfer), lane),
                       receivers](Warp &warp, LaneMask) mutable {
    pending.read(warp);
    for (const Receiver &receiver : receivers)
      if (!warp.hasFaulted())
        pending.deliver(warp, receiver);
  };
  for (const Receiver &receiver : receivers)
    operation.mbarriers.push_back(receiver.mbarrier);
  warp.cluster.async.issue(warp, std::move(operation));
}

void issueUntracked(Warp &warp, unsigned lane, Transfer transfer) {
  AsyncOperation operation{AsyncStream::None, getLaneBit(lane)};
  operation.perform = [pending = PendingTransfer(std::move(transfer), lane)](
                          Warp &warp, LaneMask) mutable {
    pending.read(warp);
    if (!warp.hasFaulted())
      pending.write(warp);
  };
  warp.cluster.async.issue(warp, std::move(operation));
}

Signalling::Signalling(ModifierReader &modifiers)
    : mbarrier(findOperand(modifiers.getVariant(), "mbar")),
      signalsPair(modifiers.take("cta_group::2")),
      // The manual does not say which element a check `per_16bytes` samples.
      checksValidity(
          modifiers.take("mbarrier::report::validity::per_element::ff")) {
  bool isWide = modifiers.take("multicast::cluster::32b");
  blockMask =
      findOperand(modifiers.getVariant(), isWide ? "ctaMask32" : "ctaMask");
  blockMaskBits = isWide ? UINT32_MAX : UINT16_MAX;
  modifiers.skip({"mbarrier::complete_tx::bytes", "mbarrier::report::disabled",
                  "multicast::cluster", "multicast::cluster::16b",
                  "cta_group::1", "bulk_group"});
}

std::optional<Receivers>
Signalling::findReceivers(Warp &warp, const Instruction &instruction,
                          unsigned lane, Word target) const {
  assert(mbarrier && "the instruction signals no mbarrier");
  const Operand &operand = instruction.operands[*mbarrier];
  std::optional<Word> address = getSharedAddress(warp, lane, operand);
  if (!address)
    return std::nullopt;
  unsigned ownerRank = *address >> rankShift, targetRank = target >> rankShift;
  auto fail = [&](const Twine &message) {
    warp.fail(lane, message);
    return std::nullopt;
  };

  if (!blockMask) {
    if (operand.space == StateSpace::Shared && targetRank != warp.block.rank)
      return fail("the destination is in another block, which only "
                  "'.shared::cluster' reaches");
    if ((ownerRank ^ targetRank) > unsigned(signalsPair))
      return fail("the destination is in the block of rank " +
                  Twine(targetRank) + ", but the mbarrier in that of rank " +
                  Twine(ownerRank));
    return Receivers{{targetRank, uint32_t(*address)}};
  }

  Word ranks = warp.get(instruction.operands[*blockMask], lane) & blockMaskBits;
  if (ranks >> warp.cluster.blocks.size())
    return fail("ctaMask is " + formatHex(ranks) + ", but the cluster has " +
                Twine(warp.cluster.blocks.size()) + " blocks");
  Receivers receivers;
  forEachLane(ranks, [&](unsigned rank) {
    unsigned signalled = signalsPair ? (rank & ~1U) | (ownerRank & 1) : rank;
    receivers.push_back({rank, signalled << rankShift |
                                   uint32_t(lowBits(*address, rankShift))});
  });
  return receivers;
}

void Signalling::issue(Warp &warp, const Instruction &instruction,
                       unsigned lane, Word target, Transfer transfer) const {
  transfer.checksValidity = checksValidity;
  if (auto receivers = findReceivers(warp, instruction, lane, target))
    issueToBlocks(warp, lane, std::move(transfer), *receivers);
}

bool checkAlignment(Warp &warp, unsigned lane, StringRef operand, Word address,
                    Word alignment) {
  if (address % alignment == 0)
    return true;
  warp.fail(lane,
            operand + " is " + formatHex(address) +
                ", but must be a multiple of " + Twine(alignment),
            Fault::Kind::MisalignedAddress);
  return false;
}

bool checkGlobal(Warp &warp, unsigned lane, const Operand &address) {
  if (address.space != StateSpace::Generic)
    return true;
  StateSpace space =
      warp.program.addressMap.getSpaceOf(warp.getAddress(address, lane));
  if (space == StateSpace::Global)
    return true;
  warp.fail(lane,
            "the address must be in global memory; found " +
                ISA::getName(space),
            Fault::Kind::IllegalAddress);
  return false;
}

} // namespace mlir::ptx::interpreter
