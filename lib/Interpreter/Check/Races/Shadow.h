//===- Shadow.h - The latest accesses to each byte ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_CHECK_RACES_SHADOW_H
#define PTX_LIB_INTERPRETER_CHECK_RACES_SHADOW_H

#include "Check/Races/WarpOrder.h"
#include "Program.h"

namespace mlir::ptx::interpreter::races {

/// What the lanes of one access have in common.
struct Event {
  /// Operations on an mbarrier conflict only with what replaces it.
  bool writes() const {
    return isOnMbarrier ? kind == Access::Write : ISA::writes(kind);
  }
  bool isAsync() const { return unit != Unit::Thread; }
  bool isInWarpOf(const Event &other) const {
    return cluster == other.cluster && warp == other.warp;
  }
  Reach getDistance(const Event &other) const {
    if (cluster != other.cluster)
      return Reach::Device;
    return rank == other.rank ? Reach::Block : Reach::Cluster;
  }

  /// The timeline of an operation until it has signalled its mbarrier.
  static constexpr Timeline unsignalled = ~Timeline(0);

  /// Who made it: the number of a warp is that within its cluster.
  uint32_t cluster = 0;
  uint16_t warp = 0;
  uint8_t rank = 0;
  Unit unit = Unit::Thread;
  /// When it has ended.
  Timeline timeline = 0;
  Time time = 0;
  /// The time of its warp when it was issued.
  Time issueTime = 0;

  Pc pc = 0;
  /// An index into the table of call stacks.
  uint32_t calls = 0;
  uint32_t size = 0;
  Access kind = Access::None;
  Proxy proxy = Proxy::Generic;
  /// The scope of a strong access.
  std::optional<Reach> scope;
  bool isOnMbarrier = false;
  /// The whole warp makes it together, as for `ldmatrix`.
  bool isCollective = false;
  /// It stored a value that an unordered write stored too.
  bool isDuplicate = false;
  /// The lanes of a weak `st` to global memory that store what is there.
  LaneMask idleLanes = 0;

  // How it stands to the access with the number `judgedBy`.
  /// Where a cell keeps it once that access has displaced it.
  uint8_t slot = 0;
  uint32_t judgedBy = 0;
  /// Its lanes that are no hazard to any lane, and those that are none to the
  /// lane of the same number.
  LaneMask harmless = 0, harmlessToSelf = 0;
};

/// An event and one of its lanes. The event 0 stands for none.
struct Stamp {
  static constexpr unsigned laneBits = 5, eventShift = laneBits + 1;
  static constexpr uint32_t maxEvents = 1U << (32 - eventShift);
  /// In the stamp of a cell's write: the other slots may hold writes too.
  static constexpr uint32_t strongWritesFlag = 1U << laneBits;

  static Stamp get(uint32_t event, unsigned lane) {
    return {event << eventShift | lane};
  }
  uint32_t getEvent() const { return bits >> eventShift; }
  unsigned getLane() const { return bits % ISA::warpSize; }

  uint32_t bits = 0;
};

/// The history of bytes that have always been accessed together.
struct Cell {
  /// Reads and strong writes need no order among themselves, so any number may
  /// matter to a later write. A cell keeps the latest, and the last ones that
  /// were displaced from each distance.
  enum Slot : uint8_t { Latest, OtherLane, OtherWarp, OtherBlock, NumSlots };

  /// The latest weak write.
  Stamp write;
  std::array<Stamp, NumSlots> others;
};

/// The cells of one piece of memory. A page has none until it is touched, and
/// then as few as its accesses allow.
class Shadow {
public:
  static constexpr unsigned pageShift = 8, pageBytes = 1 << pageShift;

  explicit Shadow(Word size);

  /// Calls `visit(cell, offset, size)` for each cell of the range.
  template <typename Visitor>
  LLVM_ATTRIBUTE_ALWAYS_INLINE void forEachCell(Word begin, Word end,
                                                Visitor visit) {
    do {
      Page &page = pages[begin >> pageShift];
      Word stop = std::min(end, (begin | (pageBytes - 1)) + 1);
      if (LLVM_UNLIKELY(!page.cells || (begin | stop) & (page.cellBytes - 1)))
        divide(page, begin | stop);
      Word cellBytes = page.cellBytes;
      Cell *cell = page.cells + (begin % pageBytes >> page.cellShift);
      do
        visit(*cell++, begin, cellBytes);
      while ((begin += cellBytes) < stop);
    } while (begin < end);
  }
  /// The cells of the page with this offset, if each has just `size` bytes.
  Cell *getCellsOfSize(Word offset, Word size) const {
    const Page &page = pages[offset >> pageShift];
    return page.cellBytes == size ? page.cells : nullptr;
  }
  bool isTouched(Word offset) const { return pages[offset >> pageShift].cells; }
  /// The cells of each touched page.
  auto getCells() {
    return llvm::map_range(touched, [](OwnedCells &owned) {
      return MutableArrayRef<Cell>(owned);
    });
  }
  void clear();

private:
  struct Page {
    Cell *cells;
    uint16_t cellBytes, cellShift;
    /// An index into `touched`.
    uint32_t owner;
  };
  using OwnedCells = std::vector<Cell>;

  /// Makes the cells small enough that `boundaries` is a multiple of their
  /// size.
  void divide(Page &page, Word boundaries);

  /// The host provides only the parts of this table that are used.
  std::unique_ptr<Page[], decltype(&std::free)> pages;
  std::vector<OwnedCells> touched;
};

/// The events that cells refer to.
class EventTable {
public:
  EventTable() : events(1) { events.front().harmless = allLanes; }

  Event &operator[](uint32_t index) { return events[index]; }
  uint32_t add(const Event &event);

  /// Whether it is time to look for events that are no longer needed.
  bool isFull() const { return unused.empty() && events.size() >= limit; }
  /// Frees all events but those of these shadows, and forgets all judgements.
  void collect(ArrayRef<Shadow *> shadows);

private:
  static constexpr size_t minLimit = 2048;

  std::vector<Event> events;
  std::vector<uint32_t> unused;
  size_t limit = minLimit;
};

} // namespace mlir::ptx::interpreter::races

#endif // PTX_LIB_INTERPRETER_CHECK_RACES_SHADOW_H
