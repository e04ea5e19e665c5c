//===- Conversion.td - Conversion -----------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Conversion" in {
  def Cvt : Instruction<"cvt", "Converts between types">;
  def CvtPack
      : Instruction<"cvt.pack", "Saturates two integers and packs them">;
}

//===----------------------------------------------------------------------===//
// Integers and IEEE types
//===----------------------------------------------------------------------===//

def CvtUnsignedType : Group<".u8 UnsignedType">;
def CvtSignedType : Group<".s8 SignedType">;
def CvtIntType : Group<"CvtUnsignedType CvtSignedType">;
def CvtFloatType : Group<".f16 .f32 .f64">;

defvar cvtWideOperands = "out d: wide dtype, a: wide atype";

def CvtFlush : Group<".ftz", [
  Requires<"!.ftz || .f32", "'.ftz' needs '.f32' as one of the types">,
  Needs<".ftz", "1.4">
]>;

def : Form<Cvt, ".sat? dtype=CvtIntType atype=CvtIntType",
           "out d: wide dtype, a: wide sreg atype", "1.0", [
  Requires<[{!.sat || bits(dtype) < bits(atype) ||
             dtype == CvtUnsignedType && atype == CvtSignedType ||
             bits(dtype) == bits(atype) && dtype != atype}],
           "the destination type holds every source value; drop '.sat'">
]>, Is<"Convert">;

def : Form<Cvt, [{rnd=IntRounding CvtFlush? .sat? dtype=CvtIntType
                  atype=CvtFloatType}], cvtWideOperands>;
def : Form<Cvt, [{rnd=Rounding CvtFlush? .sat? dtype=CvtFloatType
                  atype=CvtIntType}], cvtWideOperands>;

def : Form<Cvt, [{rnd=Rounding|IntRounding? CvtFlush? .sat? dtype=CvtFloatType
                  atype=CvtFloatType}], cvtWideOperands, "1.0", [
  Requires<"bits(dtype) >= bits(atype) || Rounding",
           "a conversion to a narrower type needs '.rn', '.rz', '.rm' or "
           "'.rp'">,
  Requires<"bits(dtype) <= bits(atype) || !rnd",
           "a conversion to a wider type is exact; drop the rounding modifier">,
  Requires<"dtype != atype || !Rounding",
           "a conversion to the same type rounds only with '.rni', '.rzi', "
           "'.rmi' or '.rpi'">
]>;

//===----------------------------------------------------------------------===//
// 16-bit formats and tf32
//===----------------------------------------------------------------------===//

// A conversion that involves a format such as '.bf16' takes no wider registers.
defvar cvtOperands = "out d: dtype, a: atype";

def CvtPositiveZero : Group<".pzo", [Needs<".pzo", "9.4 sm_107f">]>;

defvar cvtClampRounding =
    Requires<"!(.relu|.satfinite) || .rn|.rz",
             "'.relu' and '.satfinite' need '.rn' or '.rz'">;
defvar cvtStochastic = "8.7 sm_100a|sm_103a|sm_107a";

def : Form<Cvt, [{rnd=Rounding .relu? .satfinite? CvtPositiveZero? dtype=.f16
                  atype=.f32}], cvtWideOperands, "1.0",
           [cvtClampRounding, Needs<".relu", "7.0 sm_80">,
            Needs<".satfinite", "8.1 sm_70">]>,
      Deviates<"ptxas also takes '.pzo' with '.rm' and '.rp'.">;
def : Form<Cvt, [{rnd=Rounding .ftz? .relu? .satfinite? CvtPositiveZero?
                  dtype=.bf16 atype=.f32}], cvtOperands, "7.0 sm_80",
           [cvtClampRounding,
            Requires<"!(.relu|.satfinite) || !.ftz",
                     "'.relu' and '.satfinite' exclude '.ftz'">,
            Needs<".satfinite", "8.1">]>,
      Deviates<"ptxas also takes '.pzo' with '.rm', '.rp' and '.ftz'.">;

foreach type = [".f16x2", ".bf16x2"] in {
  defvar wide = !if(!eq(type, ".f16x2"), "wide ", "");
  defvar types = "dtype=" # type # " atype=.f32";
  defvar operands =
      "out d: " # wide # "dtype, a: " # wide # "atype, b: " # wide # "atype";
  def : Form<Cvt, "rnd=.rn|.rz .relu? .satfinite? CvtPositiveZero? " # types,
             operands, "7.0 sm_80", [Needs<".satfinite", "8.1">]>;
  def : Form<Cvt, "rnd=.rs .relu? .satfinite? " # types,
             operands # ", rbits: raw32", cvtStochastic>;
}

let deviation = "The result is exact, yet ptxas takes a rounding mode." in {
  def : Form<Cvt, "rnd=Rounding? .ftz? dtype=.f32 atype=.bf16", cvtOperands,
             "7.1 sm_80", [Needs<".ftz", "7.8 sm_90">]>;
  def : Form<Cvt, "rnd=Rounding? dtype=.f64 atype=.bf16", cvtOperands,
             "7.8 sm_90">;
}
foreach modifiers = ["rnd=Rounding? dtype=.f16 atype=.bf16",
                     "rnd=Rounding? dtype=.bf16 atype=.f16",
                     "rnd=Rounding dtype=.bf16 atype=CvtIntType|.f64",
                     "rnd=IntRounding dtype=CvtIntType atype=.bf16",
                     "rnd=IntRounding? dtype=.bf16 atype=.bf16"] in
  def : Form<Cvt, modifiers, cvtOperands, "7.8 sm_90">;

def : Form<Cvt, "rnd=.rna .satfinite? dtype=.tf32 atype=.f32", cvtOperands,
           "7.0 sm_80", [Needs<".satfinite", "8.1">]>;
