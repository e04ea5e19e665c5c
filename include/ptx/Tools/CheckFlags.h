//===- CheckFlags.h - The checker's command line --------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TOOLS_CHECKFLAGS_H
#define PTX_TOOLS_CHECKFLAGS_H

#include "ptx/Interpreter/Check.h"
#include "llvm/Support/CommandLine.h"

namespace mlir::ptx {

/// `--check` and the flags that go with it, each of which implies it.
class CheckFlags {
public:
  explicit CheckFlags(llvm::cl::OptionCategory &category);

  bool isEnabled() const;
  /// Reads the file of suppressions, and makes sure that the JSON can be
  /// written, so that a mistake does not cost a whole run.
  llvm::Expected<interpreter::CheckOptions> getOptions();
  /// Prints the summary as a line of `tool`, and writes the JSON.
  llvm::Error finish(const interpreter::Checker &checker, StringRef tool,
                     raw_ostream &os) const;

  StringRef getKinds() const { return kinds; }
  /// What `getOptions` has read.
  StringRef getSuppressionText() const { return suppressionText; }

private:
  llvm::cl::opt<bool> check;
  llvm::cl::opt<std::string> kinds, suppressions, json;
  std::string suppressionText;
};

} // namespace mlir::ptx

#endif // PTX_TOOLS_CHECKFLAGS_H
