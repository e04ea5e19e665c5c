//===- ControlOps.td - Labels, branches and calls -------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_CONTROLOPS_TD
#define PTX_DIALECT_PTX_IR_CONTROLOPS_TD

def PTX_LabelOp : PTX_Op<"label", [
    ParentOneOf<["KernelOp", "FuncOp", "SectionOp"]>, PTX_Marker, PTX_Checked]> {
  let summary = "Names a place in a function or section";
  let description = [{
    Branches go to blocks, and a label at the start of a block only gives it
    its name. Export names the blocks that have none.
  }];
  let arguments = (ins StrAttr:$name);
  let assemblyFormat = "$name attr-dict";
}

/// If guarded, the last successor is where control goes when the guard fails.
/// The operands of the successors follow all others, and `successor_sizes` says
/// how many each has; without it they have none.
///
/// Blocks that end in a terminator of this dialect are never merged. Their ops
/// may name registers and variables, which cannot become block arguments, and a
/// `.uni` branch would no longer be uniform.
class PTX_TerminatorOp<Instruction inst> : PTX_InstructionOp<inst, [
    DeclareOpInterfaceMethods<BranchOpInterface, ["getSuccessorForOperands"]>,
    Terminator, PTX_InFunction]> {
  dag branchArguments = !con(commonArguments,
      (ins OptionalAttr<DenseI32ArrayAttr>:$successor_sizes));
  let arguments = !con(branchArguments, PTX_Unmergeable);
  let successors = (successor VariadicSuccessor<AnySuccessor>:$targets);
  let builders = [
    OpBuilder<(ins "TypeRange":$outputs, "ModifiersAttr":$modifiers,
                   "SyntaxAttr":$syntax, "ValueRange":$inputs,
                   "DenseI32ArrayAttr":$sizes, "BlockRange":$targets), [{
      build($_builder, $_state, outputs, modifiers, syntax, inputs, sizes,
            Identity(), targets);
    }]>
  ];
}

def PTX_BraOp : PTX_TerminatorOp<Bra> {
  let description = [{
    ```mlir
    ptx.bra ^loop(%next : i32) if %more else ^done : (i1)
    ```
  }];
}

def PTX_BrxIdxOp : PTX_TerminatorOp<BrxIdx> {
  let description = [{
    Export uses the `ptx.branch_targets` named by `table` if that still lists
    the successors, and otherwise writes a new table.
  }];
  let arguments = !con(branchArguments, (ins OptionalAttr<StrAttr>:$table),
                       PTX_Unmergeable);
  let builders = [
    OpBuilder<(ins "TypeRange":$outputs, "ModifiersAttr":$modifiers,
                   "SyntaxAttr":$syntax, "ValueRange":$inputs,
                   "DenseI32ArrayAttr":$sizes, "StringAttr":$table,
                   "BlockRange":$targets), [{
      build($_builder, $_state, outputs, modifiers, syntax, inputs, sizes,
            table, Identity(), targets);
    }]>
  ];
}

def PTX_RetOp : PTX_TerminatorOp<Ret>;

def PTX_FallthroughOp : PTX_Op<"fallthrough", [
    DeclareOpInterfaceMethods<BranchOpInterface, ["getSuccessorForOperands"]>,
    Terminator, PTX_InFunction, PTX_Checked]> {
  let summary = "Goes on at a label without a branch";
  let description = [{
    Export writes a `bra` only if the successor is not the next block.
  }];
  let arguments = !con((ins Variadic<AnyType>:$values), PTX_Unmergeable);
  let successors = (successor AnySuccessor:$next);
  let builders = [
    OpBuilder<(ins "Block *":$next), [{ $_state.addSuccessors(next); }]>,
    OpBuilder<(ins "ValueRange":$values, "Block *":$next), [{
      build($_builder, $_state, values, Identity(), next);
    }]>,
    OpBuilder<(ins "TypeRange":$resultTypes, "ValueRange":$values,
                   "Block *":$next), [{
      build($_builder, $_state, resultTypes, values, Identity(), next);
    }]>
  ];
  let assemblyFormat = "$next (`(` $values^ `:` type($values) `)`)? attr-dict";
}

def PTX_EndOp : PTX_Op<"end", [Terminator, PTX_InFunction, PTX_Checked]> {
  let summary = "Returns by reaching the end of the body";
  let arguments = PTX_Unmergeable;
  let assemblyFormat = "attr-dict";
}

def PTX_BranchTargetsOp
    : PTX_Op<"branch_targets", [PTX_InFunction, PTX_Marker, PTX_Checked]> {
  let summary = "Where a table of labels stands in the text";
  let arguments = (ins StrAttr:$name, StrArrayAttr:$labels);
  let assemblyFormat = "$name $labels attr-dict";
}

/// A call implements BranchOpInterface, with no successors, so that MLIR's
/// liveness analysis keeps all of its operands. Otherwise
/// `--remove-dead-values` erases the value of each argument that the callee
/// does not use, and leaves the call.
def PTX_CallOp : PTX_InstructionOp<Call, [
    DeclareOpInterfaceMethods<BranchOpInterface>,
    DeclareOpInterfaceMethods<CallOpInterface>, SymbolUserOpInterface]> {
  let description = [{
    MLIR pairs the operands of a call with the arguments of its callee. So the
    call of a function whose body reads its parameters as values has one operand
    for each argument, and no literal or `_`.

    ```mlir
    ptx.call "uni" (%back), @widen, (%a, 5) : (!ptx.var<param b32>, !ptx.reg<b32>)
    ```
  }];
  let arguments = !con(commonArguments, (ins
    OptionalAttr<FlatSymbolRefAttr>:$callee,
    OptionalAttr<DictArrayAttr>:$arg_attrs,
    OptionalAttr<DictArrayAttr>:$res_attrs), PTX_Unmergeable);
  let extraClassDeclaration =
      !strconcat(commonDeclarations, PTX_VerifySymbolUses);
}

def PTX_CallTargetsOp : PTX_Op<"call_targets",
                               !listconcat([PTX_NamesResults], PTX_UsesSymbols)> {
  let summary = "Lists the functions that an indirect call may reach";
  let arguments = (ins StrAttr:$name, FlatSymbolRefArrayAttr:$callees);
  let results = (outs Res<PTX_CalleesType, "", [MemAlloc]>:$result);
  let assemblyFormat = "$name $callees attr-dict";
  let extraClassDeclaration = PTX_VerifySymbolUses;
}

def PTX_CallPrototypeOp
    : PTX_Op<"call_prototype", [PTX_NamesResults, PTX_Checked]> {
  let summary = "Gives the signature of an indirect call";
  let arguments = !con((ins StrAttr:$name), PTX_SignatureArguments);
  let results = (outs Res<PTX_CalleesType, "", [MemAlloc]>:$result);
  let assemblyFormat = [{
    $name ``
    custom<Signature>($function_type, $arg_attrs, $res_attrs, $directives)
    attr-dict
  }];
}

#endif // PTX_DIALECT_PTX_IR_CONTROLOPS_TD
