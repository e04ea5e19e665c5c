//===- BodyOps.td - Declarations and operands in a body -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_BODYOPS_TD
#define PTX_DIALECT_PTX_IR_BODYOPS_TD

defvar PTX_NamesResults =
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>;

def PTX_RegOp : PTX_Op<"reg", [PTX_NamesResults, PTX_Checked]> {
  let summary = "Declares a register, or a range of them";
  let description = [{
    A range has results only for the `indices` that are used, so its size costs
    nothing. Export renames a declaration if its name would be ambiguous.

    ```mlir
    %sum = ptx.reg "sum" : !ptx.reg<f32>
    %r1, %r5 = ptx.reg "%r" count 11 [1, 5] : !ptx.reg<b32>
    ```
  }];
  let arguments = (ins StrAttr:$name, TypeAttrOf<PTX_RegisterType>:$type,
                       OptionalAttr<I64Attr>:$count,
                       OptionalAttr<DenseI64ArrayAttr>:$indices);
  let results =
      (outs Res<Variadic<PTX_RegisterType>, "", [MemAlloc]>:$registers);
  let assemblyFormat = [{
    $name (`count` $count^ $indices)? attr-dict `:` $type
    `` custom<RegisterTypes>(ref($type), ref($indices), type($registers))
  }];
}

def PTX_VarOp : PTX_Op<"var", !listconcat([PTX_NamesResults], PTX_UsesSymbols)> {
  let summary = "Declares a variable in a function";
  let description = [{
    The initializer is as in `ptx.global`. The operands are the other variables
    of the function whose addresses it holds.
  }];
  let arguments = !con((ins StrAttr:$name, OptionalAttr<AnyAttr>:$initializer,
                            Variadic<PTX_VariableType>:$referenced),
                       PTX_StorageArguments);
  let results = (outs Res<PTX_VariableType, "", [MemAlloc]>:$variable);
  let assemblyFormat = [{
    $name (`uses` `(` $referenced^ `:` qualified(type($referenced)) `)`)?
    attr-dict `:` qualified(type($variable)) (`=` $initializer^)?
  }];
  let extraClassDeclaration = PTX_VerifySymbolUses;
}

def PTX_DeclaredHereOp : PTX_Op<"declared_here", [PTX_InFunction, PTX_Marker]> {
  let summary = "Where a declaration stands in the text";
  let description = [{
    A PTX name is visible in the text below its declaration, even where control
    flow skips that. Import then moves the declaration to the entry block, so
    that it dominates its uses, and leaves this op behind.
  }];
  let arguments = (ins AnyType:$declared);
  let assemblyFormat = "$declared attr-dict `:` type($declared)";
}

def PTX_ScopeBeginOp : PTX_Op<"scope_begin", [PTX_InFunction, PTX_Marker]> {
  let summary = "The `{` of a scope";
  let description = [{
    Braces scope names and not control, so they are markers and no region.
    Export drops a function's markers if they no longer fit its code.
  }];
  let assemblyFormat = "attr-dict";
}

def PTX_ScopeEndOp : PTX_Op<"scope_end", [PTX_InFunction, PTX_Marker]> {
  let summary = "The `}` of a scope";
  let assemblyFormat = "attr-dict";
}

def PTX_TargetOp : PTX_Op<"target", [PTX_InFunction, PTX_Checked]> {
  let summary = "Changes the target for the rest of the module's text";
  let arguments = (ins StrAttr:$target);
  let assemblyFormat = "$target attr-dict";
}

def PTX_SymbolOp
    : PTX_Op<"symbol", !listconcat([Pure, PTX_NamesResults], PTX_UsesSymbols)> {
  let summary = "Names a global, function or kernel as an operand";
  let arguments = (ins FlatSymbolRefAttr:$symbol);
  let results = (outs AnyTypeOf<[PTX_StorageType, PTX_FunctionNameType]>:$result);
  let assemblyFormat = "$symbol attr-dict `:` type($result)";
  let extraClassDeclaration = PTX_VerifySymbolUses;
}

