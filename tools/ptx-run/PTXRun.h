//===- PTXRun.h - The command as a function -------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TOOLS_PTX_RUN_PTXRUN_H
#define PTX_TOOLS_PTX_RUN_PTXRUN_H

namespace mlir::ptx {

/// Does all that the command does, once in a process, and gives its status.
int runPTXRun(int argc, char **argv);

} // namespace mlir::ptx

#endif // PTX_TOOLS_PTX_RUN_PTXRUN_H
