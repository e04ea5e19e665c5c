//===- DeviceModules.h - Modules of device code -----------------*- C++ -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_CONVERSION_PTXTONVVM_DEVICEMODULES_H
#define PTX_CONVERSION_PTXTONVVM_DEVICEMODULES_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::ptx {

/// The modules of device code in `root`: each `gpu.module` and `ptx.module`,
/// and each builtin module, `root` too, that holds no module and is no
/// `gpu.container_module`. All else is host code.
SmallVector<Operation *> getDeviceModules(mlir::ModuleOp root);

/// The module of device code that has this name, or the only one if the name is
/// empty. If there is no such module, this emits an error.
FailureOr<Operation *> findDeviceModule(mlir::ModuleOp root, StringRef name);

/// Emits an error at each op of a lowered module that LLVM cannot take, and at
/// each definition with linkage whose name PTX cannot spell. Ops for which
/// `mayRemain` holds are left to later passes, and so are the casts they need.
LogicalResult checkLowered(Operation *module,
                           function_ref<bool(Operation *)> mayRemain = nullptr);

/// The error for a symbol with linkage whose name PTX cannot spell.
InFlightDiagnostic emitBadName(Location loc, StringRef name);

} // namespace mlir::ptx

#endif // PTX_CONVERSION_PTXTONVVM_DEVICEMODULES_H
