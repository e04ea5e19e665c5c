//===- Passes.td - Passes of the lowering to NVVM -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_CONVERSION_PTXTONVVM_PASSES_TD
#define PTX_CONVERSION_PTXTONVVM_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertPTXToNVVM : Pass<"convert-ptx-to-nvvm", "::mlir::ModuleOp"> {
  let summary = "Turn ptx ops into inline assembly";
  let description = [{
    A `ptx.module` in either form becomes LLVM functions and globals. Each
    module that held `ptx` ops gets `ptx.target` and `ptx.version`: those that
    it states, or else the least that its ops need.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect",
                           "::mlir::NVVM::NVVMDialect"];
}

def PTXPropagateConvergence
    : Pass<"ptx-propagate-convergence", "::mlir::ModuleOp"> {
  let summary = "Mark the functions and calls that reach convergent assembly";
}

#endif // PTX_CONVERSION_PTXTONVVM_PASSES_TD
