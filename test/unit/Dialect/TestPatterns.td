//===- TestPatterns.td - DRR patterns for PatternTest.cpp --*- tablegen -*-===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "ptx/Dialect/PTX/IR/Patterns.td"

def DropZeroAddend : Pat<
  (PTX_MadOp:$mad $_, $_, $_),
  (PTX_Edited (PTX_Respell<"mul.*"> $mad, (PTX_Operand<"A"> $mad),
                                          (PTX_Source<1> $mad))),
  [(PTX_SourceIsInteger<2, 0> $mad)]>;

def StreamStores : Pat<
  (PTX_StOp:$store $_, $_, $_),
  (PTX_Edited (PTX_ReplaceModifier<"Wb", "Cs"> $store)),
  [(PTX_Has<"Wb"> $store)]>;

def KeepSubnormals : Pat<
  (PTX_SubOp:$sub $_, $_, $_),
  (PTX_Edited (PTX_RemoveModifier<"Ftz"> $sub)),
  [(PTX_Has<"Ftz"> $sub), (PTX_Lacks<"Sat"> $sub), (PTX_IsUnguarded $sub)]>;

// Op classes nest on both sides, and the inner new op infers its type.
def PopulationOfComplement : Pat<
  (PTX_PopcOp $_, PTX_PlainSyntax<1>,
    (variadic (PTX_NotOp PTX_Modifiers<"b32">, PTX_PlainSyntax<1>, $x))),
  (PTX_Create<"sub.s32"> (PTX_Literal<"32">),
    (PTX_PopcOp PTX_Modifiers<"b32">, PTX_PlainSyntax<1>, $x))>;

def NegatedDifference : Pat<
  (PTX_NegOp PTX_Modifiers<"s32">, PTX_PlainSyntax<1>,
    (variadic (PTX_SubOp PTX_Modifiers<"s32">, PTX_PlainSyntax<2>,
                         (variadic $a, $b)))),
  (PTX_SubOp PTX_Modifiers<"s32">, PTX_PlainSyntax<2>, (variadic $b, $a))>;

def ButterflyToIndex : Pat<
  (PTX_ShflSyncOp:$shuffle $_, $_, $_, $_),
  (PTX_Edited (PTX_SetOperand<"B">
    (PTX_ReplaceModifier<"Bfly", "Idx"> $shuffle), (PTX_Create<"mov.u32">
      (NativeCodeCall<"::mlir::ptx::PTXBuilder::special(\"laneid\")">)))),
  [(PTX_Has<"Bfly"> $shuffle), (PTX_SourceIsInteger<1, 0> $shuffle)]>;

// Nothing checks that the result is valid, and it is not.
def Careless : Pat<
  (PTX_BrevOp:$reverse $_, $_, $_),
  (PTX_Edited (PTX_AddModifier<"Sat"> $reverse))>;
