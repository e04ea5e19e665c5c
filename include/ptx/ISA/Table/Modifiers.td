//===- Modifiers.td - Groups that several chapters use --------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

def UnsignedType : Group<".u16 .u32 .u64">;
def SignedType : Group<".s16 .s32 .s64">;
def IntType : Group<"UnsignedType SignedType">;
def Int32Type : Group<".u32 .s32">;
def Int64Type : Group<".u64 .s64">;
def BitType : Group<".b16 .b32 .b64">;
def ByteType : Group<".b8 .u8 .s8">;
def HalfType : Group<".f16 .f16x2">;
def BrainType : Group<".bf16 .bf16x2">;
def AddressType : Group<".u32 .u64">;

def Rounding : Group<".rn .rz .rm .rp">;
def IntRounding : Group<".rni .rzi .rmi .rpi">;
def BoolOperation : Group<".and .or .xor">;
def Equality : Group<".eq .ne">;
def Comparison : Group<"Equality .lt .le .gt .ge">;

def Scope : Group<".cta .cluster .gpu .sys", [Needs<".cluster", "7.8 sm_90">]>;
def SharedCta : Group<".shared .shared::cta", [Needs<".shared::cta", "7.8">]>;
def SharedSpace : Group<"SharedCta .shared::cluster",
                        [Needs<".shared::cluster", "7.8 sm_90">]>;
def CtaGroup : Group<".cta_group::1 .cta_group::2">;

def RoundingModifier : EnumGroup<"Rounding IntRounding .rna .rs">;
def MemoryScope : EnumGroup<"Scope .gl">;
def MemoryOrder
    : EnumGroup<".weak .volatile .relaxed .acquire .release .acq_rel .sc">;
def VectorSize : EnumGroup<".v2 .v4 .v8">;

def Layout : OrderedGroup<".row .col">;

/// ptxas extends an address of 8 or 16 bits for `ld` and `st`, but fails on one
/// in many instructions that it expands into others.
class WideAddress<string operand, string unless = "0">
    : Requires<"!isreg(" # operand # ") || bits(typeof(" # operand #
                   ")) >= 32 || " # unless,
               "the address '" # operand # "' must have 32 or 64 bits">;

// Selectors that any vector register takes: two names for each component.
def VectorComponent : Group<".x .y .z .w .r .g .b .a">;

// ptxas ignores these on any instruction that has no use for them.
def StrayModifier : Group<[{
  .finite .infinite .number .notanumber .normal .subnormal .acc::f16 .acc::f32
  .b8x16 .b6x16_p32 .b4x16_p64 .global_address .rank .box_dim .global_dim
  .global_stride .element_stride .elemtype .interleave_layout .swizzle_mode
  .swizzle_atomicity .fill_mode}]>;
