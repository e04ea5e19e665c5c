//===- Compile.h - Compiling lowered modules with LLVM --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_TARGET_NVPTX_COMPILE_H
#define PTX_TARGET_NVPTX_COMPILE_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::ptx {

struct CompileOptions {
  enum class Output : uint8_t { LLVM, PTX, Cubin };
  Output output = Output::PTX;
  /// From 0 to 3, for LLVM and for ptxas.
  unsigned optLevel = 3;
  /// The assembler. If empty, it is looked for on the PATH.
  std::string ptxas;
  /// Further arguments for it, such as "-c" or "-lineinfo".
  std::vector<std::string> ptxasArguments = {};
  /// The name of the module of device code to compile, if there are several.
  std::string gpuModule = {};
  /// The file `libdevice.10.bc`, which is read only if the code calls it. If
  /// empty, it is looked for in the CUDA toolkit that the environment names or
  /// that holds the assembler.
  std::string libdevice = {};
  /// Check the PTX that LLVM writes with our own importer.
  bool verifyOutput = true;
};

/// Compiles a module that `buildLowerToNVVMPipeline` has lowered, or one
/// `gpu.module` in it, for that module's version and target. On failure, this
/// emits diagnostics and writes nothing.
LogicalResult compile(mlir::ModuleOp module, raw_ostream &os,
                      const CompileOptions &options = {});

} // namespace mlir::ptx

#endif // PTX_TARGET_NVPTX_COMPILE_H
