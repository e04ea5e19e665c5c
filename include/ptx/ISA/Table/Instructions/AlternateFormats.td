//===- AlternateFormats.td - Alternate floating-point formats -------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

def Float8QuadType : Group<".e5m2x4 .e4m3x4">;
def NarrowFloatQuadType
    : Group<"Float8QuadType .e3m2x4 .e2m3x4 .e2m1x4 .e2m1p4x4 .ue8m0x4">;

let availability = "9.4 sm_100a|sm_103a" in {
  foreach inst = [Add, Sub] in
    def : Form<inst, [{.rn? .satfinite? dtype=Float8QuadType
                       atype=NarrowFloatQuadType}],
               "out d: dtype, a: atype, c: dtype">;
  def : Form<Mul, [{.rn? .satfinite? dtype=Float8QuadType
                    atype=NarrowFloatQuadType ctype=NarrowFloatQuadType}],
             "out d: dtype, a: atype, c: ctype">;
  def : Form<Fma, [{.rn? .satfinite? dtype=Float8QuadType
                    atype=NarrowFloatQuadType btype=NarrowFloatQuadType}],
             "out d: dtype, a: atype, b: btype, c: dtype">;
}
