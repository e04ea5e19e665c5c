//===- GlobalShadow.cpp - Unwritten values in global memory ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/Unwritten/GlobalShadow.h"

#include "Check/Unwritten/Tracker.h"
#include "Check/ValueChecks.h"
#include "Wording.h"

namespace mlir::ptx::interpreter::unwritten {

using Origin = AllocationInfo::Origin;

/// The check of a single launch hears of none of the host's calls.
bool GlobalShadow::isExposed(const Allocation &allocation) const {
  return allocation.origin == Origin::Unified ||
         allocation.origin == Origin::Mapped ||
         (!device.check && allocation.origin != Origin::Heap);
}

ShadowMemory &GlobalShadow::get(const Allocation &allocation) {
  auto [entry, isNew] = shadows.try_emplace(allocation.address);
  if (isNew) {
    entry->second.reset(allocation.size, allocation.origin != Origin::Heap);
    if (isExposed(allocation))
      exposed.push_back(allocation.address);
    else if (allocation.origin == Origin::Heap)
      onHeap.push_back(allocation.address);
  }
  return entry->second;
}

void GlobalShadow::onLaunch(Grid &grid) {
  grid.observers.push_back(std::make_unique<Tracker>(grid, checker, *this));
}

void GlobalShadow::onLaunchEnd() {
  for (Word address : std::exchange(exposed, {})) {
    if (AllocationRef allocation = device.memory.find(address))
      judge(*allocation, 0, allocation->size);
    shadows.erase(address);
  }
  llvm::erase_if(onHeap, [&](Word address) {
    return !device.memory.find(address) && shadows.erase(address);
  });
}

void GlobalShadow::onAllocate(const Allocation &allocation) {
  if (!isExposed(allocation))
    get(allocation).reset(allocation.size, /*isWritten=*/false);
}

void GlobalShadow::onFree(const Allocation &allocation) {
  shadows.erase(allocation.address);
}

void GlobalShadow::onHostWrite(Word address, Word size) {
  AllocationRef target = device.memory.find(address);
  if (!isExposed(*target))
    get(*target).markWritten(address - target->address, size);
}

void GlobalShadow::onHostRead(Word address, Word size) {
  AllocationRef source = device.memory.find(address);
  if (!isExposed(*source))
    judge(*source, address - source->address, size);
}

void GlobalShadow::onHostCopy(Word to, Word from, Word size) {
  AllocationRef target = device.memory.find(to);
  AllocationRef source = device.memory.find(from);
  if (isExposed(*target))
    return onHostRead(from, size);
  if (isExposed(*source))
    return onHostWrite(to, size);
  // The two ranges may overlap.
  ShadowMemory staged;
  staged.reset(size, /*isWritten=*/true);
  staged.copy(0, get(*source), from - source->address, size);
  get(*target).copy(to - target->address, staged, 0, size);
}

/// Memory that no kernel has stored to is no result, and neither is padding
/// that a kernel has copied along with a structure.
void GlobalShadow::judge(const Allocation &allocation, Word offset, Word size) {
  // Padding is taken to be shorter than this.
  constexpr Word runBytes = 16;
  const ShadowMemory &shadow = get(allocation);
  Word runEnd = 0, runLength = 0;
  auto visit = [&](Word at, unsigned length, const Taint &taint) {
    const Label &label = taint.label;
    if (!label.store)
      return;
    bool isWhole = taint.bits == lowBits(~Word(0), 8 * length);
    runLength = !isWhole ? 0 : at == runEnd ? runLength + length : length;
    runEnd = at + length;
    if (!(label.isComputed || label.isStoredAlone || runLength >= runBytes) ||
        !reported.insert({label.origin.site, label.store.site}).second)
      return;
    Finding finding = sites.explain(label, "a result", std::nullopt);
    finding.accesses.push_back(
        {"read by the host at byte " + std::to_string(at) + " of " +
             (allocation.name.empty()
                  ? "the allocation of " +
                        formatRange(allocation.address, allocation.size)
                  : "'" + allocation.name + "'"),
         std::nullopt,
         {}});
    checker.add(std::move(finding));
  };
  shadow.forEachTainted(offset, size, visit, /*onlyIfLabelled=*/true);
}

} // namespace mlir::ptx::interpreter::unwritten

namespace mlir::ptx::interpreter {

std::unique_ptr<DeviceObserver> makeUnwrittenCheck(DeviceState &device,
                                                   Checker &checker) {
  return std::make_unique<unwritten::GlobalShadow>(device, checker);
}

} // namespace mlir::ptx::interpreter
