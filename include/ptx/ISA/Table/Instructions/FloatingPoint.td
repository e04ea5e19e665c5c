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
