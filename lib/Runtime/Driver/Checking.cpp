//===- Checking.cpp - The checker of a process ----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Checking.h"

#include "Support/Report.h"
#include "Support/Settings.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace mlir::ptx;
using namespace mlir::ptx::interpreter;

/// Appends the finding to the file that ptx-exec reads. It takes one write, so
/// that the lines of several processes do not mix.
static void passOn(const Finding &finding) {
  namespace fs = llvm::sys::fs;
  const std::string &path = runtime::getSettings().findingsFile;
  if (path.empty())
    return;
  std::error_code error;
  llvm::raw_fd_ostream file(path, error, fs::CD_OpenExisting, fs::FA_Write,
                            fs::OF_Append);
  if (!error) {
    file.SetUnbuffered();
    file << llvm::formatv("{0}\n", toJSON(finding)).str();
    error = file.error();
    file.clear_error();
  }
  if (error)
    runtime::reportOnce("cannot record a finding in '" + path +
                        "': " + error.message());
}

std::shared_ptr<Checker> runtime::makeChecker() {
  const Settings &settings = getSettings();
  if (settings.checkedKinds.empty())
    return nullptr;
  CheckOptions options;
  if (llvm::Error error =
          llvm::joinErrors(options.chooseKinds(settings.checkedKinds),
                           options.addSuppressions(settings.suppressions)))
    reportOnce("ignoring a setting of the checker: " +
               toString(std::move(error)));

  // ptx-exec counts the suppressed findings, so it gets those too.
  options.onFinding = [suppressions = std::exchange(options.suppressions, {})](
                          const Finding &finding) {
    passOn(finding);
    if (llvm::any_of(suppressions, [&](const Suppression &suppression) {
          return suppression.matches(finding);
        }))
      return;
    std::string text = "ptx-exec: ";
    llvm::raw_string_ostream os(text);
    printFinding(os, finding);
    print(text + "\n");
    if (finding.getSeverity() == Severity::Error)
      markRunAsFailed();
  };
  return std::make_shared<Checker>(std::move(options));
}
