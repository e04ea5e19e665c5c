//===- DescriptorOps.td - Descriptors of matrices ----------*- tablegen -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A part of CompositeOps.td.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_DESCRIPTOROPS_TD
#define PTX_DIALECT_PTX_IR_DESCRIPTOROPS_TD

defvar PTX_NumberField = OptionalAttr<I64Attr>;

def PTX_WgmmaDescriptorOp : PTX_CompositeOp<"wgmma_descriptor", [Pure]> {
  let summary = "Describes a matrix in shared memory to `wgmma`";
  let description = [{
    The matrix starts at a shared address, pointer or variable, or at an `i32`
    or `i64` that is such an address. `ISA::MatrixLayout` explains the fields.

    ```mlir
    %a = ptx.wgmma_descriptor %at stride_offset(1024) swizzle(128)
        : !ptx.addr<shared>
    ```
  }];
  let arguments = (ins AnyType:$start, I64Attr:$stride_offset,
                       PTX_NumberField:$leading_offset,
                       PTX_NumberField:$swizzle, PTX_NumberField:$atomicity,
                       PTX_NumberField:$base_offset);
  let results = (outs I64:$descriptor);
  let skipDefaultBuilders = 1;
  let builders = [
    OpBuilder<(ins "Value":$start, "const ISA::MatrixLayout &":$layout)>
  ];
  let assemblyFormat = [{
    $start `stride_offset` `(` $stride_offset `)`
    oilist(`leading_offset` `(` $leading_offset `)` | `swizzle` `(` $swizzle `)`
           | `atomicity` `(` $atomicity `)`
           | `base_offset` `(` $base_offset `)`)
    attr-dict `:` type($start)
  }];
  let extraClassDeclaration = [{
    ISA::MatrixLayout getLayout();
    /// The descriptor if the matrix started at 0.
    uint64_t getFixedBits();
  }];
  let hasFolder = 1;
}

def PTX_Tcgen05DescriptorOp : PTX_CompositeOp<"tcgen05_descriptor", [Pure]> {
  let summary = "Describes a matrix in shared memory to `tcgen05`";
  let description = [{
    It is like `ptx.wgmma_descriptor`, but has another format.
    `leading_address` is the absolute mode of the leading dimension.

    ```mlir
    %a = ptx.tcgen05_descriptor %at stride_offset(128) leading_offset(2048)
        : !ptx.addr<shared>
    ```
  }];
  let arguments = (ins AnyType:$start, Optional<AnyType>:$leading_address,
                       I64Attr:$stride_offset, PTX_NumberField:$leading_offset,
                       PTX_NumberField:$swizzle, PTX_NumberField:$atomicity,
                       PTX_NumberField:$base_offset);
  let results = (outs I64:$descriptor);
  let skipDefaultBuilders = 1;
  let builders = [
    OpBuilder<(ins "Value":$start, "const ISA::MatrixLayout &":$layout,
                   CArg<"Value", "{}">:$leadingAddress)>
  ];
  let assemblyFormat = [{
    $start `stride_offset` `(` $stride_offset `)`
    oilist(`leading_offset` `(` $leading_offset `)`
           | `leading_address` `(` $leading_address `:` type($leading_address)
             `)`
           | `swizzle` `(` $swizzle `)` | `atomicity` `(` $atomicity `)`
           | `base_offset` `(` $base_offset `)`)
    attr-dict `:` type($start)
  }];
  let extraClassDeclaration = [{
    ISA::MatrixLayout getLayout();
    /// The descriptor if its addresses were 0.
    uint64_t getFixedBits();
  }];
  let hasFolder = 1;
}

def PTX_Tcgen05InstructionDescriptorOp
    : PTX_CompositeOp<"tcgen05_instruction_descriptor", [Pure]> {
  let summary = "The shape, types and options of a `tcgen05.mma`";
  let description = [{
    It folds to a constant. The kind and the types have their PTX names, and
    `ISA::MmaDescriptor` explains the fields.

    ```mlir
    %idesc = ptx.tcgen05_instruction_descriptor "f16" m(128) n(64)
        d_type("f32") a_type("bf16") b_type("bf16") transpose_b
    ```
  }];
  let arguments = (ins StrAttr:$kind, I64Attr:$m, I64Attr:$n,
                       PTX_NumberField:$k, StrAttr:$d_type, StrAttr:$a_type,
                       StrAttr:$b_type, OptionalAttr<StrAttr>:$scale_type,
                       PTX_NumberField:$scale_id_a, PTX_NumberField:$scale_id_b,
                       UnitAttr:$transpose_a, UnitAttr:$transpose_b,
                       UnitAttr:$negate_a, UnitAttr:$negate_b,
                       UnitAttr:$saturate, UnitAttr:$sparse,
                       PTX_NumberField:$sparsity_selector,
                       PTX_NumberField:$max_shift, PTX_NumberField:$cta_group,
                       UnitAttr:$ws);
  let results = (outs I32:$descriptor);
  let skipDefaultBuilders = 1;
  let builders = [OpBuilder<(ins "const ISA::MmaDescriptor &":$fields)>];
  let assemblyFormat = [{
    $kind `m` `(` $m `)` `n` `(` $n `)` (`k` `(` $k^ `)`)?
    `d_type` `(` $d_type `)` `a_type` `(` $a_type `)` `b_type` `(` $b_type `)`
    oilist(`scale_type` `(` $scale_type `)` | `scale_id_a` `(` $scale_id_a `)`
           | `scale_id_b` `(` $scale_id_b `)` | `transpose_a` $transpose_a
           | `transpose_b` $transpose_b | `negate_a` $negate_a
           | `negate_b` $negate_b | `saturate` $saturate | `sparse` $sparse
           | `sparsity_selector` `(` $sparsity_selector `)`
           | `max_shift` `(` $max_shift `)` | `cta_group` `(` $cta_group `)`
           | `ws` $ws)
    attr-dict
  }];
  let extraClassDeclaration = [{
    ISA::MmaDescriptor getFields();
  }];
  let hasFolder = 1;
}

#endif // PTX_DIALECT_PTX_IR_DESCRIPTOROPS_TD
