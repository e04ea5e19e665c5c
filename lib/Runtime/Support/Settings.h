//===- Settings.h - What ptx-exec tells its libraries ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Settings travel in environment variables, so child processes inherit them. A
// new one needs a field and a line in `forEach` here, and a flag in
// ptx-exec.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_RUNTIME_SUPPORT_SETTINGS_H
#define PTX_LIB_RUNTIME_SUPPORT_SETTINGS_H

#include <cstdint>
#include <string>

namespace mlir::ptx::runtime {

struct Settings {
  /// Calls `visit` with the name of each variable and its field.
  template <typename Visitor>
  void forEach(Visitor visit) {
    visit("PTX_EXEC_CHIP", chip);
    visit("PTX_EXEC_THREADS", threads);
    visit("PTX_EXEC_MAX_STEPS", maxSteps);
    visit("PTX_EXEC_CHECK", checkedKinds);
    visit("PTX_EXEC_SUPPRESSIONS", suppressions);
    visit("PTX_EXEC_FINDINGS_FILE", findingsFile);
    visit("PTX_EXEC_PROFILE", profile);
    visit("PTX_EXEC_REWRITE", rewrite);
    visit("PTX_EXEC_TOOL_DIR", toolDir);
    visit("PTX_EXEC_FAILURE_FILE", failureFile);
  }

  // An empty string or a 0 asks for the device's default.
  std::string chip;
  uint64_t threads = 0;
  uint64_t maxSteps = 0;
  /// The kinds of hazard to look for, and the text of the suppressions.
  std::string checkedKinds, suppressions;
  /// A file to which each process adds a line of JSON for each finding.
  std::string findingsFile;
  bool profile = false;
  /// A command that each module goes through before it is loaded.
  std::string rewrite;
  /// The folder of ptx-exec, where that command is looked for first.
  std::string toolDir;
  /// An empty file, which a process makes longer to say that the run failed.
  std::string failureFile;
};

/// What the environment said when this was first called.
const Settings &getSettings();

/// Puts the settings into the environment, for the programs that start next.
void exportSettings(Settings settings);

} // namespace mlir::ptx::runtime

#endif // PTX_LIB_RUNTIME_SUPPORT_SETTINGS_H
