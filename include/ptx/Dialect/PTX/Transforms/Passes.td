//===- Passes.td - Passes of the PTX dialect ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_TRANSFORMS_PASSES_TD
#define PTX_DIALECT_PTX_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def PTXInferTarget : Pass<"ptx-infer-target", "::mlir::ModuleOp"> {
  let summary = "Find the least PTX version and the targets a module can have";
  let description = [{
    Emits a remark for each module that holds `ptx` ops, with notes at the ops
    that decide it.
  }];
  let options = [
    Option<"apply", "apply", "bool", "false",
           "Give each module its least target and version">
  ];
}

def PTXRetarget : Pass<"ptx-retarget", "::mlir::ModuleOp"> {
  let summary = "Move modules to another PTX version and target";
  let description = [{
    If any op stands in the way, each such op gets an error, and nothing is
    changed.
  }];
  let options = [
    Option<"version", "version", "std::string", "",
           "The new version; by default the module's, raised as far as needed">,
    Option<"target", "target", "std::string", "",
           "The new target; by default the module's">
  ];
}

#endif // PTX_DIALECT_PTX_TRANSFORMS_PASSES_TD
