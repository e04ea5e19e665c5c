//===- Arguments.h - The values of --arg ----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TOOLS_PTX_RUN_ARGUMENTS_H
#define PTX_TOOLS_PTX_RUN_ARGUMENTS_H

#include "ptx/Execution/TensorMaps.h"
#include "ptx/Tools/OutputFiles.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mlir::ptx {

/// One `--arg`, with the memory that it owns.
class KernelArgument {
public:
  static llvm::Expected<KernelArgument> parse(StringRef text);

  /// Gives raw bytes the type of a memref, and an array its order.
  void adaptTo(const execution::SourceParameter &parameter);
  /// What the kernel gets on this device. It refers to this object.
  llvm::Expected<execution::HostArgument> bind(interpreter::Device &device);

  /// Present if it is a buffer that is to be saved. It refers to this object.
  std::optional<OutputFile> getOutput();

private:
  llvm::Error parseBuffer(StringRef text);
  llvm::Error parseZeros(StringRef text);
  llvm::Error parseTensorMap(StringRef text);
  llvm::Error readBuffer(StringRef path);
  /// The array is the last `size` bytes of `memory`.
  void useMemory(size_t size);

  execution::HostArgument argument;
  std::unique_ptr<llvm::WritableMemoryBuffer> memory;
  std::string outputPath;
  /// What stands before the data in a NumPy file; empty until it is known.
  std::string header;
  bool writesNumPy = false;
  /// If there are any, the kernel gets a map of the array.
  std::vector<execution::TensorMapField> mapFields;
  interpreter::TensorMap::Bytes encodedMap = {};
};

} // namespace mlir::ptx

#endif // PTX_TOOLS_PTX_RUN_ARGUMENTS_H
