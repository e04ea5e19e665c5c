//===- CompositeOps.td - Ops of several instructions -------*- tablegen -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// `--ptx-expand` replaces these ops by instructions in value form.
//
//===----------------------------------------------------------------------===//

#ifndef PTX_DIALECT_PTX_IR_COMPOSITEOPS_TD
#define PTX_DIALECT_PTX_IR_COMPOSITEOPS_TD

include "mlir/IR/EnumAttr.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "ptx/Dialect/PTX/IR/PTXBase.td"

def PTX_Composite : NativeOpTrait<"Composite"> {
  let cppNamespace = "::mlir::ptx";
}

class PTX_CompositeOp<string mnemonic, list<Trait> traits>
    : PTX_Op<mnemonic, !listconcat(traits, [PTX_Composite])>;

def PTX_AxisAttr : I32EnumAttr<"Axis", "axis of the grid", [
    I32EnumAttrCase<"X", 0, "x">, I32EnumAttrCase<"Y", 1, "y">,
    I32EnumAttrCase<"Z", 2, "z">]> {
  let cppNamespace = "::mlir::ptx";
}

//===----------------------------------------------------------------------===//
// Integers of several limbs
//===----------------------------------------------------------------------===//

class PTX_CarryChainOp<string mnemonic, string flag>
    : PTX_CompositeOp<mnemonic, [AttrSizedOperandSegments, Pure]> {
  let arguments = !con((ins Variadic<AnyType>:$lhs, Variadic<AnyType>:$rhs),
                       !dag(ins, [Optional<I1>], [flag # "_in"]));
  let results = !con((outs Variadic<AnyType>:$limbs),
                     !dag(outs, [I1], [flag # "_out"]));
  let builders = [
    OpBuilder<(ins "ValueRange":$lhs, "ValueRange":$rhs,
                   CArg<"Value", "{}">:$in), [{
      build($_builder, $_state, lhs.getTypes(), $_builder.getI1Type(), lhs, rhs,
            in);
    }]>
  ];
  let assemblyFormat = !strconcat(
      "` ` `[` $lhs `]` `,` `[` $rhs `]` (`with` $", flag, "_in^)? attr-dict ",
      "`:` custom<LimbTypes>(ref($lhs), ref($rhs), type($lhs), type($rhs), ",
      "type($limbs))");
}

def PTX_AddWithCarryOp : PTX_CarryChainOp<"add_with_carry", "carry"> {
  let summary = "Adds unsigned integers of any number of limbs";
  let description = [{
    Limbs are `i32` or `i64`, the least significant first.

    ```mlir
    %sum:2, %out = ptx.add_with_carry [%a0, %a1], [%b0, %b1] with %in : i64
    ```
  }];
}

def PTX_SubWithBorrowOp : PTX_CarryChainOp<"sub_with_borrow", "borrow"> {
  let summary = "Subtracts unsigned integers of any number of limbs";
  let description = [{
    Limbs are as in `ptx.add_with_carry`. A borrow is 1 if something was
    borrowed, which is the opposite of the flag that `ptx.sub.cc` gives.

    ```mlir
    %difference:2, %less = ptx.sub_with_borrow [%a0, %a1], [%b0, %b1] : i32
    ```
  }];
}

def PTX_MulWideOp : PTX_CompositeOp<"mul_wide", [SameVariadicOperandSize, Pure]> {
  let summary = "Multiplies two unsigned limbs by two, giving four";
  let description = [{
    ```mlir
    %product:4 = ptx.mul_wide [%a0, %a1], [%b0, %b1] : i64
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$lhs, Variadic<AnyType>:$rhs);
  let results = (outs Variadic<AnyType>:$limbs);
  let builders = [
    OpBuilder<(ins "ValueRange":$lhs, "ValueRange":$rhs), [{
      $_state.addOperands(lhs);
      $_state.addOperands(rhs);
      $_state.addTypes(lhs.getTypes());
      $_state.addTypes(rhs.getTypes());
    }]>
  ];
  let assemblyFormat = [{
    ` ` `[` $lhs `]` `,` `[` $rhs `]` attr-dict `:`
    custom<ProductTypes>(ref($lhs), ref($rhs), type($lhs), type($rhs),
                         type($limbs))
  }];
}

//===----------------------------------------------------------------------===//
// Loads and pointers
//===----------------------------------------------------------------------===//

def PTX_MaskedLoadOp : PTX_CompositeOp<"masked_load", [
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Loads some lanes of a 256-bit vector";
  let description = [{
    The modifiers are all that follows `ld`, with `.v8` of 32 bits or `.v4` of
    64. Each live lane is a result. A dead lane becomes `_`, and is not read.

    ```mlir
    %first, %last = ptx.masked_load "global.v4.f64" %at [true, false, false, true]
        : !llvm.ptr<1> -> f64
    ```
  }];
  let arguments = (ins StrAttr:$modifiers, AnyType:$address,
                       DenseBoolArrayAttr:$mask);
  let results = (outs Variadic<AnyType>:$lanes);
  let builders = [
    OpBuilder<(ins "Type":$laneType, "StringRef":$modifiers, "Value":$address,
                   "ArrayRef<bool>":$mask), [{
      build($_builder, $_state,
            TypeRange(SmallVector<Type>(llvm::count(mask, true), laneType)),
            modifiers, address, mask);
    }]>
  ];
  let assemblyFormat = [{
    $modifiers $address $mask attr-dict `:` type($address) `->`
    custom<LaneTypes>(ref($mask), type($lanes))
  }];
  let extraClassDeclaration = [{
    /// The load that the op stands for.
    InstructionParts getInstruction();
  }];
}

def PTX_ReinterpretPointerOp : PTX_CompositeOp<"reinterpret_pointer", [Pure]> {
  let summary = "Gives a pointer's bits the type of another address space";
  let description = [{
    Unlike `llvm.addrspacecast`, it never becomes `cvta`.

    ```mlir
    %generic = ptx.reinterpret_pointer %map : !llvm.ptr<4> to !llvm.ptr
    ```
  }];
  let arguments = (ins AnyType:$pointer);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$pointer attr-dict `:` type($pointer) `to` type($result)";
}

//===----------------------------------------------------------------------===//
// A vocabulary for simple kernels
//===----------------------------------------------------------------------===//

def PTX_GlobalIndexOp : PTX_CompositeOp<"global_index", [Pure]> {
  let summary = "The index of this thread in the grid, along an axis";
  let description = [{
    It is `%ctaid * %ntid + %tid`, computed in 64 bits.

    ```mlir
    %i = ptx.global_index x
    ```
  }];
  let arguments = (ins PTX_AxisAttr:$axis);
  let results = (outs I64:$index);
  let builders = [
    OpBuilder<(ins "Axis":$axis), [{
      build($_builder, $_state, $_builder.getI64Type(), axis);
    }]>
  ];
  let assemblyFormat = "$axis attr-dict";
}

def PTX_LoadElementOp
    : PTX_CompositeOp<"load_element", [MemoryEffects<[MemRead]>]> {
  let summary = "Loads an element of an array";
  let description = [{
    The base is an `!llvm.ptr`, or a generic address as an `i64`. The elements
    have the type of the result, or are the narrower integers named after `as`,
    which are zero-extended.

    ```mlir
    %byte = ptx.load_element %base[%i] as i8 : !llvm.ptr<1> -> i32
    ```
  }];
  let arguments = (ins AnyType:$base, I64:$index,
                       OptionalAttr<TypeAttr>:$element_type);
  let results = (outs AnyType:$value);
  let builders = [
    OpBuilder<(ins "Type":$type, "Value":$base, "Value":$index,
                   CArg<"Type", "{}">:$elementType), [{
      build($_builder, $_state, type, base, index,
            elementType ? TypeAttr::get(elementType) : TypeAttr());
    }]>
  ];
  let assemblyFormat = [{
    $base `[` $index `]` (`as` $element_type^)? attr-dict `:` type($base) `->`
    type($value)
  }];
}

def PTX_StoreElementOp
    : PTX_CompositeOp<"store_element", [MemoryEffects<[MemWrite]>]> {
  let summary = "Stores an element of an array";
  let description = [{
    The array is as in `ptx.load_element`. The value is truncated to the type
    after `as`.

    ```mlir
    ptx.store_element %byte, %base[%i] as i8 : i32, !llvm.ptr<1>
    ```
  }];
  let arguments = (ins AnyType:$value, AnyType:$base, I64:$index,
                       OptionalAttr<TypeAttr>:$element_type);
  let builders = [
    OpBuilder<(ins "Value":$value, "Value":$base, "Value":$index,
                   CArg<"Type", "{}">:$elementType), [{
      build($_builder, $_state, value, base, index,
            elementType ? TypeAttr::get(elementType) : TypeAttr());
    }]>
  ];
  let assemblyFormat = [{
    $value `,` $base `[` $index `]` (`as` $element_type^)? attr-dict `:`
    type($value) `,` type($base)
  }];
}

def PTX_StoreAtGlobalIndexOp
    : PTX_CompositeOp<"store_at_global_index", [MemoryEffects<[MemWrite]>]> {
  let summary = "Stores this thread's element of an array";
  let description = [{
    It is `ptx.store_element` at the `ptx.global_index` of the axis.

    ```mlir
    ptx.store_at_global_index %value, %base[x] : f32, !llvm.ptr<1>
    ```
  }];
  let arguments = (ins AnyType:$value, AnyType:$base, PTX_AxisAttr:$axis,
                       OptionalAttr<TypeAttr>:$element_type);
  let builders = [
    OpBuilder<(ins "Value":$value, "Value":$base, CArg<"Axis", "Axis::X">:$axis,
                   CArg<"Type", "{}">:$elementType), [{
      build($_builder, $_state, value, base, axis,
            elementType ? TypeAttr::get(elementType) : TypeAttr());
    }]>
  ];
  let assemblyFormat = [{
    $value `,` $base `[` `` $axis `]` (`as` $element_type^)? attr-dict `:`
    type($value) `,` type($base)
  }];
}

def PTX_PredToIntOp : PTX_CompositeOp<"pred_to_int", [Pure]> {
  let summary = "Gives 1 if a predicate holds, and 0 if not";
  let description = [{
    ```mlir
    %flag = ptx.pred_to_int %holds : i32
    ```
  }];
  let arguments = (ins I1:$predicate);
  let results = (outs AnyTypeOf<[I8, I16, I32, I64]>:$result);
  let assemblyFormat = "$predicate attr-dict `:` type($result)";
}

include "ptx/Dialect/PTX/IR/DescriptorOps.td"
include "ptx/Dialect/PTX/IR/VectorOps.td"

#endif // PTX_DIALECT_PTX_IR_COMPOSITEOPS_TD
