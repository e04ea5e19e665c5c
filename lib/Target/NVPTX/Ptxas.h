//===- Ptxas.h - Running ptxas --------------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_NVPTX_PTXAS_H
#define PTX_LIB_TARGET_NVPTX_PTXAS_H

#include "mlir/IR/Location.h"
#include "ptx/ISA/Platform.h"
#include "ptx/Target/NVPTX/Compile.h"

namespace mlir::ptx {

/// The path of the assembler, or an empty one if it is not there.
std::string findPtxas(const CompileOptions &options);

/// Gives the cubin. What ptxas prints becomes a warning or error at `loc`.
FailureOr<std::string> runPtxas(Location loc, StringRef ptx,
                                const ISA::Target &target,
                                const CompileOptions &options);

} // namespace mlir::ptx

#endif // PTX_LIB_TARGET_NVPTX_PTXAS_H
