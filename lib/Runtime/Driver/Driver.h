//===- Driver.h - The state behind CUDA's driver API ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Calls take turns, and each has done its work when it returns. That is one of
// the orders which streams allow, so streams and events hold no work.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_RUNTIME_DRIVER_DRIVER_H
#define PTX_LIB_RUNTIME_DRIVER_DRIVER_H

#include "Support/Report.h"
#include "ptx/Interpreter/Device.h"
#include "ptx/Interpreter/Profile.h"

#include <cuda.h>
#include <map>
#include <mutex>

/// Returns the result of `expression` unless it is success.
#define PTX_TRY(expression)                                                    \
  do {                                                                         \
    if (CUresult result_ = (expression))                                       \
      return result_;                                                          \
  } while (false)

/// Refuses the call's arguments unless `condition` holds.
#define PTX_REQUIRE(condition)                                                 \
  PTX_TRY((condition) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE)

namespace mlir::ptx::runtime {

struct Context;

/// What a handle of the API names. A subclass says which by its type `Handle`.
struct Object {
  virtual ~Object() = default;

  /// The handle's value. None is used twice, so stale handles are refused.
  uintptr_t id = 0;
  /// Destroying or resetting this context destroys the object. It may be null.
  Context *owner = nullptr;
  /// Identifies the subclass, so that a handle of another type is refused.
  const void *kind = nullptr;
};

template <typename T>
typename T::Handle getHandle(const T &object) {
  return reinterpret_cast<typename T::Handle>(object.id);
}

struct Context : Object {
  using Handle = CUcontext;

  /// The primary context is inactive until it is retained.
  bool isActive = false;
  unsigned flags = 0;
  /// The code of a kernel's fault. Every later call in the context returns it.
  CUresult stickyError = CUDA_SUCCESS;
  /// The limits that the program has changed.
  std::map<CUlimit, size_t> limits;
  CUfunc_cache cacheConfig = CU_FUNC_CACHE_PREFER_NONE;
};

/// The one device, and every object that the program holds.
class Driver {
public:
  /// It is never destroyed, since programs call it while they exit.
  static Driver &get();

  template <typename T, typename... Arguments>
  T &create(Context *owner, Arguments &&...arguments) {
    auto object = std::make_unique<T>(std::forward<Arguments>(arguments)...);
    return static_cast<T &>(adopt(std::move(object), owner, &kindOf<T>));
  }
  /// Null unless the handle names a live `T`.
  template <typename T>
  T *find(const void *handle) const {
    return static_cast<T *>(find(handle, &kindOf<T>));
  }
  template <typename T>
  CUresult find(const void *handle, T *&object) const {
    object = find<T>(handle);
    return object ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
  }
  void destroy(Object &object);
  /// Destroys all that the context owns, and forgets its error and settings.
  void clear(Context &context);

  const interpreter::Chip &getChip() const { return device.getOptions().chip; }

  /// Recursive, so that one call of the API can be written with others.
  std::recursive_mutex mutex;
  interpreter::Device device;
  interpreter::Profile profile;
  bool isInitialized = false;
  Context *primaryContext = nullptr;

private:
  Driver();
  Object &adopt(std::unique_ptr<Object> object, Context *owner,
                const void *kind);
  Object *find(const void *handle, const void *kind) const;

  /// Its address stands for the type.
  template <typename T>
  static inline char kindOf;

  std::map<uintptr_t, std::unique_ptr<Object>> objects;
  /// Small numbers are the handles of the default streams.
  uintptr_t lastId = 0x1000;
};

/// Holds the driver's lock for one call of the API, and checks what it needs.
class Call {
public:
  Call() : driver(Driver::get()), lock(driver.mutex) {}

  /// Fails unless `cuInit` has been called. The other checks include this one.
  CUresult needDriver() const;
  CUresult needDevice(CUdevice device) const;
  /// Sets `context` to the one given, or else the thread's current one. It
  /// must be active.
  CUresult findContext(CUcontext handle = nullptr);
  /// The same, and no kernel may have failed in it.
  CUresult needContext(CUcontext handle = nullptr);
  /// The same for the stream's context.
  CUresult needStream(CUstream stream);
  /// Finds an object, and needs the context that owns it, if one does.
  template <typename T>
  CUresult need(const void *handle, T *&object) {
    PTX_TRY(needDriver());
    PTX_TRY(driver.find(handle, object));
    return object->owner ? needContext(getHandle(*object->owner))
                         : CUDA_SUCCESS;
  }

  Driver &driver;
  Context *context = nullptr;

private:
  std::lock_guard<std::recursive_mutex> lock;
};

/// Whether a value from the program lies in an enumeration that starts at 0.
/// C allows any number there, and a plain comparison would pass negative ones.
template <typename Enum>
bool isAtMost(Enum value, Enum last) {
  return static_cast<unsigned>(value) <= static_cast<unsigned>(last);
}

/// Stores one result of a call, whose pointer must not be null.
template <typename T, typename Value>
CUresult give(T *result, const Value &value) {
  PTX_REQUIRE(result);
  *result = value;
  return CUDA_SUCCESS;
}

/// The same for a result that the caller may leave out.
template <typename T, typename Value>
void giveIfWanted(T *result, const Value &value) {
  if (result)
    *result = value;
}

inline CUdeviceptr toAddress(const void *pointer) {
  return reinterpret_cast<CUdeviceptr>(pointer);
}
inline uint8_t *toPointer(CUdeviceptr address) {
  return reinterpret_cast<uint8_t *>(address);
}

/// The location of a device, or of the host for CU_DEVICE_CPU.
inline CUmemLocation toLocation(CUdevice device) {
  CUmemLocation location = {};
  location.type = device == CU_DEVICE_CPU ? CU_MEM_LOCATION_TYPE_HOST
                                          : CU_MEM_LOCATION_TYPE_DEVICE;
  location.id = device;
  return location;
}

/// The context at the top of this thread's stack, or null.
CUcontext getCurrentContext();
size_t getLimit(const Context &context, CUlimit limit);

/// Prints once why a call is refused, and returns `code`.
CUresult refuse(CUresult code, const Twine &reason);
/// Says once that a use of a call is not supported.
CUresult refuseUnsupported(const Twine &what);
/// Reports an error of the device, if it is one, and gives its code.
CUresult check(llvm::Error error);

} // namespace mlir::ptx::runtime

#endif // PTX_LIB_RUNTIME_DRIVER_DRIVER_H
