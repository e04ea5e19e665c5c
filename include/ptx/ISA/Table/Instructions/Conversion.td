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
