//===- Mma.td - Warp matrices ---------------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Warp matrices" in {
  def Mma
      : Instruction<"mma",
                    "Multiplies and accumulates matrices across a warp">;
  def MmaSp
      : Instruction<"mma.sp",
                    "Multiplies and accumulates with a sparse first matrix"> {
    let stem = "mma";
  }
  def MmaSpOrderedMetadata
      : Instruction<"mma.sp::ordered_metadata",
                    "Sparse multiply-accumulate with sorted indices"> {
    let stem = "mma";
  }
  def Ldmatrix
      : Instruction<"ldmatrix",
                    "Loads matrices from shared memory across a warp">;
  def Stmatrix
      : Instruction<"stmatrix",
                    "Stores matrices to shared memory across a warp">;
  def Movmatrix
      : Instruction<"movmatrix", "Transposes a matrix across a warp">;
}
