//===- ShadowMemory.cpp - Which bits of memory are unwritten --------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Unwritten/ShadowMemory.h"

#include "llvm/Support/Endian.h"

namespace mlir::ptx::interpreter::unwritten {

namespace endian = llvm::support::endian;

/// Calls `visit(offset, size)` for the parts of a range in each aligned unit.
template <Word Unit, typename Visitor>
static void forEachPart(Word offset, Word size, Visitor visit) {
  for (Word end = offset + size; offset < end;) {
    Word length = std::min(end - offset, Unit - offset % Unit);
    visit(offset, length);
    offset += length;
  }
}

const ShadowMemory::Page *ShadowMemory::getUniformPage(bool isWritten) {
  static const std::array<Page, 2> pages = [] {
    std::array<Page, 2> both;
    both[0].masks.fill(UINT8_MAX);
    both[0].numTaintedBytes = pageBytes;
    return both;
  }();
  return &pages[isWritten];
}

void ShadowMemory::reset(Word size, bool isWritten) {
  entries.clear();
  background = getUniformPage(isWritten);
  totalBytes = size;
  numTaintedBytes = isWritten ? 0 : size;
}

Word ShadowMemory::countTainted(Word offset, Word size) const {
  Word count = 0;
  forEachPart<pageBytes>(offset, size, [&](Word at, Word length) {
    const Page &page = getPage(at);
    const uint8_t *masks = &page.masks[at % pageBytes];
    if (page.numTaintedBytes != 0)
      count += length - std::count(masks, masks + length, 0);
  });
  return count;
}

bool ShadowMemory::isWritten(Word offset, Word size) const {
  if (offset % pageBytes + size > pageBytes)
    return countTainted(offset, size) == 0;
  const Page &page = getPage(offset);
  if (page.numTaintedBytes == 0)
    return true;
  const uint8_t *masks = &page.masks[offset % pageBytes];
  Word bits = 0;
  for (; size > sizeof(Word); size -= sizeof(Word), masks += sizeof(Word))
    bits |= endian::read64le(masks);
  return (bits | lowBits(endian::read64le(masks), 8 * size)) == 0;
}

/// The least and the greatest offset of the lanes.
LLVM_ATTRIBUTE_ALWAYS_INLINE static std::pair<Word, Word>
findBounds(const AccessEvent &event, Word start) {
  Word least = ~Word(0), greatest = 0;
  for (unsigned lane = 0; lane < ISA::warpSize; ++lane) {
    Word offset = event.getAddress(lane) - start;
    Word absence = event.lanes & getLaneBit(lane) ? 0 : ~Word(0);
    least = std::min(least, offset | absence);
    greatest = std::max(greatest, offset & ~absence);
  }
  return {least, greatest};
}

LaneMask ShadowMemory::findTainted(const AccessEvent &event, Word start) const {
  if (isAllWritten())
    return 0;
  // Most accesses of a warp stay within a few pages, which are all written.
  if (!llvm::has_single_bit(event.lanes)) {
    static const auto find = semantics::vectorize<findBounds>();
    auto [at, last] = find(event, start);
    Word end = last + event.access.size, limit = at + 8 * pageBytes;
    while (at < std::min(end, limit) && getPage(at).numTaintedBytes == 0)
      at = llvm::alignTo(at + 1, pageBytes);
    if (at >= end)
      return 0;
  }
  LaneMask tainted = 0;
  forEachLane(event.lanes, [&](unsigned lane) {
    if (!isWritten(event.getAddress(lane) - start, event.access.size))
      tainted |= getLaneBit(lane);
  });
  return tainted;
}

Taint ShadowMemory::read(Word offset, unsigned size) const {
  assert(size <= sizeof(Word) && "a taint is one word");
  Taint taint;
  forEachPart<bytesPerLabel>(offset, size, [&](Word at, Word length) {
    const Page &page = getPage(at);
    Word bits =
        lowBits(endian::read32le(&page.masks[at % pageBytes]), 8 * length);
    if (bits != 0 && !page.labels.empty() && !taint.label.isComputed)
      taint.label = page.labels[at % pageBytes / bytesPerLabel];
    taint.bits |= bits << 8 * (at - offset);
  });
  return taint;
}

ShadowMemory::Entry &ShadowMemory::getEntry(Word offset) {
  while (entries.size() <= offset / pageBytes)
    entries.push_back({background});
  return entries[offset / pageBytes];
}

ShadowMemory::Page &ShadowMemory::getOwnPage(Word offset) {
  Entry &entry = getEntry(offset);
  if (!entry.own) {
    entry.own = std::make_unique<Page>(*entry.page);
    entry.page = entry.own.get();
    // The last page may be short.
    entry.own->numTaintedBytes = std::min(
        entry.own->numTaintedBytes, totalBytes - offset + offset % pageBytes);
  }
  return *entry.own;
}

template <typename GetMask>
void ShadowMemory::update(Word offset, Word size, const Taint &taint,
                          GetMask getMask) {
  if (!taint && getPage(offset).numTaintedBytes == 0)
    return;
  Page &page = getOwnPage(offset);
  Word first = offset % pageBytes;
  int change = 0;
  for (Word i = 0; i < size; ++i) {
    uint8_t mask = getMask(offset + i);
    change += (mask != 0) - (page.masks[first + i] != 0);
    page.masks[first + i] = mask;
  }
  page.numTaintedBytes += change;
  numTaintedBytes += change;
  if (page.numTaintedBytes == 0) {
    getEntry(offset) = {getUniformPage(true)};
  } else if (taint && (taint.label.origin || !page.labels.empty())) {
    page.labels.resize(pageBytes / bytesPerLabel);
    std::fill(page.labels.begin() + first / bytesPerLabel,
              page.labels.begin() +
                  llvm::divideCeil(first + size, bytesPerLabel),
              taint.label);
  }
}

void ShadowMemory::write(Word offset, unsigned size, const Taint &taint) {
  assert(size <= sizeof(Word) && "a taint is one word");
  forEachPart<pageBytes>(offset, size, [&](Word at, Word length) {
    update(at, length, taint,
           [&](Word byte) { return taint.bits >> 8 * (byte - offset); });
  });
}

void ShadowMemory::fill(Word offset, Word size, const Taint &taint) {
  forEachPart<pageBytes>(offset, size, [&](Word at, Word length) {
    if (taint.label.origin || length != pageBytes)
      return update(at, length, taint,
                    [mask = taint ? UINT8_MAX : 0](Word) { return mask; });
    const Page *uniform = getUniformPage(!taint);
    numTaintedBytes += uniform->numTaintedBytes - getPage(at).numTaintedBytes;
    getEntry(at) = {uniform};
  });
}

void ShadowMemory::copy(Word offset, const ShadowMemory &source, Word from,
                        Word size) {
  assert(&source != this && "the ranges could overlap");
  forEachPart<pageBytes>(from, size, [&](Word start, Word span) {
    Word to = offset + start - from;
    const Page &page = source.getPage(start);
    if (page.labels.empty() && source.countTainted(start, span) == span)
      return fill(to, span, {~Word(0)});
    markWritten(to, span);
    source.forEachTainted(start, span,
                          [&](Word at, unsigned length, const Taint &taint) {
                            write(to + at - start, length, taint);
                          });
  });
}

void ShadowMemory::forgetFrom(Word offset) {
  assert(background == getUniformPage(false) && "memory starts unwritten");
  Word end = std::min<Word>(totalBytes, entries.size() * pageBytes);
  if (offset < end)
    fill(offset, end - offset, {~Word(0)});
}

void ShadowMemory::forEachTainted(
    Word offset, Word size,
    function_ref<void(Word, unsigned, const Taint &)> visit,
    bool onlyIfLabelled) const {
  if (isAllWritten())
    return;
  forEachPart<pageBytes>(offset, size, [&](Word start, Word span) {
    const Page &page = getPage(start);
    if (page.numTaintedBytes == 0 || (onlyIfLabelled && page.labels.empty()))
      return;
    forEachPart<bytesPerLabel>(start, span, [&](Word at, Word length) {
      if (Taint taint = read(at, length))
        visit(at, length, taint);
    });
  });
}

} // namespace mlir::ptx::interpreter::unwritten
