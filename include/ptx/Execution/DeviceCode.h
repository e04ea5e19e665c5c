//===- DeviceCode.h - Any module, ready for a device ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_EXECUTION_DEVICECODE_H
#define PTX_EXECUTION_DEVICECODE_H

#include "mlir/IR/BuiltinOps.h"
#include "ptx/Execution/Arrays.h"
#include "ptx/Target/NVPTX/Compile.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::ptx::execution {

/// A `ptx.module` that a device can load, and what its kernels took before
/// they were lowered.
class DeviceCode {
public:
  /// Takes the `ptx.module` in a verified `root`, which must then outlive the
  /// result. Without one, it lowers and compiles a copy of a `gpu.module` or of
  /// other device code, for which the context needs `registerPTX`. Instructions
  /// then have the locations of their ops. Errors are emitted.
  ///
  /// If the options name no module, `kernel` may choose among several.
  static FailureOr<DeviceCode>
  get(mlir::ModuleOp root, CompileOptions options = {}, StringRef kernel = {});

  /// It holds the `ptx.module`.
  mlir::ModuleOp getModule() const { return module; }
  SourceSignature getSourceSignature(StringRef kernel) const {
    return signatures.lookup(kernel);
  }

private:
  mlir::ModuleOp module;
  OwningOpRef<mlir::ModuleOp> compiled;
  llvm::StringMap<SourceSignature> signatures;
};

} // namespace mlir::ptx::execution

#endif // PTX_EXECUTION_DEVICECODE_H