def PTX_AddressOp : PTX_Op<"address", [
    DeclareOpInterfaceMethods<ViewLikeOpInterface, ["getViewDest"]>, Pure,
    PTX_Checked]> {
  let summary = "Gives a base and an offset the role of an address";
  let description = [{
    It is the `[base+offset]` of the instructions that use it, and costs
    nothing. The base is an integer, an `!llvm.ptr`, a variable or a register;
    a register is read by each user, not here. With no base, the offset is the
    whole address. An address that is passed on like any other value, and so is
    out of its users' view, is computed here.

    The base may also be a strided memref, with an index for each dimension.
    The address is then that of the element plus the offset, in bytes, and is a
    view of the memref.

    ```mlir
    %at = ptx.address %base + 16 : i64 -> !ptx.addr<global>
    %row = ptx.address %tile[%i, %j] : memref<8x8xf16, 3> -> !ptx.addr<shared>
    ```
  }];
  // Two groups of operands would need an attribute that stored files lack.
  let arguments = (ins Variadic<AnyType>:$base_and_indices,
                       OptionalAttr<I64Attr>:$offset);
  let results = (outs PTX_AddressType:$address);
  // Beside the default builders, `{}` for a missing base would be ambiguous.
  let skipDefaultBuilders = 1;
  let builders = [
    OpBuilder<(ins "Type":$address, "Value":$base, "IntegerAttr":$offset)>,
    OpBuilder<(ins "TypeRange":$resultTypes, "Value":$base,
                   "IntegerAttr":$offset)>,
    OpBuilder<(ins "Value":$memref, "ValueRange":$indices,
                   CArg<"int64_t", "0">:$offset)>,
    OpBuilder<(ins "TypeRange":$resultTypes, "ValueRange":$operands,
                   CArg<"ArrayRef<NamedAttribute>", "{}">:$attributes), [{
      $_state.addTypes(resultTypes);
      $_state.addOperands(operands);
      $_state.addAttributes(attributes);
    }]>,
    OpBuilder<(ins "TypeRange":$resultTypes, "ValueRange":$operands,
                   "const Properties &":$properties,
                   CArg<"ArrayRef<NamedAttribute>", "{}">:$attributes), [{
      build($_builder, $_state, resultTypes, operands, attributes);
      $_state.getOrAddProperties<Properties>() = properties;
    }]>
  ];
  let extraClassDeclaration = [{
    /// Null if the offset is the whole address.
    TypedValue<Type> getBase() {
      return cast_if_present<TypedValue<Type>>(
          getNumOperands() > 0 ? getOperand(0) : Value());
    }
    MutableOperandRange getBaseMutable() {
      return {*this, 0, std::min(getNumOperands(), 1U)};
    }
    /// The base if it is a memref, and otherwise null. Two addresses of one
    /// memref differ by their indices as well as by their offsets.
    TypedValue<MemRefType> getMemRef() {
      return dyn_cast_if_present<TypedValue<MemRefType>>(Value(getBase()));
    }
    OperandRange getIndices() {
      return getOperands().drop_front(getBase() ? 1 : 0);
    }
  }];
  let hasCustomAssemblyFormat = 1;
}

def PTX_ConstantOp
    : PTX_Op<"constant", [AllTypesMatch<["value", "result"]>, ConstantLike,
                          Pure, PTX_NamesResults, PTX_Checked]> {
  let summary = "A constant value";
  let description = [{
    Export and lowering make it a literal wherever the instruction takes one.
    They do the same with the constants of other dialects.

    ```mlir
    %half = ptx.constant 0.5 : f32
    ```
  }];
  let arguments = (ins TypedAttrInterface:$value);
  let results = (outs AnyType:$result);
  let builders = [
    OpBuilder<(ins "TypedAttr":$value), [{
      build($_builder, $_state, value.getType(), value);
    }]>
  ];
  let assemblyFormat = "attr-dict $value";
  let hasFolder = 1;
}

def PTX_UndefOp : PTX_Op<"undef", [Pure, PTX_Checked]> {
  let summary = "The contents of a register that nothing has written";
  let description = [{
    It has arbitrary bits, which are the same for all of its uses. Using it is
    no error.
  }];
  let results = (outs AnyType:$result);
  let assemblyFormat = "attr-dict `:` type($result)";
}

def PTX_SregOp : PTX_Op<"sreg", [
    DeclareOpInterfaceMethods<ConditionallySpeculatable>,
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>, PTX_NamesResults,
    PTX_Checked]> {
  let summary = "Reads a special register";
  let description = [{
    The name may start with `%`. `WARP_SZ` and `warpsize` are the constant 32.

    ```mlir
    %tid = ptx.sreg "tid.x" : i32
    ```
  }];
  let arguments = (ins StrAttr:$name);
  let results = (outs AnySignlessInteger:$result);
  let assemblyFormat = "$name attr-dict `:` type($result)";
  let extraClassDeclaration = [{
    bool isWarpSize();
    /// The name without `%`.
    StringRef getBareName();
    /// Null for the warp size, or if the name is unknown.
    const ISA::SpecialRegister *getSpecialRegister();
  }];
}

def PTX_UnknownOp : PTX_StatementOp<"unknown", [PTX_Checked]> {
  let summary = "An instruction that the table does not have";
  let description = [{
    Its modifiers are its whole spelling. It may have any effect, and may read
    and write all of its operands.
  }];
  let arguments = !con(commonArguments, PTX_Unmergeable);
}

#endif // PTX_DIALECT_PTX_IR_BODYOPS_TD
