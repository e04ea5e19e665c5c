//===- Lifetimes.cpp - What must end before a block does ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Races/Lifetimes.h"

namespace mlir::ptx::interpreter::races {

void Lifetimes::noteAccess(const ThreadEvent &access, LaneMask lanes,
                           const Knowledge &knowledge, const ThreadBlock &owner,
                           StateSpace space, Word address) {
  const Event &event = access.event;
  bool isRemote = event.rank != owner.rank;
  // Of a block's own operations, only bulk copies outlive its threads.
  bool isBulk = !event.isOnMbarrier && (event.unit == Unit::BulkRead ||
                                        event.unit == Unit::Signalling);
  if (!isRemote && !isBulk)
    return;
  Block &block = blocks[owner.rank];
  if (isRemote && !order.knowsBlock(knowledge[Order::Execution], owner.rank))
    reports.reportAbsentBlock(access, owner.index, space, address, false);
  else if (block.hasExited)
    reports.reportAbsentBlock(access, owner.index, space, address, true);
  else
    block.visits[{event.timeline, event.pc}] = {access, lanes, space, address};
}

/// A block stays as long as any of its threads, so it is enough that one of
/// them knows of an access.
void Lifetimes::finishBlock(const ThreadBlock &block) {
  blocks[block.rank].hasExited = true;
  const Clock &known = order.getExited(block.rank)[Order::Execution];
  for (auto &[key, visit] : blocks[block.rank].visits) {
    const Event &event = visit.access.event;
    if (LaneMask late =
            visit.lanes & ~known.get(event.timeline).getLanesAt(event.time))
      reports.reportAbsentBlock({event, getFirstLane(late)}, block.index,
                                visit.space, visit.address, true);
  }
}

void Lifetimes::countBytes(const MbarrierEvent &event,
                           function_ref<ThreadEvent()> describe) {
  int64_t bytes = -event.after.transactions;
  if (bytes > 0 && event.update.completedBytes != 0) {
    surpluses[event.address] = {describe(), bytes};
    return;
  }
  auto known = surpluses.find(event.address);
  if (known == surpluses.end())
    return;
  if (event.kind != MbarrierEvent::Kind::Update)
    reports.reportExtraBytes(known->second.delivery, event.address,
                             known->second.bytes);
  if (event.kind != MbarrierEvent::Kind::Update || bytes <= 0)
    surpluses.erase(known);
  else
    known->second.bytes = bytes;
}

void Lifetimes::finishCluster() {
  for (const auto &[mbarrier, surplus] : surpluses)
    reports.reportExtraBytes(surplus.delivery, mbarrier, surplus.bytes);
}

} // namespace mlir::ptx::interpreter::races
