//===- Libraries.h - Linking libdevice and other bitcode --------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_LIB_TARGET_NVPTX_LIBRARIES_H
#define PTX_LIB_TARGET_NVPTX_LIBRARIES_H

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "ptx/Target/NVPTX/Compile.h"

namespace llvm {
class Module;
} // namespace llvm

namespace mlir::ptx {

/// Links in what the translation of `device` uses of its target's `link` list,
/// and then of libdevice.
LogicalResult linkLibraries(llvm::Module &module, Operation *device,
                            const CompileOptions &options);

/// Applies the flags `ftz` and `fast` of a target, which may be null, to the
/// code and to the questions that it asks through `__nvvm_reflect`.
void applyMathFlags(llvm::Module &module, NVVM::NVVMTargetAttr target);

} // namespace mlir::ptx

#endif // PTX_LIB_TARGET_NVPTX_LIBRARIES_H
