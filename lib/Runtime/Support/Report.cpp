//===- Report.cpp - What the stand-ins tell the user ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Report.h"
#include "Support/Settings.h"

#include <cstdio>
#include <mutex>
#include <set>
#include <unistd.h>

using namespace mlir::ptx;

void runtime::print(std::string_view text) {
  // What the program has printed so far comes first.
  std::fflush(stdout);
  std::fwrite(text.data(), 1, text.size(), stderr);
  std::fflush(stderr);
}

void runtime::reportOnce(std::string_view message) {
  struct History {
    std::mutex mutex;
    std::set<std::string, std::less<>> messages;
  };
  // It is never destroyed, since other destructors may report.
  static auto *history = new History;
  std::lock_guard lock(history->mutex);
  if (history->messages.emplace(message).second)
    print("ptx-exec: " + std::string(message) + "\n");
}

void runtime::reportUnsupported(std::string_view what) {
  reportOnce(std::string(what) + " is not supported");
}

void runtime::markRunAsFailed() {
  // Unlike a write, this cannot create the file again after ptx-exec has
  // removed it.
  const std::string &path = getSettings().failureFile;
  if (!path.empty() && truncate(path.c_str(), 1) != 0)
    reportOnce("cannot record the failure in '" + path + "'");
}
