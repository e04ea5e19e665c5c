//===- Device.h - The device, as Python holds it --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_PYTHON_LIB_DEVICE_H
#define PTX_PYTHON_LIB_DEVICE_H

#include "State.h"

#include "ptx/Execution/Arrays.h"
#include "ptx/Interpreter/Kernel.h"

#include <nanobind/stl/array.h>

namespace mlir::ptx::python {

/// A device that Python's threads share. A launch holds the device's own lock
/// and may need the GIL, so threads wait on this class's lock, without the GIL.
class SharedDevice {
public:
  explicit SharedDevice(const interpreter::DeviceOptions &options)
      : device(options) {}

  /// The right to call the device, for one call from Python.
  class Turn {
  public:
    explicit Turn(SharedDevice &shared) : shared(shared) {
      shared.mutex.lock();
    }
    Turn(const Turn &) = delete;
    ~Turn() { shared.cleanUpAndUnlock(); }

    interpreter::Device *operator->() const { return &shared.device; }

  private:
    SharedDevice &shared;
  };

  using Cleanup = std::function<void(interpreter::Device &)>;
  /// For destructors, which must not wait. This runs `cleanup` now, or at the
  /// end of the call that has the device.
  void defer(Cleanup cleanup);

private:
  void cleanUpAndUnlock();

  interpreter::Device device;
  CallMutex mutex{"device"};
  /// The GIL guards these.
  std::vector<Cleanup> cleanups;
};

using DeviceRef = std::shared_ptr<SharedDevice>;

/// What a kernel takes.
struct KernelSignature {
  interpreter::KernelInfo info;
  execution::SourceSignature source;
  unsigned addressSize;
};

/// A kernel that is decoded, and what it needs in order to run.
struct Launchable {
  /// Faults point to locations in its context.
  StateRef state;
  KernelSignature signature;
  /// Null if each launch has a device of its own.
  DeviceRef device;
  std::function<llvm::Expected<interpreter::Progress>(
      const interpreter::LaunchOptions &, ArrayRef<interpreter::Argument>)>
      run;
};

/// NumPy's letter for the elements, their size, the shape and the strides.
using ArrayFacts =
    std::tuple<char, unsigned, std::vector<int64_t>, std::vector<int64_t>>;
execution::ArrayType toArrayType(const ArrayFacts &facts);

/// Python keeps the array alive for as long as the bytes are used.
inline MutableArrayRef<uint8_t> getHostBytes(uintptr_t address, size_t size) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return {reinterpret_cast<uint8_t *>(address), size};
}

/// Raises the exception of this name if `error` is a failure.
void checkFault(llvm::Error error, const char *exception = "DeviceError");
template <typename T>
T checkFault(llvm::Expected<T> made, const char *exception = "DeviceError") {
  checkFault(made.takeError(), exception);
  return std::move(*made);
}

void bindKernels(nb::module_ &native, nb::class_<State> &state);
void bindLaunch(nb::module_ &native);
void bindReports(nb::module_ &native);
void bindTextures(nb::module_ &native);

} // namespace mlir::ptx::python

#endif // PTX_PYTHON_LIB_DEVICE_H
