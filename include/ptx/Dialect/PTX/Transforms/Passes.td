//===- Passes.td - Passes of the PTX dialect ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_TRANSFORMS_PASSES_TD
#define PTX_DIALECT_PTX_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def PTXToSSA : Pass<"ptx-to-ssa"> {
  let summary = "Turn the registers of each ptx.module into SSA values";
  let description = [{
    The carry flag becomes a value too, and asynchronous results pass through
    their waits. Ops that are in value form already stay as they are.
  }];
}

def PTXToRegisters : Pass<"ptx-to-registers"> {
  let summary = "Give the values of each ptx.module registers";
  let description = [{
    Composite ops are expanded first. Export does all this by itself.
  }];
}

def PTXExpand : Pass<"ptx-expand"> {
  let summary = "Replace composite ops by instructions";
}

def PTXEliminateLoads : Pass<"ptx-eliminate-loads"> {
  let summary = "Replace loads by values that were loaded or stored before";
  let description = [{
    Only ordinary loads in value form are replaced. A value stays known across
    stores that cannot reach it, by their state space or their base and offset,
    but not across barriers, fences, calls, or ordered, volatile, asynchronous
    and unknown operations.
  }];
  let statistics = [
    Statistic<"numEliminated", "num-eliminated", "Number of loads replaced">
  ];
}

def PTXExtract : Pass<"ptx-extract", "::mlir::ModuleOp"> {
  let summary = "Keep one kernel or function, and what it needs";
  let description = [{
    `--ptx-extract=NAME` is short for `--ptx-extract=name=NAME`. Debug data
    stays, with 0 for the addresses of what is gone.
  }];
  let options = [
    Option<"symbol", "name", "std::string", "", "The kernel or function to keep">
  ];
}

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
