//===- Report.h - What the stand-ins tell the user ------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// All of this may be called from any thread, and while the process exits.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_RUNTIME_SUPPORT_REPORT_H
#define PTX_LIB_RUNTIME_SUPPORT_REPORT_H

#include <string_view>

namespace mlir::ptx::runtime {

/// Writes `text` to standard error in one piece.
void print(std::string_view text);

/// Prints "ptx-exec: MESSAGE" and a line's end, unless this library has printed
/// the same message before.
void reportOnce(std::string_view message);

/// Says once that a call, or a use of one, is not supported.
void reportUnsupported(std::string_view what);

/// Makes ptx-exec end with the status 1, whatever the program's own is.
void markRunAsFailed();

/// The body of each generated stub. Each library defines it: it calls
/// `reportUnsupported` and returns the library's code for "not supported".
int refuseCall(const char *name);

} // namespace mlir::ptx::runtime

#endif // PTX_LIB_RUNTIME_SUPPORT_REPORT_H
