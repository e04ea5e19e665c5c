//===- Device.cpp - The memory of a device --------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Check/DeviceCheck.h"
#include "DeviceState.h"
#include "Wording.h"
#include "llvm/ADT/Twine.h"

#include <cstring>

namespace mlir::ptx::interpreter {

using Origin = AllocationInfo::Origin;

DeviceState::DeviceState(const DeviceOptions &options)
    : options(options), memory(options.addressSize) {
  if (options.checker)
    check = std::make_unique<DeviceCheck>(*this, *options.checker);
}

DeviceState::~DeviceState() = default;

Device::Device(const DeviceOptions &options)
    : state(std::make_shared<DeviceState>(options)) {}

const DeviceOptions &Device::getOptions() const { return state->options; }

uint64_t Device::getFreeBytes() const {
  std::lock_guard lock(state->mutex);
  return state->options.memoryBytes - state->allocatedBytes;
}

static llvm::Expected<DeviceAddress> allocateFor(DeviceState &device,
                                                 uint64_t size, Origin origin) {
  std::lock_guard lock(device.mutex);
  AllocationRef allocation;
  if (size <= device.options.memoryBytes - device.allocatedBytes)
    allocation = device.memory.allocate(size, origin);
  if (!allocation)
    return makeError(Fault::Kind::OutOfMemory,
                     "there is no room for " + Twine(size) + " bytes");
  device.allocatedBytes += size;
  if (device.check)
    device.check->notify(&DeviceObserver::onAllocate, *allocation);
  return allocation->address;
}

llvm::Expected<DeviceAddress> Device::allocate(uint64_t size) {
  return allocateFor(*state, size, Origin::Allocated);
}

llvm::Expected<DeviceAddress> Device::allocateUnified(uint64_t size) {
  return allocateFor(*state, size, Origin::Unified);
}

llvm::Expected<DeviceAddress> Device::map(MutableArrayRef<uint8_t> memory) {
  std::lock_guard lock(state->mutex);
  std::optional<Word> address = state->memory.reserve(memory.size());
  if (!address || !state->memory.map(*address, memory))
    return makeError(Fault::Kind::OutOfMemory, "there are no addresses for " +
                                                   Twine(memory.size()) +
                                                   " bytes");
  return *address;
}

llvm::Error Device::mapUnified(MutableArrayRef<uint8_t> memory) {
  std::lock_guard lock(state->mutex);
  Word address = reinterpret_cast<uintptr_t>(memory.data());
  auto refuse = [&](StringRef reason) {
    return makeError(Fault::Kind::InvalidValue,
                     "cannot map " + formatRange(address, memory.size()) +
                         ": " + reason);
  };
  if (state->options.addressSize != 64 || address == 0 ||
      AddressMap(64).getSpaceOf(address) != StateSpace::Global)
    return refuse("the device has no such global address");
  if (!state->memory.map(address, memory))
    return refuse("a part of them is mapped already");
  return llvm::Error::success();
}

llvm::Error Device::free(DeviceAddress address) {
  std::lock_guard lock(state->mutex);
  auto refuse = [&](const Twine &reason) {
    return makeError(Fault::Kind::InvalidValue,
                     "cannot free " + formatHex(address) + ": " + reason);
  };
  AllocationRef allocation = state->memory.find(address);
  if (!allocation || allocation->address != address)
    return refuse(state->memory.explainMiss(address));
  if (!allocation->name.empty() || allocation->origin == Origin::Heap)
    return refuse("it is a variable, or a result of a kernel's malloc");
  if (allocation->origin != Origin::Mapped)
    state->allocatedBytes -= allocation->size;
  if (state->check)
    state->check->notify(&DeviceObserver::onFree, *allocation);
  state->memory.release(*allocation);
  return llvm::Error::success();
}

std::optional<AllocationInfo>
Device::findAllocation(DeviceAddress address) const {
  if (AllocationRef allocation = state->memory.find(address))
    return *allocation;
  return std::nullopt;
}

/// The host's bytes for a range that the API reads or writes.
static llvm::Expected<uint8_t *> locate(DeviceState &device, StringRef verb,
                                        DeviceAddress address, uint64_t size) {
  AllocationRef allocation = device.memory.find(address);
  if (size == 0)
    return nullptr;
  if (allocation && allocation->holds(address, size))
    return allocation->bytes + (address - allocation->address);
  return makeError(Fault::Kind::InvalidValue,
                   "cannot " + verb + " " + formatRange(address, size) + ": " +
                       device.memory.explainMiss(address));
}

/// The two may overlap, since a device can map the host's memory.
static void moveBytes(uint8_t *to, const uint8_t *from, uint64_t size) {
  if (size != 0)
    std::memmove(to, from, size);
}

llvm::Error Device::write(DeviceAddress to, ArrayRef<uint8_t> bytes) {
  std::lock_guard lock(state->mutex);
  llvm::Expected<uint8_t *> target = locate(*state, "write", to, bytes.size());
  if (!target || bytes.empty())
    return target.takeError();
  if (state->check)
    state->check->notify(&DeviceObserver::onHostWrite, to, bytes.size());
  moveBytes(*target, bytes.data(), bytes.size());
  return llvm::Error::success();
}

llvm::Error Device::read(DeviceAddress from,
                         MutableArrayRef<uint8_t> bytes) const {
  std::lock_guard lock(state->mutex);
  llvm::Expected<uint8_t *> source = locate(*state, "read", from, bytes.size());
  if (!source || bytes.empty())
    return source.takeError();
  if (state->check)
    state->check->notify(&DeviceObserver::onHostRead, from, bytes.size());
  moveBytes(bytes.data(), *source, bytes.size());
  return llvm::Error::success();
}

llvm::Error Device::copy(DeviceAddress to, DeviceAddress from, uint64_t size) {
  std::lock_guard lock(state->mutex);
  llvm::Expected<uint8_t *> source = locate(*state, "read", from, size);
  if (!source)
    return source.takeError();
  llvm::Expected<uint8_t *> target = locate(*state, "write", to, size);
  if (!target || size == 0)
    return target.takeError();
  if (state->check)
    state->check->notify(&DeviceObserver::onHostCopy, to, from, size);
  moveBytes(*target, *source, size);
  return llvm::Error::success();
}

llvm::Error Device::fill(DeviceAddress to, ArrayRef<uint8_t> pattern,
                         uint64_t count) {
  std::lock_guard lock(state->mutex);
  uint64_t size = llvm::SaturatingMultiply<uint64_t>(pattern.size(), count);
  llvm::Expected<uint8_t *> target = locate(*state, "write", to, size);
  if (!target || size == 0)
    return target.takeError();
  if (state->check)
    state->check->notify(&DeviceObserver::onHostWrite, to, size);
  moveBytes(*target, pattern.data(), pattern.size());
  for (uint64_t done = pattern.size(); done < size; done *= 2)
    moveBytes(*target + done, *target, std::min(done, size - done));
  return llvm::Error::success();
}

} // namespace mlir::ptx::interpreter
