//===- DeviceState.h - What lasts between launches ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_DEVICESTATE_H
#define PTX_LIB_INTERPRETER_DEVICESTATE_H

#include "Memory/GlobalMemory.h"

#include <mutex>

namespace mlir::ptx::interpreter {

class DeviceCheck;
struct ImageObject;

struct DeviceState {
  explicit DeviceState(const DeviceOptions &options);
  ~DeviceState();

  const DeviceOptions options;
  /// Each call of the public API holds this.
  mutable std::mutex mutex;

  GlobalMemory memory;
  Word allocatedBytes = 0, heapBytes = 0;
  Word nextFunctionAddress = functionStart;
  /// Textures and surfaces, in the order of their handles; null once destroyed.
  std::vector<std::shared_ptr<const ImageObject>> imageObjects;
  uint64_t launches = 0;
  /// Time is counted in the instructions that warps have issued, so that runs
  /// repeat.
  uint64_t clock = 0;
  /// Null unless the options name a checker.
  std::unique_ptr<DeviceCheck> check;
};

/// Both check the launch against the program and the chip, and then run it. The
/// caller holds the device's mutex.
llvm::Expected<Progress> launchProgram(DeviceState &device,
                                       const Program &program,
                                       const LaunchOptions &options,
                                       ArrayRef<Argument> arguments);
llvm::Expected<Progress> launchPackedProgram(DeviceState &device,
                                             const Program &program,
                                             const LaunchOptions &options,
                                             ArrayRef<uint8_t> parameters);

/// A fault of the launch as a whole, which is reported at the kernel.
llvm::Error refuseLaunch(const Program &program, const Twine &message,
                         Fault::Kind kind = Fault::Kind::InvalidLaunch);

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_DEVICESTATE_H
