//===- Wording.h - Parts of messages --------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_INTERPRETER_WORDING_H
#define PTX_LIB_INTERPRETER_WORDING_H

#include "ptx/Interpreter/Fault.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::ptx::interpreter {

std::string formatHex(uint64_t word);
std::string formatDim3(const Dim3 &dim);
/// As in "24 bytes at 0x400".
std::string formatRange(uint64_t address, uint64_t size);
/// As in "util.cuh:7:3, inlined at kernel.cu:42:5".
std::string formatInlined(ArrayRef<SourceLine> source);

/// The name of a C++ function without its parameters, or else `name`.
std::string demangleName(StringRef name);

} // namespace mlir::ptx::interpreter

#endif // PTX_LIB_INTERPRETER_WORDING_H
