//===- Passes.td - Passes on inline assembly ------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_CONVERSION_INLINEASMTOPTX_PASSES_TD
#define PTX_CONVERSION_INLINEASMTOPTX_PASSES_TD

include "mlir/Pass/PassBase.td"

class InlineAsmPass<string name> : Pass<name> {
  let options = [
    Option<"target", "target", "std::string", "\"\"",
           "The target, where neither module nor function states one">,
    Option<"version", "version", "std::string", "\"\"",
           "The version of PTX, where neither module nor function states one">
  ];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect",
                           "::mlir::ptx::PTXDialect"];
}

def PTXCheckAsm : InlineAsmPass<"ptx-check-asm"> {
  let summary = "Check the PTX in inline assembly";
  let description = [{
    Gives errors for each `llvm.inline_asm` and `nvvm.inline_ptx` that is
    invalid, and warnings where effects or constraints are declared too weakly.
  }];
}

def PTXRepairAsm : InlineAsmPass<"ptx-repair-asm"> {
  let summary = "Give inline assembly the effects and constraints it needs";
  let description = [{
    The text stays as it is. What only a change of the text can mend is
    reported as `--ptx-check-asm` reports it.
  }];
}

def PTXRaiseAsm : InlineAsmPass<"ptx-raise-asm"> {
  let summary = "Turn inline assembly into ptx ops";
  let description = [{
    A statement that cannot be raised stays, with a remark.
  }];
  let dependentDialects = ["::mlir::cf::ControlFlowDialect",
                           "::mlir::LLVM::LLVMDialect",
                           "::mlir::ptx::PTXDialect",
                           "::mlir::scf::SCFDialect"];
}

#endif // PTX_CONVERSION_INLINEASMTOPTX_PASSES_TD
