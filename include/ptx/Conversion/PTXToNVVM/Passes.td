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
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::cf::ControlFlowDialect",
                           "::mlir::LLVM::LLVMDialect",
                           "::mlir::NVVM::NVVMDialect",
                           "::mlir::scf::SCFDialect"];
}

def PTXLowerToNVVM : Pass<"ptx-lower-to-nvvm", "::mlir::ModuleOp"> {
  let summary = "Lower ptx ops, and the ops around them, to the LLVM and NVVM "
                "dialects";
  let description = [{
    Outlines each `gpu.launch`, lowers each module of device code as a whole,
    and records the version and target that its `ptx` ops, `nvvm` ops and
    assembly need. Host code is lowered as far as `--convert-to-llvm` goes.
  }];
  let options = [
    Option<"deviceOnly", "device-only", "bool", "false",
           "Erase all but the one module of device code">,
    Option<"gpuModule", "gpu-module", "std::string", "\"\"",
           "Erase all but the module of device code with this name">
  ];
}

def PTXPropagateConvergence
    : Pass<"ptx-propagate-convergence", "::mlir::ModuleOp"> {
  let summary = "Mark the functions and calls that may reach a collective";
  let description = [{
    These are the calls of functions that hold convergent assembly or NVVM ops,
    and the calls whose target is unknown: indirect ones, and those of aliases
    and of declared or replaceable functions.
  }];
  let dependentDialects = ["::mlir::ptx::PTXDialect"];
}

#endif // PTX_CONVERSION_PTXTONVVM_PASSES_TD
