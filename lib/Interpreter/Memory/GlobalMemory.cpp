//===- GlobalMemory.cpp - The allocations of a device ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Memory/GlobalMemory.h"

#include "Wording.h"

#include <cstdlib>
#include <mutex>

namespace mlir::ptx::interpreter {

/// How many freed allocations a fault can still name.
constexpr size_t maxFreed = 1 << 16;
/// What `cudaMalloc` gives in practice.
constexpr Word minAlignment = 512;
/// Hosts put their own memory between these, so unified memory may lie there.
constexpr Word hostRangeStart = Word(1) << 46, hostRangeEnd = Word(1) << 48;

/// With 64 bits, memory starts so high that a pointer cut to 32 bits faults.
GlobalMemory::GlobalMemory(unsigned addressSize)
    : addressSize(addressSize), next(Word(1) << (addressSize == 64 ? 40 : 28)) {
}

/// The unmapped bytes after an allocation. The widest gap exceeds any 32-bit
/// offset. No gap is a round number, so a wrong stride is unlikely to cross it.
static Word getGap(unsigned addressSize, GlobalMemory::Origin origin) {
  if (origin == GlobalMemory::Origin::Heap)
    return addressSize == 64 ? 0x123000 : 0x1000;
  return addressSize == 64 ? 0x1'2345'6000 : 0x23000;
}

std::optional<Word> GlobalMemory::reserve(Word size, Word alignment,
                                          Origin origin) {
  std::unique_lock lock(mutex);
  // Tensor maps hold no more than 57 bits of an address.
  Word limit = Word(1) << std::min(addressSize, 57U);
  if (size >= limit || alignment >= limit)
    return std::nullopt;
  Word address = llvm::alignTo(next, std::max(alignment, minAlignment));
  if (address < hostRangeEnd && address + size > hostRangeStart)
    address = llvm::alignTo(hostRangeEnd, alignment);
  if (address + size > limit)
    return std::nullopt;
  next = address + size + getGap(addressSize, origin);
  return address;
}

AllocationRef GlobalMemory::add(Allocation allocation) {
  std::unique_lock lock(mutex);
  auto above = allocations.lower_bound(allocation.address +
                                       std::max<Word>(allocation.size, 1));
  if (above != allocations.begin()) {
    const Allocation &below = *std::prev(above)->second;
    if (below.address + std::max<Word>(below.size, 1) > allocation.address)
      return nullptr;
  }
  Word address = allocation.address;
  return allocations[address] =
             std::make_shared<const Allocation>(std::move(allocation));
}

/// Gives the allocation zeroed bytes, or returns false.
static bool provideBytes(Allocation &allocation, Word alignment) {
  // calloc can fail without aborting, and touches no page that stays unused.
  allocation.owner.reset(
      std::calloc(llvm::SaturatingAdd(allocation.size, alignment), 1),
      std::free);
  auto *start = static_cast<uint8_t *>(allocation.owner.get());
  if (start)
    allocation.bytes =
        start + (-reinterpret_cast<uintptr_t>(start) & (alignment - 1));
  return start;
}

AllocationRef GlobalMemory::allocate(Word size, Origin origin, Word alignment,
                                     StringRef name) {
  Allocation allocation;
  allocation.size = size;
  allocation.origin = origin;
  allocation.name = name.str();
  bool isUnified = origin == Origin::Unified;
  if (!provideBytes(allocation,
                    isUnified ? std::max(alignment, minAlignment) : 64))
    return nullptr;
  std::optional<Word> address =
      isUnified ? reinterpret_cast<uintptr_t>(allocation.bytes)
                : reserve(size, alignment, origin);
  if (!address || !llvm::isUIntN(addressSize, *address + size))
    return nullptr;
  allocation.address = *address;
  return add(std::move(allocation));
}

AllocationRef GlobalMemory::map(Word address, MutableArrayRef<uint8_t> bytes) {
  Allocation allocation;
  allocation.address = address;
  allocation.size = bytes.size();
  allocation.origin = Origin::Mapped;
  allocation.bytes = bytes.data();
  return add(std::move(allocation));
}

LogicalResult GlobalMemory::copyLayout(const GlobalMemory &other) {
  std::shared_lock lock(other.mutex);
  next = other.next;
  for (const auto &[address, original] : other.allocations) {
    Allocation copy = *original;
    if (!provideBytes(copy, 64) || !add(std::move(copy)))
      return failure();
  }
  return success();
}

void GlobalMemory::release(const Allocation &allocation) {
  std::unique_lock lock(mutex);
  if (freed.size() == maxFreed)
    freed.pop_front();
  freed.push_back(allocation);
  allocations.erase(freed.back().address);
  ++generation;
}

AllocationRef GlobalMemory::find(Word address) const {
  std::shared_lock lock(mutex);
  auto above = allocations.upper_bound(address);
  if (above == allocations.begin())
    return nullptr;
  const AllocationRef &below = std::prev(above)->second;
  return address - below->address < std::max<Word>(below->size, 1) ? below
                                                                   : nullptr;
}

std::string GlobalMemory::explainMiss(Word address) const {
  std::shared_lock lock(mutex);
  auto getDistance = [&](const AllocationInfo &range) {
    if (address < range.address)
      return range.address - address;
    return address - std::min(address, range.address + range.size);
  };
  const Allocation *nearest = nullptr;
  for (const auto &[start, allocation] : allocations)
    if (!nearest || getDistance(*allocation) < getDistance(*nearest))
      nearest = allocation.get();

  if (!nearest || getDistance(*nearest) != 0)
    for (const AllocationInfo &old : llvm::reverse(freed))
      if (address - old.address < old.size)
        return "the allocation of " + formatRange(old.address, old.size) +
               (old.origin == Origin::Mapped ? " is no longer mapped"
                                             : " was freed");
  if (!nearest || getDistance(*nearest) >
                      std::min(getGap(addressSize, Origin::Mapped), address))
    return "nothing is allocated there";
  return "the nearest allocation is " +
         (nearest->name.empty() ? ""
                                : "'" + demangleName(nearest->name) + "', ") +
         formatRange(nearest->address, nearest->size);
}

} // namespace mlir::ptx::interpreter
