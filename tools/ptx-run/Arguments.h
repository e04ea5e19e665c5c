//===- Arguments.h - The arguments of ptx-run's kernel --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TOOLS_PTX_RUN_ARGUMENTS_H
#define PTX_TOOLS_PTX_RUN_ARGUMENTS_H

#include "ptx/Interpreter/Launch.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mlir::ptx {

/// One `--arg`, with the memory that it owns.
class KernelArgument {
public:
  static llvm::Expected<KernelArgument> parse(StringRef text);

  const interpreter::Argument &get() const { return argument; }

  /// Empty unless it is a buffer that is to be saved.
  StringRef getOutputPath() const { return outputPath; }
  std::string getOutput() const;

private:
  llvm::Error readBuffer(StringRef path);
  llvm::Error makeZeros(StringRef size);

  interpreter::Argument argument;
  std::unique_ptr<llvm::WritableMemoryBuffer> memory;
  /// If the input was a NumPy file, what stood before the data.
  StringRef numpyHeader;
  std::string outputPath;
};

} // namespace mlir::ptx

#endif // PTX_TOOLS_PTX_RUN_ARGUMENTS_H
