//===- WarpOrder.cpp - What the lanes of a warp know ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Races/WarpOrder.h"

namespace mlir::ptx::interpreter::races {

Reach getReach(MemoryScope scope) {
  if (scope == MemoryScope::Cta)
    return Reach::Block;
  return scope == MemoryScope::Cluster ? Reach::Cluster : Reach::Device;
}

void Stream::commit(LaneMask lanes) {
  // A wait reaches back only a few groups of each lane.
  constexpr size_t maxGroups = 2048;
  if (groups.size() == maxGroups)
    groups.pop_front();
  groups.emplace_back(lanes, issued);
}

void Stream::waitForGroups(LaneMask lanes, Word pending) {
  NarrowWords passed{};
  for (const auto &[members, time] : llvm::reverse(groups)) {
    LaneMask due = 0;
    forEachLane(members & lanes, [&](unsigned lane) {
      due |= passed[lane]++ == pending ? getLaneBit(lane) : 0;
    });
    waitUntil(due, time);
    if ((lanes &= ~due) == 0)
      return;
  }
}

void Stream::waitUntil(LaneMask lanes, Time time) {
  for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
    awaited[lane] =
        std::max(awaited[lane], lanes & getLaneBit(lane) ? time : 0);
}

Stream &WarpOrder::addStream(Unit unit, Timeline number) {
  Stream &stream = *(streams[unsigned(unit)] = std::make_unique<Stream>());
  stream.timeline = number;
  return stream;
}

static LaneTimes getAwaited(const Stream &stream, LaneMask lanes) {
  LaneTimes times;
  while (lanes != 0) {
    Time time = stream.awaited[getFirstLane(lanes)];
    LaneMask same = 0;
    for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
      same |= stream.awaited[lane] == time ? getLaneBit(lane) : 0;
    if (time != 0)
      times = times.join(LaneTimes::get(time, same & lanes));
    lanes &= ~same;
  }
  return times;
}

Knowledge WarpOrder::publish(LaneMask lanes) {
  Knowledge knowledge = known.getJoined(lanes);
  LaneTimes now = LaneTimes::get(time++, lanes | absent);
  LaneTimes synced = now.join(LaneTimes::get(lastSync));
  LaneTimes met = now.join(LaneTimes::get(lastMeeting));
  SmallVector<Advance, numStreams + 1> advances = {{timeline, synced}};
  for (auto [unit, stream] : llvm::enumerate(streams))
    if (stream)
      advances.push_back(
          {stream->timeline,
           getAwaited(*stream, isWarpWide(Unit(unit)) ? allLanes : lanes)});

  Clock &memory = knowledge[Order::Memory];
  Clock &execution = knowledge[Order::Execution];
  bool areSame = memory == execution && synced == met;
  memory.advance(advances);
  advances.front().times = met;
  if (areSame)
    execution = memory;
  else
    execution.advance(advances);
  return knowledge;
}

void WarpOrder::learn(LaneMask lanes, const Knowledge &knowledge) {
  known.join(lanes | ((lanes | absent) == allLanes ? absent : 0), knowledge);
  if (!known.isUniform())
    noteWait();
}

void WarpOrder::meet(LaneMask lanes, LaneMask live, bool ordersMemory) {
  bool isWhole = lanes == live;
  if (isWhole)
    lanes = allLanes;
  if (!isWhole || (ordersMemory ? hasNewsForMemory : hasNewsForExecution)) {
    Knowledge shared = publish(lanes);
    learn(lanes, ordersMemory ? shared : shared.withoutMemoryOrder());
  }
  if (!isWhole)
    return;
  lastMeeting = time++;
  hasNewsForExecution = false;
  if (ordersMemory) {
    lastSync = lastMeeting;
    hasNewsForMemory = false;
  }
}

void WarpOrder::fence(LaneMask lanes, Order from, Order to) {
  Knowledge fenced;
  fenced[to] = publish(lanes)[from];
  learn(lanes, fenced);
}

WarpOrder::Fences &WarpOrder::getFences() {
  if (!fences)
    fences = std::make_unique<Fences>();
  return *fences;
}

// The manual wants a fence in the very thread that signals or polls. But it
// also says that a fence waits until accesses are performed, and programs rely
// on that: all threads fence, and one signals after a barrier. The orders
// DeviceFence and Observed let the halves of a pattern be in different threads.

Knowledge WarpOrder::getAsMemoryOrder(LaneMask lanes, Order order) const {
  Knowledge result;
  known.forEach(lanes, [&](const Knowledge &knowledge, LaneMask) {
    result[Order::Memory].join(knowledge[order]);
  });
  result[Order::Execution] = result[Order::Memory];
  return result;
}

void WarpOrder::releaseFence(LaneMask lanes, Reach reach) {
  Knowledge knowledge = publish(lanes);
  for (unsigned i = 0; i <= unsigned(reach); ++i)
    getFences().released[i].join(lanes, knowledge);
  if (reach == Reach::Device) {
    Knowledge fenced;
    fenced[Order::DeviceFence] = knowledge[Order::Memory];
    learn(lanes, fenced);
  }
}

void WarpOrder::acquireFence(LaneMask lanes, Reach reach) {
  if (reach == Reach::Device)
    learn(lanes, getAsMemoryOrder(lanes, Order::Observed));
  for (unsigned i = 0; fences && i <= unsigned(reach); ++i)
    fences->observed[i].forEach(lanes,
                                [&](const Knowledge &observed, LaneMask same) {
                                  if (!observed.isEmpty())
                                    learn(same, observed);
                                });
}

Knowledge WarpOrder::getFenced(LaneMask lanes, Reach reach) const {
  Knowledge fenced = getAsMemoryOrder(lanes, Order::DeviceFence);
  if (fences)
    fenced.join(fences->released[unsigned(reach)].getJoined(lanes));
  return fenced;
}

void WarpOrder::observe(LaneMask lanes, Reach reach,
                        const Knowledge &released) {
  getFences().observed[unsigned(reach)].join(lanes, released);
  Knowledge heard = released.withoutMemoryOrder();
  heard[Order::Observed].join(released[Order::Memory]);
  learn(lanes, heard);
}

} // namespace mlir::ptx::interpreter::races
