//===- Surface.td - Surface -----------------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Surface" in {
  def Suld : Instruction<"suld", "Loads from a surface">;
  def Sust : Instruction<"sust", "Stores to a surface">;
  def Sured : Instruction<"sured", "Reduces into a surface">;
  def Suq : Instruction<"suq", "Queries a surface">;
}
