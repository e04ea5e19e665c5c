//===- Wmma.td - Warp matrices with opaque fragments ----------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Warp matrices with opaque fragments" in {
  def WmmaLoad : Instruction<"wmma.load", "Loads a matrix fragment">;
  def WmmaStore : Instruction<"wmma.store", "Stores a matrix fragment">;
  def WmmaMma
      : Instruction<"wmma.mma", "Multiplies and accumulates matrix fragments">;
}
