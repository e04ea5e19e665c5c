//===- GlobalMemory.cpp - The allocations of a launch ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "GlobalMemory.h"

#include "llvm/ADT/STLExtras.h"

namespace mlir::ptx::interpreter {

const GlobalMemory::Allocation *GlobalMemory::add(Allocation allocation) {
  if (allocation.address > limit ||
      allocation.bytes.size() > limit - allocation.address)
    return nullptr;
  next = getAddressAfter(allocation.address + allocation.bytes.size());
  recent = nullptr;
  return &allocations.emplace_back(std::move(allocation));
}

const GlobalMemory::Allocation *
GlobalMemory::map(MutableArrayRef<uint8_t> bytes) {
  return add({next, bytes, Origin::Argument, nullptr});
}

const GlobalMemory::Allocation *GlobalMemory::allocate(Word size, Origin origin,
                                                       Word address) {
  // calloc can fail without aborting, and touches no page that stays unused.
  std::shared_ptr<void> owner(std::calloc(std::max<Word>(size, 1), 1),
                              std::free);
  if (!owner)
    return nullptr;
  MutableArrayRef bytes(static_cast<uint8_t *>(owner.get()), size);
  return add({std::max(next, address), bytes, origin, std::move(owner)});
}

void GlobalMemory::release(const Allocation &allocation) {
  recent = nullptr;
  allocations.erase(allocations.begin() + (&allocation - allocations.data()));
}

const GlobalMemory::Allocation *GlobalMemory::findNearest(Word address) const {
  auto above = llvm::partition_point(allocations, [&](const Allocation &other) {
    return other.address <= address;
  });
  return above == allocations.begin() ? nullptr : &*std::prev(above);
}

} // namespace mlir::ptx::interpreter
