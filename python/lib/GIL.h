//===- GIL.h - Python's lock, and the end of the process ------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Python ends a daemon thread that wants the GIL during its exit, by unwinding
// the thread's stack. That aborts the process if it passes through C++. These
// functions put such a thread to sleep instead, as Python does from 3.14 on, so
// the extension never hands over the GIL by other means.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_PYTHON_LIB_GIL_H
#define PTX_PYTHON_LIB_GIL_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <mutex>

namespace mlir::ptx::python {

/// Lets Python's other threads run during `work`, which must not use Python.
void withoutGIL(llvm::function_ref<void()> work);
/// Uses Python from within `withoutGIL`, on the same thread.
void withGIL(llvm::function_ref<void()> work);
/// Lets Python's other threads run while it waits.
void lockWithoutGIL(std::mutex &mutex);
/// For `work` that runs Python code, which may hand over the GIL by itself.
void callPython(llvm::function_ref<void()> work);

/// Whether Python has ended, and waits for work that can be cut short.
bool isExiting();
/// Makes the end of the process wait for each `withoutGIL`, whose work may need
/// static objects.
void guardExit();

} // namespace mlir::ptx::python

#endif // PTX_PYTHON_LIB_GIL_H
