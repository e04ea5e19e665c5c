//===- PTXBase.td - The PTX dialect ---------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_PTXBASE_TD
#define PTX_DIALECT_PTX_IR_PTXBASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"

def PTX_Dialect : Dialect {
  let name = "ptx";
  let cppNamespace = "::mlir::ptx";
  let summary = "NVIDIA's PTX instruction set";
  let description = [{
    One op for each mnemonic of PTX, and the directives around them. In
    register form, which import gives, destinations are operands of type
    `!ptx.reg`. In value form they are results, and the ops may stand in any
    function.
  }];

  let discardableAttrs = (ins
    // The spacing, comments and spellings of an imported statement.
    "::mlir::StringAttr":$layout,
    // On a parameter: its name; that it is a return parameter; its `.ptr`; that
    // it and the values after it are the lanes of one vector register.
    "::mlir::StringAttr":$name,
    "::mlir::UnitAttr":$result,
    "::mlir::Attribute":$pointer,
    "::mlir::IntegerAttr":$lanes,
    // On a module other than `ptx.module`: the platform of the ops in it.
    "::mlir::StringAttr":$version,
    "::mlir::StringAttr":$target,
    "::mlir::UnitAttr":$texmode_independent,
    // On `llvm.inline_asm`: what that op cannot say by itself.
    "::mlir::UnitAttr":$convergent,
    "::mlir::StringAttr":$memory,
    // On any op: keeps it from being merged with another; see Convergence.h.
    "::mlir::DistinctAttr":$identity
  );

  let extraClassDeclaration = [{
    /// The version of the text and bytecode formats that this build writes.
    static constexpr unsigned formatVersion = 1;

  private:
    void registerAttributes();
    void registerTypes();
    void registerInstructionOps();
    void registerCompositeOps();
    void registerOtherOps();
  }];

  let hasCanonicalizer = 1;
  let hasConstantMaterializer = 1;
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
  let hasRegionResultAttrVerify = 1;
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
}

class PTX_Op<string mnemonic, list<Trait> traits = []>
    : Op<PTX_Dialect, mnemonic, traits>;

#endif // PTX_DIALECT_PTX_IR_PTXBASE_TD
