//===- History.cpp - Checks accesses against earlier ones -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Races/History.h"

#include "ptx/Semantics/Simd.h"

namespace mlir::ptx::interpreter::races {

static bool isRace(FindingKind kind) {
  return kind == FindingKind::Race || kind == FindingKind::AsyncRace;
}

static Conflict makeConflict(FindingKind kind, const Judge &judge,
                             unsigned lane, const Event &earlier,
                             unsigned earlierLane, Word address) {
  bool isExecuted =
      judge.getKnownLanes(earlier, Order::Execution) & getLaneBit(earlierLane);
  return {kind,
          {judge.current, lane},
          {earlier, earlierLane},
          judge.space,
          address,
          isExecuted};
}

/// The work of one call of `add`. Neighbouring cells mostly hold the same few
/// events, so each event is judged once, and a cell then costs a few
/// comparisons.
class History::Visit {
public:
  Visit(History &history, const ShadowedAccess &access, uint32_t index,
        const Judge &judge)
      : history(history), access(access), judge(judge),
        events(&history.events[0]), judgement(history.judgement), index(index) {
    events[0].judgedBy = judgement;
  }

  void read();
  void write();
  void accessStrongly();

private:
  /// One cell of one lane.
  struct Place {
    Cell &cell;
    unsigned lane;
    Word offset, size;
  };

  template <typename Visitor>
  LLVM_ATTRIBUTE_ALWAYS_INLINE void forEachPlace(LaneMask lanes,
                                                 Visitor visit) {
    const AccessEvent &event = access.event;
    const Word size = event.access.size, mask = event.addressMask;
    const Word bias = event.addressBias + access.base;
    const Word *addresses = event.givenAddresses.data();
    const unsigned shift = llvm::countr_zero(size);
    const uint32_t stamp = Stamp::get(index, access.thread.value_or(0)).bits;
    const unsigned laneMask = access.thread ? 0 : ISA::warpSize - 1;
    Shadow &shadow = access.shadow;
    auto getBegin = [&] {
      return (addresses[getFirstLane(lanes)] & mask) - bias;
    };
    while (lanes != 0) {
      Word begin = getBegin();
      Cell *cells = shadow.getCellsOfSize(begin, size);
      if (!cells || begin & (size - 1)) {
        unsigned lane = getFirstLane(lanes);
        shadow.forEachCell(begin, begin + size,
                           [&](Cell &cell, Word offset, Word cellBytes) {
                             visit(Place{cell, lane, offset, cellBytes},
                                   Stamp{stamp | (lane & laneMask)});
                           });
        lanes &= lanes - 1;
        continue;
      }
      // Mostly a lane has one cell, in the same page as the lane before it.
      const Word withinPage = Shadow::pageBytes - size;
      const Word page = begin & ~withinPage;
      do {
        unsigned lane = getFirstLane(lanes);
        visit(Place{cells[(begin - page) >> shift], lane, begin, size},
              Stamp{stamp | (lane & laneMask)});
        lanes &= lanes - 1;
      } while (lanes != 0 && ((begin = getBegin()) & ~withinPage) == page);
    }
  }

