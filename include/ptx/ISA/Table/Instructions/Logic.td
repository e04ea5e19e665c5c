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

def : Form<And, "t=.pred|BitType", BinaryOperands>, Commutative, Neutral<-1>,
      Is<"And">;
def : Form<Or, "t=.pred|BitType", BinaryOperands>, Commutative, Neutral<0>,
      Is<"Or">;
def : Form<Xor, "t=.pred|BitType", BinaryOperands>, Commutative, Neutral<0>,
      Is<"Xor">;
def : Form<Not, "t=.pred|BitType", UnaryOperands>, Is<"Not">;
def : Form<Cnot, "t=BitType", UnaryOperands>, AtMost<"1">;

let deviation = "ptxas does not limit 'immLut' to 0..255." in {
  def : Form<Lop3, "t=.b32", "out d: sink t, a: t, b: t, c: t, immLut: imm u32",
             "4.3 sm_50">;
  def : Form<Lop3, "mode=.or|.and t=.b32",
             [{out d: sink t | out p: pred, a: t, b: t, c: t, immLut: imm u32,
               q: pred}], "8.2 sm_70">;
}

def : Form<Shf, "^direction=.l|.r mode=ClampOrWrap t=.b32",
           "out d: t, a: t, b: t, c: u32", "3.1 sm_32">;
def : Form<Shl, "t=BitType", "out d: t, a: t, b: u32">, Neutral<0>,
      Is<"ShiftLeft">;
def : Form<Shr, "t=BitType|IntType", "out d: t, a: t, b: u32">, Neutral<0>,
      Is<"ShiftRight">;
