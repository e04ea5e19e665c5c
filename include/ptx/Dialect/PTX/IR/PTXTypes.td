//===- PTXTypes.td - Types of the PTX dialect -----------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_PTXTYPES_TD
#define PTX_DIALECT_PTX_IR_PTXTYPES_TD

include "ptx/Dialect/PTX/IR/PTXBase.td"

class PTX_Type<string name, string keyword> : TypeDef<PTX_Dialect, name> {
  let mnemonic = keyword;
}

def PTX_RegisterType : PTX_Type<"Register", "reg"> {
  let summary = "PTX register";
  let description = [{
    A register that instructions read and write, with the type that it was
    declared with: `!ptx.reg<b32>`, `!ptx.reg<v4 f32>`.
  }];
  let parameters = (ins "ISA::DataType":$dataType, "unsigned":$lanes);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

def PTX_VariableType : PTX_Type<"Variable", "var"> {
  let summary = "PTX variable";
  let description = [{
    The name of a variable in memory, with its declaration:
    `!ptx.var<shared align 16 b8[1024]>`. A first dimension of 0 is left open,
    and is written `[]`. An alignment of 0 is the natural one.
  }];
  let parameters = (ins "ISA::StateSpace":$space, "uint64_t":$alignment,
                        "ISA::DataType":$dataType, "unsigned":$lanes,
                        ArrayRefParameter<"uint64_t">:$shape);
  let extraClassDeclaration = [{
    bool isArray() const { return !getShape().empty(); }
    bool isUnsized() const { return isArray() && getShape().front() == 0; }
    /// The size of one element of the array, a whole vector if it has lanes.
    uint64_t getElementSize() const;
    /// In bytes; it saturates, and is 0 if the first dimension is open.
    uint64_t getSize() const;
    /// The stated alignment, but at least the natural one, as in ptxas.
    uint64_t getEffectiveAlignment() const;
  }];
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

def PTX_AddressType : PTX_Type<"Address", "addr"> {
  let summary = "PTX address";
  let description = [{
    An operand that PTX writes in brackets, made by `ptx.address`:
    `!ptx.addr<global>`. An `!llvm.ptr` can stand in the same places. It can
    pass through block arguments, regions, `arith.select` and calls.
  }];
  let parameters = (ins "ISA::StateSpace":$space);
  let hasCustomAssemblyFormat = 1;
}

def PTX_FunctionNameType : PTX_Type<"FunctionName", "function"> {
  let summary = "name of a PTX function or kernel";
}

def PTX_CalleesType : PTX_Type<"Callees", "callees"> {
  let summary = "call prototype or list of call targets";
}

def PTX_StorageType : AnyTypeOf<[PTX_RegisterType, PTX_VariableType]>;

#endif // PTX_DIALECT_PTX_IR_PTXTYPES_TD
