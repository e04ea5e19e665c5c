//===- Driver.cpp - The state behind CUDA's driver API --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Driver.h"
#include "Driver/Checking.h"
#include "Support/Settings.h"
#include "llvm/Support/raw_ostream.h"

#include <atomic>

using namespace mlir;
using namespace mlir::ptx::interpreter;
using namespace mlir::ptx::runtime;

/// Whether the process has used the driver, for code that must not create it.
static std::atomic<bool> hasDriver = false;

static DeviceOptions getDeviceOptions() {
  DeviceOptions options;
  options.chip = Chip::lookup(getSettings().chip).value_or(options.chip);
  options.checker = makeChecker();
  return options;
}

Driver::Driver() : device(getDeviceOptions()) {
  primaryContext = &create<Context>(nullptr);
  hasDriver = true;
}

Driver &Driver::get() {
  static auto *driver = new Driver;
  return *driver;
}

Object &Driver::adopt(std::unique_ptr<Object> object, Context *owner,
                      const void *kind) {
  // Programs may keep flags in the low bits of what they take for a pointer.
  object->id = lastId += 16;
  object->owner = owner;
  object->kind = kind;
  return *(objects[lastId] = std::move(object));
}

Object *Driver::find(const void *handle, const void *kind) const {
  auto found = objects.find(reinterpret_cast<uintptr_t>(handle));
  return found != objects.end() && found->second->kind == kind
             ? found->second.get()
             : nullptr;
}

void Driver::destroy(Object &object) {
  // Its destructor may destroy others, so it leaves the map first.
  auto node = objects.extract(object.id);
  assert(node && "the object was destroyed before");
}

void Driver::clear(Context &context) {
  std::vector<uintptr_t> owned;
  for (const auto &[id, object] : objects)
    if (object->owner == &context)
      owned.push_back(id);
  for (uintptr_t id : llvm::reverse(owned))
    if (auto found = objects.find(id); found != objects.end())
      destroy(*found->second);
  context.stickyError = CUDA_SUCCESS;
  context.limits.clear();
  context.cacheConfig = CU_FUNC_CACHE_PREFER_NONE;
}

CUresult Call::needDriver() const {
  return driver.isInitialized ? CUDA_SUCCESS : CUDA_ERROR_NOT_INITIALIZED;
}

CUresult Call::needDevice(CUdevice device) const {
  PTX_TRY(needDriver());
  return device == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult Call::findContext(CUcontext handle) {
  PTX_TRY(needDriver());
  CUcontext current = getCurrentContext();
  context = driver.find<Context>(handle ? handle : current);
  if (context && context->isActive)
    return CUDA_SUCCESS;
  return context || (!handle && current) ? CUDA_ERROR_CONTEXT_IS_DESTROYED
                                         : CUDA_ERROR_INVALID_CONTEXT;
}

CUresult Call::needContext(CUcontext handle) {
  PTX_TRY(findContext(handle));
  return context->stickyError;
}

/// Prints the counts of all launches when the process exits.
[[gnu::destructor]] static void printProfile() {
  if (!hasDriver)
    return;
  // Another thread may be inside a kernel that never ends.
  Driver &driver = Driver::get();
  std::unique_lock lock(driver.mutex, std::try_to_lock);
  if (!lock || driver.profile.lines.empty())
    return;
  std::string text;
  llvm::raw_string_ostream os(text);
  driver.profile.print(os);
  print(text);
}

// The linker sends the destructors of this library's static and thread-local
// objects here, and so none runs. A program's exit handlers could otherwise
// load and launch after those objects are gone.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __wrap___cxa_atexit(void (*)(void *), void *, void *) {
  return 0;
}
extern "C" int __wrap___cxa_thread_atexit(void (*)(void *), void *, void *) {
  return 0;
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
