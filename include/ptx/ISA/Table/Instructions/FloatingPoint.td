//===- FloatingPoint.td - Floating point ----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Floating point" in {
  def Testp
      : Instruction<"testp", "Tests the class of a floating-point value">;
  def Copysign
      : Instruction<"copysign", "Gives one value the sign of another">;
  def Fma : Instruction<"fma", "Multiplies and adds with a single rounding">;
  def Rcp : Instruction<"rcp", "Reciprocal">;
  def RcpApproxFtzF64
      : Instruction<"rcp.approx.ftz.f64", "Coarse reciprocal of a double"> {
    let stem = "rcp";
  }
  def Sqrt : Instruction<"sqrt", "Square root">;
  def Rsqrt : Instruction<"rsqrt", "Approximate reciprocal square root">;
  def RsqrtApproxFtzF64
      : Instruction<"rsqrt.approx.ftz.f64",
                    "Coarse reciprocal square root of a double"> {
    let stem = "rsqrt";
  }
  def Sin : Instruction<"sin", "Approximate sine">;
  def Cos : Instruction<"cos", "Approximate cosine">;
  def Lg2 : Instruction<"lg2", "Approximate base-2 logarithm">;
  def Ex2 : Instruction<"ex2", "Approximate power of two">;
  def Tanh : Instruction<"tanh", "Approximate hyperbolic tangent">;
}

def FloatClass
    : Group<".finite .infinite .number .notanumber .normal .subnormal">;

def FtzNeedsPtx14 : Needs<".ftz", "1.4">;
def XorsignNeedsSm86 : Needs<".xorsign", "7.2 sm_86">;
def XorsignGoesWithAbs
    : Requires<".xorsign ? .abs : !.abs",
               "with two sources, write both '.xorsign' and '.abs' or neither">;

// Before PTX 1.4, approximation was implied and could not be written.
defvar ExplicitApproxRules = [Needs<".approx", "1.4">, FtzNeedsPtx14,
                              Removed<"!mode", "1.4", "add '.approx'">];
def ImplicitRoundingRemoved
    : Removed<"!Rounding", "1.4", "add a rounding modifier such as '.rn'">;
def RoundingToInfinityNeedsSm13 : Needs<".rm|.rp", "1.0 sm_13">;
def DirectedRoundingNeedsSm20 : Needs<".rz|.rm|.rp", "2.0 sm_20">;

def : Form<Testp, "mode=FloatClass? t=.f32|.f64", "out p: pred, a: t",
           "2.0 sm_20">,
      Deviates<"ptxas takes a missing class as '.finite'.">;
def : Form<Copysign, "t=.f32|.f64", BinaryOperands, "2.0 sm_20">;

foreach inst = [Add, Sub, Mul] in {
  def : Form<inst, "Rounding? .ftz? .sat? t=.f32", BinaryOperands, "1.0",
             [FtzNeedsPtx14, Needs<".rm|.rp", "2.0 sm_20">]>;
  def : Form<inst, "Rounding? .ftz? t=.f32x2", BinaryOperands, "8.6 sm_100">;
  def : Form<inst, "Rounding? t=.f64", BinaryOperands, "1.0",
             [RoundingToInfinityNeedsSm13]>,
        Deviates<"ptxas asks for sm_13 only with '.rm' or '.rp'.">;
}

def : Form<Fma, "Rounding .ftz? .sat? t=.f32", TernaryOperands, "2.0 sm_20">;
def : Form<Fma, "Rounding .ftz? t=.f32x2", TernaryOperands, "8.6 sm_100">;
def : Form<Fma, "Rounding t=.f64", TernaryOperands, "1.4",
           [RoundingToInfinityNeedsSm13]>;

def : Form<Mad, "Rounding? .ftz? .sat? t=.f32", TernaryOperands, "1.0",
           [FtzNeedsPtx14, Needs<"Rounding", "2.0 sm_20">,
            Removed<"!Rounding", "3.2 sm_20",
                    "add a rounding modifier such as '.rn'">]>;
def : Form<Mad, "Rounding? t=.f64", TernaryOperands, "1.0",
           [ImplicitRoundingRemoved, RoundingToInfinityNeedsSm13]>;

def : Form<Div, "mode=.approx? .ftz? t=.f32", BinaryOperands, "1.0",
           [Needs<".approx", "1.4">, FtzNeedsPtx14,
            Removed<"!mode", "1.4",
                    "add '.approx', '.full' or a rounding modifier">]>;
def : Form<Div, "^mode=.full .ftz? t=.f32", BinaryOperands, "1.4">;
def : Form<Div, "Rounding .ftz? t=.f32", BinaryOperands, "2.0 sm_20">;
def : Form<Div, "Rounding? t=.f64", BinaryOperands, "1.0",
           [ImplicitRoundingRemoved, DirectedRoundingNeedsSm20]>;

foreach inst = [Abs, Neg] in {
  def : Form<inst, ".ftz? t=.f32", UnaryOperands, "1.0", [FtzNeedsPtx14]>;
  def : Form<inst, "t=.f64", UnaryOperands>;
}

foreach inst = [Min, Max] in {
  def : Form<inst, ".ftz? .NaN? .xorsign? .abs? t=.f32", BinaryOperands, "1.0",
             [XorsignGoesWithAbs, FtzNeedsPtx14, Needs<".NaN", "7.0 sm_80">,
              XorsignNeedsSm86]>;
  def : Form<inst, ".ftz? .NaN? .abs? t=.f32", TernaryOperands, "8.8 sm_100">;
  def : Form<inst, "t=.f64", BinaryOperands>;
}

foreach inst = [Rcp, Sqrt] in {
  def : Form<inst, "mode=.approx? .ftz? t=.f32", UnaryOperands, "1.0",
             [Needs<".approx", "1.4">, FtzNeedsPtx14,
              Removed<"!mode", "1.4", "add '.approx' or a rounding modifier">]>;
  def : Form<inst, "Rounding .ftz? t=.f32", UnaryOperands, "2.0 sm_20">;
}
def : Form<Rcp, "Rounding .ftz? t=.f64", UnaryOperands, "1.4",
           [DirectedRoundingNeedsSm20]>,
      Deviates<"ptxas takes '.ftz', and requires rounding in every version.">;
def : Form<RcpApproxFtzF64, "mode=.approx .ftz t=.f64", UnaryOperands,
           "2.1 sm_20">;
def : Form<Sqrt, "Rounding? t=.f64", UnaryOperands, "1.0",
           [ImplicitRoundingRemoved, DirectedRoundingNeedsSm20]>;

foreach inst = [Rsqrt, Sin, Cos, Lg2, Ex2] in
  def : Form<inst, "mode=.approx? .ftz? t=.f32", UnaryOperands, "1.0",
             ExplicitApproxRules>;
def : Form<Rsqrt, "mode=.approx? t=.f64", UnaryOperands, "1.0",
           [Needs<".approx", "1.4">, Removed<"!mode", "1.4", "add '.approx'">]>;
def : Form<RsqrtApproxFtzF64, "mode=.approx .ftz t=.f64", UnaryOperands,
           "4.0 sm_20">;

def : Form<Tanh, "mode=.approx t=.f32", UnaryOperands, "7.0 sm_75">;
