//===- PTXOpt.h - The entry points of ptx-opt -------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TOOLS_PTX_OPT_PTXOPT_H
#define PTX_TOOLS_PTX_OPT_PTXOPT_H

namespace mlir::ptx {

/// Makes the passes of ptx-opt available by name: ours, and some of MLIR's.
void registerPTXOptPasses();

/// Does all that the command does, once in a process, and gives its status.
int runPTXOpt(int argc, char **argv);

} // namespace mlir::ptx

#endif // PTX_TOOLS_PTX_OPT_PTXOPT_H
