//===- MixedPrecision.td - Mixed-precision floating point -----------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

foreach inst = [Add, Sub] in
  def : Form<inst, "Rounding? .sat? dtype=.f32 atype=.f16|.bf16",
             "out d: dtype, a: atype, c: dtype", "8.6 sm_100">;
def : Form<Fma, "Rounding .sat? dtype=.f32 atype=.f16|.bf16",
           "out d: dtype, a: atype, b: atype, c: dtype", "8.6 sm_100">;

defvar MixedOperands = "out d: dtype, a: atype, c: ctype";

let availability = "9.4 sm_107f" in {
  foreach inst = [Add, Sub] in {
    def : Form<inst, "Rounding? dtype=.f32x2 atype=.f16x2|.bf16x2 ctype=.f32x2",
               MixedOperands>;
    let deviation = "ptxas does not require '.rz'." in {
      def : Form<inst, ".rz? .ftz dtype=.f16x2 atype=.f32x2 ctype=.f32x2",
                 MixedOperands>;
      def : Form<inst, ".rz? dtype=.bf16x2 atype=.f32x2 ctype=.f32x2",
                 MixedOperands>;
    }
  }

  def : Form<Mul, ".ftz .rz dtype=.f16x2 atype=.f32x2 ctype=.f32x2",
             MixedOperands>;
  def : Form<Mul, ".rz dtype=.bf16x2 atype=.f32x2 ctype=.f32x2", MixedOperands>;
  def : Form<Mul, "dtype=.bf16x2 atype=.bf16x2 ctype=.f16x2", MixedOperands>;
  def : Form<Mul, "dtype=.f16x2 atype=.f16x2 ctype=.bf16x2", MixedOperands>;

  def : Form<Fma, [{Rounding dtype=.f32x2 atype=.f16x2|.bf16x2 btype=.f32x2
                    ctype=.f32x2}],
             "out d: dtype, a: atype, b: btype, c: ctype">,
        Deviates<"ptxas requires a rounding modifier.">;
}