def : Form<Cvt, [{rnd=.rn|.rz .satfinite? .relu? CvtPositiveZero? dtype=.tf32
                  atype=.f32}], cvtOperands, "7.8 sm_90",
           [Needs<".satfinite", "8.6 sm_100">]>;

//===----------------------------------------------------------------------===//
// Formats of 8 bits and fewer
//===----------------------------------------------------------------------===//

def CvtFp8x2Type : Group<".e4m3x2 .e5m2x2">;
def CvtSubByteX2Type : Group<".e2m1x2 .e2m3x2 .e3m2x2">;
def CvtNarrowX2Type : Group<"CvtFp8x2Type CvtSubByteX2Type">;
def CvtNarrowX4Type : Group<".e4m3x4 .e5m2x4 .e2m1x4 .e2m3x4 .e3m2x4">;

defvar cvtFp8 = "7.8 sm_90; 8.1 sm_89";
defvar cvtMicroscaling =
    "8.6 sm_100a|sm_110a|sm_120a; 8.8 sm_100f|sm_110f|sm_120f";
defvar cvtFixedPoint = "9.1 sm_100a|sm_103a|sm_107a|sm_110a|sm_120a|sm_121a";

// A pair comes from two '.f32' operands or from one packed operand.
defvar cvtPairOperands = cvtOperands # ", b: atype if (.f32)";
defvar cvtScaledDownOperands =
    cvtPairOperands # ", scale_factor: raw8 if (.scaled::n1::ue8m0)";
defvar cvtScaledUpOperands =
    cvtOperands # ", scale_factor: raw16 if (.scaled::n2::ue8m0)";

def : Form<Cvt, [{rnd=.rn|.rz .satfinite .relu? CvtPositiveZero?
                  .scaled::n1::ue8m0? dtype=CvtNarrowX2Type
                  atype=.f32|.f16x2|.bf16x2}],
           cvtScaledDownOperands, cvtFp8, [
  Needs<"CvtSubByteX2Type && .f32", cvtMicroscaling>,
  Needs<"CvtSubByteX2Type && .f16x2 || .bf16x2",
        "9.1 sm_100f|sm_110f|sm_120f">,
  Needs<".rz|.scaled::n1::ue8m0", "9.4 sm_107f">
]>;
def : Form<Cvt, "rnd=.rs .relu? .satfinite dtype=CvtNarrowX4Type atype=.f32",
           "out d: dtype, a: {atype * 4}, rbits: raw32", cvtStochastic>;
def : Form<Cvt, "rnd=.rn .relu? dtype=.f16x2 atype=CvtNarrowX2Type",
           cvtOperands, cvtFp8, [Needs<"CvtSubByteX2Type", cvtMicroscaling>]>;
def : Form<Cvt, [{rnd=.rn .relu? .satfinite? .scaled::n2::ue8m0? dtype=.bf16x2
                  atype=CvtNarrowX2Type}],
           cvtScaledUpOperands, "9.2 sm_100f|sm_110f|sm_120f">;

def : Form<Cvt, "rnd=.rz|.rp .satfinite? dtype=.ue8m0x2 atype=.f32|.bf16x2",
           cvtPairOperands, cvtMicroscaling>;
def : Form<Cvt, "rnd=.rn dtype=.bf16x2 atype=.ue8m0x2", cvtOperands,
           cvtMicroscaling>;

def : Form<Cvt, [{rnd=.rn|.rz .satfinite .relu? .scaled::n2::ue8m0?
                  dtype=.s2f6x2 atype=.f32|.bf16x2}],
           [{out d: b16, a: atype, b: atype if (.f32),
             scale_factor: raw16 if (.scaled::n2::ue8m0)}], cvtFixedPoint,
           [Needs<".rz", "9.4 sm_107a">]>,
      Deviates<"ptxas takes '.rz' only on sm_107a.">;
def : Form<Cvt, [{rnd=.rn .satfinite? .relu? .scaled::n2::ue8m0? dtype=.bf16x2
                  atype=.s2f6x2}], cvtScaledUpOperands, cvtFixedPoint>;

def : Form<Cvt, [{rnd=.rn|.rz|.rp .satfinite? .scaled::n1::ue8m0?
                  dtype=.ue5m3x2 atype=.f32|.f16x2|.bf16x2}],
           cvtScaledDownOperands, "9.4 sm_107f",
           [Requires<"!.scaled::n1::ue8m0 || !.rp",
                     "'.scaled::n1::ue8m0' needs '.rn' or '.rz'">]>;
def : Form<Cvt, "rnd=.rn dtype=.f16x2 atype=.ue5m3x2", cvtOperands,
           "9.4 sm_107f">;
def : Form<Cvt, [{rnd=.rn .satfinite? .scaled::n2::ue8m0? dtype=.bf16x2
                  atype=.ue5m3x2}], cvtScaledUpOperands, "9.4 sm_107f">;

//===----------------------------------------------------------------------===//
// cvt.pack
//===----------------------------------------------------------------------===//

let deviation = "ptxas takes wider registers, as it does for 'cvt'." in {
  def : Form<CvtPack, ".sat dtype=.u16|.s16 atype=.s32",
             "out d: wide u32, a: wide atype, b: wide atype", "6.5 sm_72">;
  def : Form<CvtPack,
             ".sat dtype=.u2|.s2|.u4|.s4|.u8|.s8 atype=.s32 ctype=.b32",
             "out d: wide u32, a: wide atype, b: wide atype, c: wide ctype",
             "6.5 sm_72", [Needs<".u2|.s2|.u4|.s4", "6.5 sm_75">]>;
}
