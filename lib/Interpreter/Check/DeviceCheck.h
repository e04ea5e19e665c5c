//===- DeviceCheck.h - The checks of one device ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_CHECK_DEVICECHECK_H
#define PTX_LIB_INTERPRETER_CHECK_DEVICECHECK_H

#include "Observe/Observer.h"
#include "ptx/Interpreter/Check.h"

namespace mlir::ptx::interpreter {

/// A check whose knowledge lasts from one launch to the next. The device calls
/// it with its mutex held.
class DeviceObserver {
public:
  virtual ~DeviceObserver() = default;

  /// Adds the observers of a launch that is about to start.
  virtual void onLaunch(Grid &grid) = 0;

  /// For the calls of `Device` alone. Variables, mapped memory and a kernel's
  /// heap are not announced.
  virtual void onAllocate(const Allocation &) {}
  virtual void onFree(const Allocation &) {}
  /// Each range is within one allocation, and not empty.
  virtual void onHostWrite(Word address, Word size) {}
  virtual void onHostRead(Word address, Word size) {}
  virtual void onHostCopy(Word to, Word from, Word size) {}
};

/// The checks that look for the kinds that the checker wants.
class DeviceCheck {
public:
  DeviceCheck(DeviceState &device, Checker &checker);

  template <typename Method, typename... Arguments>
  void notify(Method method, Arguments &&...arguments) const {
    for (const std::unique_ptr<DeviceObserver> &observer : observers)
      ((*observer).*method)(arguments...);
  }

private:
  std::vector<std::unique_ptr<DeviceObserver>> observers;
};

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_CHECK_DEVICECHECK_H
