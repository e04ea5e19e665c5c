//===- Process.h - Runs a program in this one's place ---------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// llvm::sys::ExecuteAndWait neither forwards signals nor says which one ended
// the program.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TOOLS_PTX_EXEC_PROCESS_H
#define PTX_TOOLS_PTX_EXEC_PROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace mlir::ptx {

/// Creates an empty temporary file for the program to write to. The path is
/// absolute, since the program may change its directory.
llvm::Expected<std::string> createSharedFile(llvm::StringRef suffix);

/// Runs a command, passes signals on to it, and gives its status as `waitpid`
/// does. A command that cannot start ends as in a shell, with 126 or 127.
/// Signals stay blocked afterwards, so that the caller can clean up.
llvm::Expected<int> runAndWait(llvm::ArrayRef<std::string> command);

/// Ends this process with the same exit status, or by the same signal.
[[noreturn]] void exitLike(int status);

} // namespace mlir::ptx

#endif // PTX_TOOLS_PTX_EXEC_PROCESS_H
