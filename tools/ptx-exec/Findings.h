//===- Findings.h - Sums up the findings of all processes -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TOOLS_PTX_EXEC_FINDINGS_H
#define PTX_TOOLS_PTX_EXEC_FINDINGS_H

#include "Support/Settings.h"
#include "ptx/Tools/CheckFlags.h"
#include "llvm/Support/FileUtilities.h"

namespace mlir::ptx {

/// A temporary file to which the program and its children add their findings.
class FindingsFile {
public:
  explicit FindingsFile(CheckFlags &flags) : flags(flags) {}

  /// Creates the file, and turns checking on in the settings.
  llvm::Error prepare(runtime::Settings &settings);
  /// Prints the summary and writes the JSON.
  llvm::Error finish();

private:
  CheckFlags &flags;
  interpreter::CheckOptions options;
  std::string path;
  llvm::FileRemover remover;
};

} // namespace mlir::ptx

#endif // PTX_TOOLS_PTX_EXEC_FINDINGS_H
