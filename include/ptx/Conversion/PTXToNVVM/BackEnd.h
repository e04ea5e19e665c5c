//===- BackEnd.h - LLVM's NVPTX back end ------------------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_CONVERSION_PTXTONVVM_BACKEND_H
#define PTX_CONVERSION_PTXTONVVM_BACKEND_H

#include "ptx/ISA/Platform.h"

#include <memory>

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace mlir::ptx {

/// The newest version that LLVM knows and that is not above `version`.
std::optional<ISA::Version> getNearestLLVMVersion(ISA::Version version);

/// LLVM may not know the newest chips and versions, so this gives a machine for
/// the nearest that it has. Null if it has none.
std::unique_ptr<llvm::TargetMachine>
createTargetMachine(ISA::Version version, const ISA::Target &target,
                    unsigned optLevel);

/// Gives the PTX for a valid module. Errors go to the module's context.
std::string generatePTX(llvm::Module &module, llvm::TargetMachine &machine);

/// Replaces the first word after a directive of the header of LLVM's PTX.
void setHeader(std::string &ptx, StringRef directive, StringRef value);

} // namespace mlir::ptx

#endif // PTX_CONVERSION_PTXTONVVM_BACKEND_H
