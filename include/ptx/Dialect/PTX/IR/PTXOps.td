//===- PTXOps.td - The ops that the table does not make -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_PTXOPS_TD
#define PTX_DIALECT_PTX_IR_PTXOPS_TD

include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/CallInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/ViewLikeInterface.td"
include "ptx/Dialect/PTX/IR/PTXInterfaces.td"
include "ptx/Dialect/PTX/IR/PTXTypes.td"

/// Verified by `checkOp`, which the importer calls too.
def PTX_Checked : NativeOpTrait<"Checked"> {
  let cppNamespace = "::mlir::ptx";
}

/// An op that only marks a place in the text. With this effect it is never
/// dead, and yet no obstacle to merging the loads around it.
defvar PTX_Marker =
    MemoryEffects<[MemAlloc<Resource<"::mlir::ptx::TextResource">>]>;

/// An op that names symbols, which `checkSymbolUses` verifies.
defvar PTX_UsesSymbols = [PTX_Checked, SymbolUserOpInterface];
defvar PTX_VerifySymbolUses = [{
  LogicalResult verifySymbolUses(SymbolTableCollection &tables) {
    return detail::verifySymbolUses(getOperation(), tables);
  }
}];

def PTX_InModule : HasParent<"::mlir::ptx::ModuleOp">;
def PTX_InFunction : ParentOneOf<["KernelOp", "FuncOp"]>;

include "ptx/Dialect/PTX/IR/ModuleOps.td"
include "ptx/Dialect/PTX/IR/BodyOps.td"
include "ptx/Dialect/PTX/IR/ControlOps.td"
include "ptx/Dialect/PTX/IR/DebugOps.td"

#endif // PTX_DIALECT_PTX_IR_PTXOPS_TD
