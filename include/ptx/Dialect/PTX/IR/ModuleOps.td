//===- ModuleOps.td - Modules and their symbols ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_MODULEOPS_TD
#define PTX_DIALECT_PTX_IR_MODULEOPS_TD

def PTX_ModuleOp : PTX_Op<"module", [
    IsolatedFromAbove, NoRegionArguments, NoTerminator, SingleBlock,
    SymbolTable, PTX_Checked]> {
  let summary = "A PTX file";
  let description = [{
    If it is marked `future`, its version and target may be ones that the ISA
    table does not know. An unknown one rules nothing out.

    ```mlir
    ptx.module version "8.0" target "sm_80" ["debug"] address_size 64 { ... }
    ```
  }];
  let arguments = (ins StrAttr:$version, StrAttr:$target,
                       OptionalAttr<StrArrayAttr>:$options,
                       OptionalAttr<I32Attr>:$address_size, UnitAttr:$future);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let assemblyFormat = [{
    (`future` $future^)? `version` $version `target` $target ($options^)?
    (`address_size` $address_size^)? attr-dict-with-keyword $bodyRegion
  }];
  let extraClassDeclaration = [{
    bool hasOption(StringRef option);
  }];
}

// A symbol's visibility follows from its linkage, so it is not stored twice.
defvar PTX_DerivedVisibility = [{
  SymbolTable::Visibility getVisibility() {
    return isPrivate() ? SymbolTable::Visibility::Private
                       : SymbolTable::Visibility::Public;
  }
  bool isPublic();
  bool isPrivate();
  bool isNested() { return false; }
  bool canDiscardOnUseEmpty() { return isPrivate(); }
}];

defvar PTX_SignatureArguments = (ins
  TypeAttrOf<FunctionType>:$function_type,
  OptionalAttr<DictArrayAttr>:$arg_attrs,
  OptionalAttr<DictArrayAttr>:$res_attrs,
  OptionalAttr<PTX_DirectiveArrayAttr>:$directives);

defvar PTX_FunctionArguments = !con(PTX_SignatureArguments, (ins
  OptionalAttr<PTX_LinkageAttr>:$linkage,
  OptionalAttr<DenseI64ArrayAttr>:$unified));

class PTX_FunctionOp<string mnemonic> : PTX_Op<mnemonic, [
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmBlockArgumentNames"]>,
    FunctionOpInterface, IsolatedFromAbove, PTX_InModule, PTX_Checked]> {
  let arguments = !con((ins SymbolNameAttr:$sym_name), PTX_FunctionArguments);
  let regions = (region AnyRegion:$body);
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = PTX_DerivedVisibility # [{
    Region *getCallableRegion() { return isExternal() ? nullptr : &getBody(); }
    ArrayRef<Type> getArgumentTypes() { return getFunctionType().getInputs(); }
    ArrayRef<Type> getResultTypes() { return getFunctionType().getResults(); }
  }];
}

def PTX_KernelOp : PTX_FunctionOp<"kernel"> {
  let summary = "A kernel: `.entry`";
  let description = [{
    A parameter may also be a value, which is read from a `.param` of its size.

    ```mlir
    ptx.kernel visible @k(%out: !ptx.var<param u64> {ptx.name = "out"})
        maxntid(256, 1, 1) { ... }
    ```
  }];
}

def PTX_FuncOp : PTX_FunctionOp<"func"> {
  let summary = "A device function: `.func`";
  let description = [{
    PTX names a function's return parameters and writes to them, so they are
    arguments too: the first ones, marked `ptx.result`. In value form, `.reg`
    parameters are values, and `.reg` return parameters are results.

    ```mlir
    ptx.func @square(%x: f32) -> f32 {
      %y = ptx.mul "f32" %x, %x : (f32, f32) -> f32
      ptx.ret with %y : (f32)
    }
    ```
  }];
}

defvar PTX_StorageArguments = (ins
  UnitAttr:$managed, OptionalAttr<DenseI64ArrayAttr>:$unified,
  OptionalAttr<I32Attr>:$bank);

def PTX_GlobalOp
    : PTX_Op<"global", !listconcat([Symbol, PTX_InModule], PTX_UsesSymbols)> {
  let summary = "A variable at module scope, in any state space";
  let description = [{
    The initializer is nested as in PTX. A leaf is an `i64`, `f32` or `f64`, a
    `#ptx.address_of` or a `#ptx.field`; a list of integers is an `array<i64>`.

    ```mlir
    ptx.global visible @table : !ptx.var<const u32[4]> = array<i64: 1, 2>
    ```
  }];
  let arguments = !con((ins SymbolNameAttr:$sym_name,
                            TypeAttrOf<PTX_StorageType>:$type,
                            OptionalAttr<PTX_LinkageAttr>:$linkage,
                            OptionalAttr<AnyAttr>:$initializer),
                       PTX_StorageArguments);
  let assemblyFormat = [{
    `` custom<Linkage>($linkage) $sym_name attr-dict `:` $type
    (`=` $initializer^)?
  }];
  let extraClassDeclaration =
      !strconcat(PTX_DerivedVisibility, PTX_VerifySymbolUses);
}

def PTX_ForwardFuncOp : PTX_Op<"forward_func", !listconcat(PTX_UsesSymbols, [
    ParentOneOf<["::mlir::ptx::ModuleOp", "KernelOp", "FuncOp"]>])> {
  let summary = "A further declaration of a function or kernel";
  let description = [{
    It is no use of the symbol, and is not exported once that is gone. Export
    adds the declarations that are missing.
  }];
  let arguments = !con((ins StrAttr:$name, UnitAttr:$kernel),
                       PTX_FunctionArguments);
  let assemblyFormat = [{
    `` custom<Linkage>($linkage) (`kernel` $kernel^)? $name ``
    custom<Signature>($function_type, $arg_attrs, $res_attrs, $directives)
    attr-dict
  }];
  let extraClassDeclaration = PTX_VerifySymbolUses;
}

def PTX_ForwardGlobalOp
    : PTX_Op<"forward_global", !listconcat([PTX_InModule], PTX_UsesSymbols)> {
  let summary = "A further, `.extern`, declaration of a variable";
  let arguments = !con((ins StrAttr:$name, TypeAttrOf<PTX_StorageType>:$type),
                       PTX_StorageArguments);
  let assemblyFormat = "$name attr-dict `:` $type";
  let extraClassDeclaration = PTX_VerifySymbolUses;
}

def PTX_AliasOp : PTX_Op<"alias", !listconcat([PTX_InModule], PTX_UsesSymbols)> {
  let summary = "Makes a declared function another name of a defined one";
  let arguments = (ins FlatSymbolRefAttr:$alias, FlatSymbolRefAttr:$aliasee);
  let assemblyFormat = "$alias `=` $aliasee attr-dict";
  let extraClassDeclaration = PTX_VerifySymbolUses;
}

def PTX_PragmaOp : PTX_Op<"pragma", [PTX_Marker, PTX_Checked]> {
  let summary = "Hints for the assembler";
  let arguments = (ins StrArrayAttr:$strings);
  let assemblyFormat = "$strings attr-dict";
}

#endif // PTX_DIALECT_PTX_IR_MODULEOPS_TD
