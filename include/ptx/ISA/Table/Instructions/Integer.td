//===- Integer.td - Integer arithmetic ------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Integer arithmetic" in {
  def Add : Instruction<"add", "Adds two values">;
  def Sub : Instruction<"sub", "Subtracts one value from another">;
  def Mul : Instruction<"mul", "Multiplies two values">;
  def Mad : Instruction<"mad", "Multiplies two values and adds a third">;
  def Mul24 : Instruction<"mul24", "Multiplies two 24-bit integers">;
  def Mad24
      : Instruction<"mad24",
                    "Multiplies two 24-bit integers and adds a third value">;
  def Sad : Instruction<"sad", "Adds an absolute difference to a value">;
  def Div : Instruction<"div", "Divides one value by another">;
  def Rem : Instruction<"rem", "Remainder of an integer division">;
  def Abs : Instruction<"abs", "Absolute value">;
  def Neg : Instruction<"neg", "Negates a value">;
  def Min : Instruction<"min", "The smallest of its operands">;
  def Max : Instruction<"max", "The largest of its operands">;
  def Popc : Instruction<"popc", "Counts the bits that are set">;
  def Clz : Instruction<"clz", "Counts leading zero bits">;
  def Bfind
      : Instruction<"bfind", "Finds the highest bit that is not a sign bit">;
  def Fns : Instruction<"fns", "Finds the n-th bit that is set">;
  def Brev : Instruction<"brev", "Reverses the order of bits">;
  def Bfe : Instruction<"bfe", "Extracts a bit field">;
  def Bfi : Instruction<"bfi", "Inserts a bit field">;
  def Szext : Instruction<"szext", "Sign- or zero-extends the low bits">;
  def Bmsk : Instruction<"bmsk", "Makes a mask of adjacent bits">;
  def Dp4a : Instruction<"dp4a", "Dot product of four bytes, accumulated">;
  def Dp2a
      : Instruction<"dp2a",
                    "Dot product of two half-words with two bytes, accumulated">;
  def Clmad : Instruction<"clmad", "Carry-less multiplication and addition">;
}
