//===- DebugOps.td - Debug information ------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_DEBUGOPS_TD
#define PTX_DIALECT_PTX_IR_DEBUGOPS_TD

/// A file index, line and column.
def PTX_PositionAttr : ConfinedAttr<DenseI64ArrayAttr, [
    DenseArrayCount<3>, DenseArrayNonNegative<DenseI64ArrayAttr>]>;

def PTX_FileOp : PTX_Op<"file", [PTX_InModule, PTX_Checked]> {
  let summary = "Gives a source file its index";
  let description = [{
    Like every PTX string, `path` is kept as written: PTX has no escapes.
  }];
  let arguments = (ins I64Attr:$index, StrAttr:$path,
                       OptionalAttr<I64Attr>:$timestamp,
                       OptionalAttr<I64Attr>:$size);
  let assemblyFormat = [{
    $index $path (`timestamp` $timestamp^)? (`size` $size^)? attr-dict
  }];
}

def PTX_LocOp : PTX_Op<"loc", [PTX_InFunction, PTX_Marker, PTX_Checked]> {
  let summary = "The source position of the instructions that follow";
  let arguments = (ins PTX_PositionAttr:$position,
                       OptionalAttr<StrAttr>:$function_name,
                       OptionalAttr<I64Attr>:$function_name_offset,
                       OptionalAttr<PTX_PositionAttr>:$inlined_at);
  let assemblyFormat = [{
    $position (`function_name` $function_name^)? (`+` $function_name_offset^)?
    (`inlined_at` $inlined_at^)? attr-dict
  }];
}

def PTX_LocIntermediateOp
    : PTX_Op<"loc_intermediate", [PTX_InFunction, PTX_Marker, PTX_Checked]> {
  let summary = "The position of the next instruction in an intermediate language";
  let arguments = (ins PTX_PositionAttr:$position);
  let assemblyFormat = "$position attr-dict";
}

def PTX_IntermediateSourceOp
    : PTX_Op<"intermediate_source", [PTX_InModule, PTX_Checked]> {
  let summary = "Embeds the text that `ptx.loc_intermediate` refers to";
  let arguments = (ins
    TypedArrayAttrBase<PTX_CodeBlockAttr, "array of code blocks">:$blocks);
  let assemblyFormat = "$blocks attr-dict";
}

def PTX_SectionOp : PTX_Op<"section", [
    IsolatedFromAbove, NoRegionArguments, NoTerminator, SingleBlock,
    PTX_InModule, PTX_Checked]> {
  let summary = "A section of debug data";
  let arguments = (ins StrAttr:$name);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let assemblyFormat = "$name attr-dict-with-keyword $bodyRegion";
}

def PTX_DataOp : PTX_Op<"data", [HasParent<"SectionOp">, PTX_Checked]> {
  let summary = "Integers of `width` bits in a section";
  let arguments = (ins I32Attr:$width, DenseI64ArrayAttr:$values);
  let assemblyFormat = "$width $values attr-dict";
}

def PTX_DataRefOp : PTX_Op<"data_ref", [HasParent<"SectionOp">, PTX_Checked]> {
  let summary = "The address of a label, variable or section, in a section";
  let description = [{
    Debug data reaches into functions and other sections, so it refers to
    names, which the assembler resolves.
  }];
  let arguments = (ins I32Attr:$width, StrAttr:$name,
                       OptionalAttr<I64Attr>:$offset,
                       OptionalAttr<StrAttr>:$minus);
  let assemblyFormat = [{
    $width $name (`+` $offset^)? `` custom<Subtrahend>($minus) attr-dict
  }];
}

def PTX_DwarfOp : PTX_Op<"dwarf", [PTX_InModule, PTX_Checked]> {
  let summary = "A `@@DWARF` line of PTX 1.x, which is text for an assembler";
  let arguments = (ins StrAttr:$text);
  let assemblyFormat = "$text attr-dict";
}

#endif // PTX_DIALECT_PTX_IR_DEBUGOPS_TD
