//===- Settings.cpp - What ptx-exec tells its libraries -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Settings.h"
#include "Support/Report.h"

#include <charconv>
#include <cstdlib>

using namespace mlir::ptx;
using namespace mlir::ptx::runtime;

static bool parse(const std::string &text, std::string &field) {
  field = text;
  return true;
}

static bool parse(const std::string &text, uint64_t &field) {
  uint64_t value = 0;
  const char *end = text.data() + text.size();
  std::from_chars_result result = std::from_chars(text.data(), end, value);
  if (result.ec != std::errc() || result.ptr != end)
    return false;
  field = value;
  return true;
}

static bool parse(const std::string &text, bool &field) {
  field = text == "1";
  return field || text == "0";
}

static std::string spell(const std::string &field) { return field; }
static std::string spell(uint64_t field) { return std::to_string(field); }

static Settings readEnvironment() {
  Settings settings;
  settings.forEach([](const char *name, auto &field) {
    const char *text = std::getenv(name);
    if (text && *text && !parse(text, field))
      reportOnce(std::string("ignoring the invalid ") + name + "=" + text);
  });
  return settings;
}

const Settings &runtime::getSettings() {
  // It is never destroyed, since programs call the libraries while they exit.
  static const auto *settings = new Settings(readEnvironment());
  return *settings;
}

void runtime::exportSettings(Settings settings) {
  settings.forEach([](const char *name, const auto &field) {
    setenv(name, spell(field).c_str(), /*replace=*/1);
  });
}
