//===- HalfPrecision.td - Half-precision floating point -------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

foreach inst = [Add, Sub, Mul] in {
  def : Form<inst, ".rn? .ftz? .sat? t=HalfType", BinaryOperands, "4.2 sm_53">;
  def : Form<inst, ".rn? t=BrainType", BinaryOperands, "7.8 sm_90">;
}

def : Form<Fma, ".rn .ftz? .sat|.relu? t=HalfType", TernaryOperands,
           "4.2 sm_53", [Needs<".relu", "7.0 sm_80">]>;
def : Form<Fma, ".rn .oob .sat|.relu? t=HalfType", TernaryOperands,
           "8.1 sm_90">,
      Deviates<"ptxas also takes '.sat' with '.oob'.">;
def : Form<Fma, "Rounding .oob? .relu? t=BrainType", TernaryOperands,
           "7.0 sm_80", [Needs<".oob", "8.1 sm_90">]>,
      Deviates<"ptxas also takes '.rz', '.rm' and '.rp'.">;

def : Form<Neg, ".ftz? t=HalfType", UnaryOperands, "6.0 sm_53">;
def : Form<Neg, "t=BrainType", UnaryOperands, "7.0 sm_80">;
def : Form<Abs, ".ftz? t=HalfType", UnaryOperands, "6.5 sm_53">;
def : Form<Abs, "t=BrainType", UnaryOperands, "7.0 sm_80">;

foreach inst = [Min, Max] in {
  def : Form<inst, ".ftz? .NaN? .xorsign? .abs? t=HalfType", BinaryOperands,
             "7.0 sm_80", [XorsignGoesWithAbs, XorsignNeedsSm86]>;
  def : Form<inst, ".NaN? .xorsign? .abs? t=BrainType", BinaryOperands,
             "7.0 sm_80", [XorsignGoesWithAbs, XorsignNeedsSm86]>;
}

def : Form<Tanh, "mode=.approx t=HalfType", UnaryOperands, "7.0 sm_75">;
def : Form<Tanh, "mode=.approx t=BrainType", UnaryOperands, "7.8 sm_90">;

def : Form<Ex2, "mode=.approx t=HalfType", UnaryOperands, "7.0 sm_75">;
def : Form<Ex2, "mode=.approx .ftz t=BrainType", UnaryOperands, "7.8 sm_90">;
