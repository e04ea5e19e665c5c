//===- GIL.cpp - Python's lock, and the end of the process ----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "GIL.h"

#include "ptx/Support/LLVMVersion.h"

#include <Python.h>

#include <atomic>
#include <exception>
#include <pthread.h>
#include <thread>

using namespace mlir::ptx;

/// The threads that do work of ours without the GIL.
static std::atomic<unsigned> busyThreads;
static std::atomic<bool> hasPythonEnded;

// Inlined into a destructor, this could not catch the unwinding of the thread.
LLVM_ATTRIBUTE_NOINLINE void
python::callPython(llvm::function_ref<void()> work) {
  bool hasReturned = false;
  int exceptions = std::uncaught_exceptions();
  auto sleepIfEnded = compat::onScopeExit([&] {
    // The end of a thread unwinds its stack without an exception.
    while (!hasReturned && std::uncaught_exceptions() == exceptions)
      std::this_thread::sleep_for(std::chrono::hours(1));
  });
  work();
  hasReturned = true;
}

void python::withoutGIL(llvm::function_ref<void()> work) {
  ++busyThreads;
  PyThreadState *thread = PyEval_SaveThread();
  auto restore = compat::onScopeExit([&] {
    --busyThreads;
    callPython([&] { PyEval_RestoreThread(thread); });
  });
  work();
}

void python::withGIL(llvm::function_ref<void()> work) {
  --busyThreads;
  PyGILState_STATE previous{};
  auto release = compat::onScopeExit([&] {
    ++busyThreads;
    PyGILState_Release(previous);
  });
  callPython([&] {
    previous = PyGILState_Ensure();
    work();
  });
}

void python::lockWithoutGIL(std::mutex &mutex) {
  if (mutex.try_lock())
    return;
  // The holder may sleep for ever, so this wait must not make the thread busy.
  PyThreadState *thread = PyEval_SaveThread();
  mutex.lock();
  callPython([&] { PyEval_RestoreThread(thread); });
}

bool python::isExiting() { return hasPythonEnded; }

void python::guardExit() {
  Py_AtExit([] {
    hasPythonEnded = true;
    while (busyThreads != 0)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  });
  // A child has only the thread that forked.
  pthread_atfork(nullptr, nullptr, [] { busyThreads = 0; });
}
