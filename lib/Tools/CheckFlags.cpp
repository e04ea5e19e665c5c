//===- CheckFlags.cpp - The checker's command line ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ptx/Tools/CheckFlags.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace mlir::ptx {

namespace cl = llvm::cl;
using namespace interpreter;

CheckFlags::CheckFlags(cl::OptionCategory &category)
    : check("check",
            cl::desc("Look for races and other hazards; an error makes the "
                     "exit status 1"),
            cl::cat(category)),
      kinds("check-kinds",
            cl::desc("Look only for these kinds, as in 'race,overrun', "
                     "'errors' or 'no-refill'"),
            cl::value_desc("list"), cl::init("all"), cl::cat(category)),
      suppressions("check-suppressions",
                   cl::desc("Keep quiet about the findings that match a line "
                            "KIND:PATTERN of this file"),
                   cl::value_desc("file"), cl::cat(category)),
      json("check-json", cl::desc("Also write the findings to this file"),
           cl::value_desc("file"), cl::cat(category)) {}

bool CheckFlags::isEnabled() const {
  return check || kinds.getNumOccurrences() != 0 || !suppressions.empty() ||
         !json.empty();
}

static llvm::Error refuse(const cl::opt<std::string> &flag,
                          const Twine &reason) {
  return llvm::createStringError("--" + flag.ArgStr + "=" + flag + ": " +
                                 reason);
}

llvm::Expected<CheckOptions> CheckFlags::getOptions() {
  CheckOptions options;
  if (llvm::Error error = options.chooseKinds(kinds))
    return refuse(kinds, takeFault(std::move(error)).message);
  if (StringRef folder = llvm::sys::path::parent_path(json);
      llvm::sys::fs::is_directory(json) ||
      (!folder.empty() && !llvm::sys::fs::is_directory(folder)))
    return refuse(json, "expected a file in a folder that exists");
  if (suppressions.empty())
    return options;
  auto file = llvm::MemoryBuffer::getFile(suppressions, /*IsText=*/true);
  if (!file)
    return refuse(suppressions, file.getError().message());
  suppressionText = (*file)->getBuffer();
  if (llvm::Error error = options.addSuppressions(suppressionText))
    return refuse(suppressions, takeFault(std::move(error)).message);
  return options;
}

llvm::Error CheckFlags::finish(const Checker &checker, StringRef tool,
                               raw_ostream &os) const {
  os << tool << ": --check found " << checker.getSummary().str() << "\n";
  if (json.empty())
    return llvm::Error::success();
  return llvm::writeToOutput(json, [&](raw_ostream &file) {
    checker.printJSON(file);
    return llvm::Error::success();
  });
}

} // namespace mlir::ptx