  LLVM_ATTRIBUTE_ALWAYS_INLINE Event &getJudged(Stamp stamp) {
    Event &event = events[stamp.getEvent()];
    if (event.judgedBy != judgement) {
      event.judgedBy = judgement;
      judge.assess(event);
    }
    return event;
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE bool isHarmless(Stamp stamp, Stamp own) {
    const Event &event = getJudged(stamp);
    return (event.harmless |
            (event.harmlessToSelf & getLaneBit(own.getLane()))) &
           getLaneBit(stamp.getLane());
  }
  static void insert(Cell &cell, unsigned slot, Stamp own) {
    Stamp displaced = cell.others[Cell::Latest];
    if (slot != Cell::OtherLane || displaced.getLane() != own.getLane())
      cell.others[slot] = displaced;
    cell.others[Cell::Latest] = own;
  }

  void checkWrites(const Place &place, Stamp own);
  /// Says whether the two may be writes of the same value.
  bool examine(const Place &place, Stamp earlier, Stamp own);
  bool hasOrderedTwin(const Cell &cell, Stamp own);
  LaneMask findIdleLanes() const;
  bool storesSameValue(unsigned lane, unsigned otherLane) const;

  History &history;
  const ShadowedAccess &access;
  const Judge &judge;
  Event *events;
  const uint32_t judgement, index;
};

bool History::Visit::storesSameValue(unsigned lane, unsigned otherLane) const {
  // The lanes of other instructions overlap only to replicate their data.
  const Warp *warp = access.storingWarp;
  if (!warp)
    return true;
  ArrayRef<Register> sources =
      warp->program.code[judge.current.pc].operands[1].registers;
  unsigned bits = 8 * access.event.access.size / sources.size();
  return llvm::all_of(sources, [&](Register source) {
    return lowBits(warp->registers.get(source, lane) ^
                       warp->registers.get(source, otherLane),
                   bits) == 0;
  });
}

/// Whether a reader has in order one of the writes that stored the same value.
bool History::Visit::hasOrderedTwin(const Cell &cell, Stamp own) {
  return events[cell.write.getEvent()].isInWarpOf(judge.current) ||
         llvm::any_of(cell.others, [&](Stamp other) {
           return events[other.getEvent()].kind == Access::Write &&
                  isHarmless(other, own);
         });
}

LLVM_ATTRIBUTE_NOINLINE bool History::Visit::examine(const Place &place,
                                                     Stamp stamp, Stamp own) {
  Event &earlier = events[stamp.getEvent()];
  unsigned earlierLane = stamp.getLane(), lane = own.getLane();
  std::optional<FindingKind> kind = judge.decide(earlier, earlierLane, lane);
  if (!kind) {
    earlier.harmless |= isWarpWide(earlier.unit) ? allLanes : 0;
    return false;
  }
  // A write that has been read since has reached the memory.
  if (kind == FindingKind::ProxyFence && judge.current.kind == Access::Write &&
      place.cell.others[Cell::Latest].bits != 0)
    kind = FindingKind::Refill;
  // A load gets the same value before and after a store that changes nothing.
  auto isIdle = [](const Event &store, unsigned storeLane, const Event &load) {
    return store.idleLanes & getLaneBit(storeLane) && !load.writes() &&
           store.cluster != load.cluster;
  };
  if (kind == FindingKind::Race &&
      (isIdle(earlier, earlierLane, judge.current) ||
       isIdle(judge.current, lane, earlier)))
    kind = FindingKind::SameValue;
  Conflict conflict = makeConflict(*kind, judge, lane, earlier, earlierLane,
                                   access.base + place.offset);
  bool isStore = judge.current.kind == Access::Write;
  if (isRace(*kind) && stamp.getEvent() == index) {
    if (isStore && storesSameValue(lane, earlierLane)) {
      conflict.kind = FindingKind::SameValue;
      earlier.isDuplicate = true;
    }
  } else if (isRace(*kind) && isStore &&
             (earlier.kind == Access::Write ||
              (!earlier.writes() && !isHarmless(place.cell.write, own)))) {
    const uint8_t *bytes =
        access.event.bytes[place.lane] +
        (conflict.address - access.event.getAddress(place.lane));
    history.suspects.push_back(
        {conflict, index, bytes, {bytes, bytes + place.size}});
    return true;
  } else if (isRace(*kind) && !judge.current.writes() && earlier.isDuplicate &&
             hasOrderedTwin(place.cell, own)) {
    conflict.kind = FindingKind::SameValue;
  } else if (kind != FindingKind::Refill || !earlier.writes()) {
    // Its other cells would only repeat the report.
    earlier.harmless |= getLaneBit(earlierLane);
  }
  history.reports.report(conflict);
  return false;
}

LLVM_ATTRIBUTE_NOINLINE void History::Visit::checkWrites(const Place &place,
                                                         Stamp own) {
  const Cell &cell = place.cell;
  if (!isHarmless(cell.write, own))
    examine(place, cell.write, own);
  if (cell.write.bits & Stamp::strongWritesFlag)
    for (Stamp other : cell.others)
      if (!isHarmless(other, own))
        examine(place, other, own);
}

/// The lanes that have the same address as the lane before.
LLVM_ATTRIBUTE_ALWAYS_INLINE static LaneMask
findRepeats(const Words &addresses) {
  Words before;
  before[0] = ~addresses[0];
  std::copy_n(addresses.begin(), ISA::warpSize - 1, before.begin() + 1);
  LaneMask repeats = 0;
  for (unsigned lane = 0; lane < ISA::warpSize; ++lane)
    repeats |= addresses[lane] == before[lane] ? getLaneBit(lane) : 0;
  return repeats;
}

void History::Visit::read() {
  // Two readers of a broadcast stand for all: one differs from any writer.
  static const auto find = semantics::vectorize<findRepeats>();
  LaneMask lanes = access.lanes;
  if (lanes == allLanes) {
    LaneMask repeats = find(access.event.givenAddresses);
    lanes &= ~(repeats & repeats << 1);
  }
  // The bits of a stamp but its lane, if all of that event is harmless.
  uint32_t harmlessWrite = 0;
  uint32_t displaced = 0, slot = Cell::Latest;
  forEachPlace(lanes, [&](const Place &place, Stamp own) {
    Cell &cell = place.cell;
    if (uint32_t write = cell.write.bits >> Stamp::laneBits;
        write != harmlessWrite) {
      if (!(cell.write.bits & Stamp::strongWritesFlag) &&
          getJudged(cell.write).harmless == allLanes)
        harmlessWrite = write;
      else
        checkWrites(Place(place), own);
    }
    if (Stamp latest = cell.others[Cell::Latest];
        latest.getEvent() != displaced) {
      displaced = latest.getEvent();
      slot = getJudged(latest).slot;
    }
    insert(cell, slot, own);
  });
}

LaneMask History::Visit::findIdleLanes() const {
  const Warp &warp = *access.storingWarp;
  ArrayRef<Register> sources =
      warp.program.code[judge.current.pc].operands[1].registers;
  unsigned size = access.event.access.size / sources.size();
  LaneMask idle = access.lanes;
  for (auto [number, source] : llvm::enumerate(sources)) {
    Words values = warp.registers.read(source);
    forEachLane(idle, [&, offset = number * size](unsigned lane) {
      if (readBytes(access.event.bytes[lane] + offset, size) !=
          lowBits(values[lane], 8 * size))
        idle &= ~getLaneBit(lane);
    });
  }
  return idle;
}

void History::Visit::write() {
  if (access.storingWarp && judge.space == StateSpace::Global)
    events[index].idleLanes |= findIdleLanes();
  forEachPlace(access.lanes, [&](const Place &place, Stamp own) {
    Cell &cell = place.cell;
    Cell next{own, {}};
    if (!isHarmless(cell.write, own) && examine(Place(place), cell.write, own))
      next.others[Cell::OtherBlock] = cell.write;
    for (Stamp other : cell.others)
      if (other.bits != 0 && !isHarmless(other, own))
        examine(Place(place), other, own);
    cell = next;
  });
}

void History::Visit::accessStrongly() {
  bool writes = judge.current.writes();
  forEachPlace(access.lanes, [&](const Place &place, Stamp own) {
    Cell &cell = place.cell;
    if (!isHarmless(cell.write, own))
      examine(place, cell.write, own);
    for (Stamp &other : cell.others) {
      if (other.bits == 0)
        continue;
      const Event &earlier = events[other.getEvent()];
      if (!isHarmless(other, own))
        examine(place, other, own);
      // A write that is observed comes before all that follows the observer.
      else if (access.observes && earlier.writes() &&
               judge.isMorallyStrong(earlier))
        other = {};
    }
    insert(cell, getJudged(cell.others[Cell::Latest]).slot, own);
    cell.write.bits |= writes ? Stamp::strongWritesFlag : 0;
  });
}

void History::add(const ShadowedAccess &access, uint32_t index,
                  const Judge &judge) {
  Visit visit(*this, access, index, judge);
  if (judge.current.scope)
    visit.accessStrongly();
  else if (judge.current.writes())
    visit.write();
  else
    visit.read();
}

void History::erase(Shadow &shadow, Word begin, Word end, const Judge &judge) {
  uint32_t harmlessEvent = 0;
  auto check = [&](Stamp stamp, Word offset) {
    if (stamp.getEvent() == 0 || stamp.getEvent() == harmlessEvent)
      return;
    const Event &earlier = events[stamp.getEvent()];
    if (auto kind = judge.decide(earlier, stamp.getLane(), 0))
      reports.report(
          makeConflict(*kind, judge, 0, earlier, stamp.getLane(), offset));
    harmlessEvent = stamp.getEvent();
  };
  for (Word stop = 0; begin < end; begin = stop) {
    stop = std::min(end, llvm::alignTo(begin + 1, Shadow::pageBytes));
    if (!shadow.isTouched(begin))
      continue;
    shadow.forEachCell(begin, stop, [&](Cell &cell, Word offset, Word) {
      check(cell.write, offset);
      for (Stamp other : cell.others)
        check(other, offset);
      cell = {};
    });
  }
}

void History::compareValues() {
  bool hasChanged = false;
  for (const Suspect &suspect : suspects) {
    if (!llvm::equal(suspect.oldBytes,
                     ArrayRef(suspect.bytes, suspect.oldBytes.size()))) {
      reports.report(suspect.conflict);
      hasChanged = true;
    }
  }
  for (size_t i = 0; !hasChanged && i < suspects.size(); ++i) {
    suspects[i].conflict.kind = FindingKind::SameValue;
    events[suspects[i].event].isDuplicate = true;
    reports.report(suspects[i].conflict);
  }
  suspects.clear();
}

} // namespace mlir::ptx::interpreter::races
