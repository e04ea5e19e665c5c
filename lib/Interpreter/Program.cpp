//===- Program.cpp - A kernel, decoded for running ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Program.h"

#include "llvm/ADT/StringExtras.h"

namespace mlir::ptx::interpreter {

std::string KernelInfo::getSignature() const {
  auto declarations = llvm::map_range(
      parameters, [](const KernelParameter &p) { return p.declaration; });
  return name + "(" + llvm::join(declarations, ", ") + ")";
}

StackFrame Program::describe(uint32_t index) const {
  const Source &source = sources[index];
  StackFrame frame{functions[source.function].name,
                   source.text,
                   getLine(source.place),
                   {},
                   source.location};
  for (uint32_t at = source.position; at != 0; at = positions[at].inlinedAt)
    frame.source.push_back(getLine(positions[at]));
  return frame;
}

} // namespace mlir::ptx::interpreter
