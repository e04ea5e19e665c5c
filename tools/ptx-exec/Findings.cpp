//===- Findings.cpp - Sums up the findings of all processes ---------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Findings.h"
#include "Process.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mlir::ptx {

using interpreter::Finding;

llvm::Error FindingsFile::prepare(runtime::Settings &settings) {
  if (llvm::Error error = flags.getOptions().moveInto(options))
    return error;
  if (llvm::Error error = createSharedFile("json").moveInto(path))
    return error;
  remover.setFile(path);
  settings.checkedKinds = flags.getKinds();
  settings.suppressions = flags.getSuppressionText();
  settings.findingsFile = path;
  return llvm::Error::success();
}

llvm::Error FindingsFile::finish() {
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/true);
  if (!file)
    return llvm::createFileError(path, file.getError());
  interpreter::Checker checker(options);
  for (llvm::line_iterator line(**file); !line.is_at_end(); ++line) {
    llvm::Expected<Finding> finding = llvm::json::parse<Finding>(*line);
    if (!finding)
      return llvm::createFileError(path, finding.takeError());
    checker.add(std::move(*finding));
  }
  return flags.finish(checker, "ptx-exec", llvm::errs());
}

} // namespace mlir::ptx
