//===- Move.td - Data movement --------------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Data movement" in {
  def Mov
      : Instruction<"mov",
                    "Copies, packs or unpacks a value, or takes an address">;
  def Shfl
      : Instruction<"shfl",
                    "Exchanges values within a warp, without synchronizing">;
  def ShflSync : Instruction<"shfl.sync", "Exchanges values within a warp"> {
    let stem = "shfl";
  }
  def Prmt : Instruction<"prmt", "Picks four bytes out of eight">;
  def Isspacep
      : Instruction<"isspacep",
                    "Tests which state space a generic address lies in">;
  def Cvta
      : Instruction<"cvta",
                    "Converts an address to or from the generic space">;
  def Mapa
      : Instruction<"mapa",
                    "Maps a shared address to another block of the cluster">;
  def Getctarank
      : Instruction<"getctarank",
                    "The rank of the block that owns a shared address">;
  def Spcompress
      : Instruction<"spcompress",
                    "Compresses values to a structured sparse form">;
  def Spdecompress
      : Instruction<"spdecompress",
                    "Expands values from a structured sparse form">;
}
