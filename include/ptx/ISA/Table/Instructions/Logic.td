//===- Logic.td - Logic and shift -----------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Logic and shift" in {
  def And : Instruction<"and", "Bitwise and">;
  def Or : Instruction<"or", "Bitwise or">;
  def Xor : Instruction<"xor", "Bitwise exclusive or">;
  def Not : Instruction<"not", "Inverts every bit">;
  def Cnot : Instruction<"cnot", "Gives 1 for zero and 0 otherwise">;
  def Lop3 : Instruction<"lop3", "Any bitwise function of three values">;
  def Shf : Instruction<"shf", "Shifts a pair of words, giving one word">;
  def Shl : Instruction<"shl", "Shifts left">;
  def Shr : Instruction<"shr", "Shifts right">;
}
