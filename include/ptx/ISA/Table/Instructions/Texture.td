//===- Texture.td - Texture -----------------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Texture" in {
  def Tex : Instruction<"tex", "Samples a texture">;
  def Tld4
      : Instruction<"tld4",
                    "Fetches one component of the four texels around a point">;
  def Txq : Instruction<"txq", "Queries a texture or sampler">;
  def Istypep
      : Instruction<"istypep", "Tests what kind of object a handle names">;
}
