//===- Shadow.cpp - The latest accesses to each byte ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Races/Shadow.h"

#include "llvm/Support/MemAlloc.h"

namespace mlir::ptx::interpreter::races {

Shadow::Shadow(Word size)
    : pages(static_cast<Page *>(
                llvm::safe_calloc((size >> pageShift) + 1, sizeof(Page))),
            std::free) {}

void Shadow::divide(Page &page, Word boundaries) {
  unsigned shift = llvm::countr_zero(boundaries | pageBytes);
  OwnedCells cells(pageBytes >> shift);
  if (page.cells) {
    for (auto [index, cell] : llvm::enumerate(cells))
      cell = page.cells[index << shift >> page.cellShift];
  } else {
    page.owner = touched.size();
    touched.emplace_back();
  }
  page.cells = (touched[page.owner] = std::move(cells)).data();
  page.cellShift = shift;
  page.cellBytes = 1 << shift;
}

void Shadow::clear() {
  for (MutableArrayRef<Cell> cells : getCells())
    llvm::fill(cells, Cell());
}

uint32_t EventTable::add(const Event &event) {
  if (unused.empty()) {
    assert(events.size() < Stamp::maxEvents && "a collection is overdue");
    events.push_back(event);
    return events.size() - 1;
  }
  uint32_t index = unused.back();
  unused.pop_back();
  events[index] = event;
  return index;
}

void EventTable::collect(ArrayRef<Shadow *> shadows) {
  std::vector<uint8_t> isUsed(events.size());
  size_t numCells = 0;
  for (Shadow *shadow : shadows) {
    for (ArrayRef<Cell> cells : shadow->getCells()) {
      numCells += cells.size();
      for (const Cell &cell : cells) {
        isUsed[cell.write.getEvent()] = true;
        for (Stamp stamp : cell.others)
          isUsed[stamp.getEvent()] = true;
      }
    }
  }
  size_t numUsed = llvm::count(isUsed, true);
  // Stamps have no room for more, so the history starts anew.
  if (numUsed > Stamp::maxEvents / 4) {
    llvm::for_each(shadows, std::mem_fn(&Shadow::clear));
    llvm::fill(isUsed, false);
    numUsed = 0;
  }
  for (size_t index = events.size() - 1; index != 0; --index) {
    events[index].judgedBy = 0;
    if (!isUsed[index])
      unused.push_back(index);
  }
  // The next collection comes when it costs little beside the accesses since.
  limit = std::clamp<size_t>(2 * numUsed + numCells / 8, minLimit,
                             Stamp::maxEvents / 2);
}

} // namespace mlir::ptx::interpreter::races
