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
                    "Dot product of two half-words and two bytes, accumulated">;
  def Clmad : Instruction<"clmad", "Carry-less multiplication and addition">;
}

def HalfWordPairType : Group<".u16x2 .s16x2">;
def ByteQuadType : Group<".u8x4 .s8x4">;
def WordBitType : Group<".b32 .b64">;
def WordIntType : Group<"Int32Type Int64Type">;
def ProductHalf : Group<".hi .lo">;
def ClampOrWrap : Group<".clamp .wrap">;

// Most arithmetic has one type for all of its operands.
defvar UnaryOperands = "out d: t, a: t";
defvar BinaryOperands = "out d: t, a: t, b: t";
defvar TernaryOperands = "out d: t, a: t, b: t, c: t";

defvar ByteQuadPlatforms = "9.2 sm_107f|sm_120f";

def SatNeedsS32
    : Requires<"!.sat || t == .s32", "'.sat' needs the type '.s32'">;
def SatNeedsHighHalf : Requires<"!.sat || .hi", "'.sat' needs '.hi'">;

def : Form<Add, ".sat? t=IntType", BinaryOperands, "1.0",
           [Requires<"!.sat || t == Int32Type",
                     "'.sat' needs a 32-bit or packed type">,
            Needs<".sat && .u32", ByteQuadPlatforms>]>,
      Commutative, Neutral<0>, Is<"Add">;
def : Form<Add, ".sat? t=HalfWordPairType", BinaryOperands, "8.0 sm_90",
           [Needs<".sat", ByteQuadPlatforms>]>,
      Commutative, Neutral<0>;
def : Form<Add, ".sat? t=ByteQuadType", BinaryOperands, ByteQuadPlatforms>,
      Commutative, Neutral<0>;

def : Form<Sub, ".sat? t=IntType", BinaryOperands, "1.0", [SatNeedsS32]>,
      Neutral<0>, Is<"Subtract">;
def : Form<Sub, ".sat? t=ByteQuadType", BinaryOperands, ByteQuadPlatforms>,
      Neutral<0>;

def : Form<Mul, "^mode=ProductHalf t=IntType", BinaryOperands>,
      Commutative, Neutral<1, ".lo">, Is<"Multiply">;
def : Form<Mul, "^mode=.wide t=.u16|.s16|Int32Type",
           "out d: double(t), a: t, b: t">,
      Commutative, Is<"Multiply">;

def : Form<Mad, "^mode=ProductHalf .sat? t=IntType", TernaryOperands, "1.0",
           [SatNeedsHighHalf, SatNeedsS32]>,
      Commutative, Is<"Multiply">;
def : Form<Mad, "^mode=.wide t=.u16|.s16|Int32Type",
           "out d: double(t), a: t, b: t, c: double(t)">,
      Commutative, Is<"Multiply">;

def : Form<Clmad, "^mode=ProductHalf t=Int64Type", TernaryOperands,
           "9.3 sm_80">,
      Commutative, Deviates<"ptxas also takes '.s64'.">;

def : Form<Mul24, "^mode=ProductHalf t=Int32Type", BinaryOperands>,
      Commutative;
def : Form<Mad24, "^mode=ProductHalf .sat? t=Int32Type", TernaryOperands, "1.0",
           [SatNeedsHighHalf, SatNeedsS32]>,
      Commutative;

def : Form<Sad, "t=IntType", TernaryOperands>, Commutative;
def : Form<Div, "t=IntType", BinaryOperands>, Is<"Divide">;
def : Form<Rem, "t=IntType", BinaryOperands>, Is<"Remainder">;

def : Form<Abs, "t=SignedType", UnaryOperands>, Is<"Absolute">;
def : Form<Neg, "t=SignedType", UnaryOperands>, Is<"Negate">;
def : Form<Neg, "t=.s8x4", UnaryOperands, ByteQuadPlatforms>;

def ReluNeedsSignedWord
    : Requires<"!.relu || t == .s32|.s16x2|.s8x4",
               "'.relu' needs the type '.s32', '.s16x2' or '.s8x4'">;

let commutative = true in
foreach inst = [Min, Max] in {
  def : Form<inst, ".relu? t=IntType", BinaryOperands, "1.0",
             [ReluNeedsSignedWord, Needs<".relu", "8.0 sm_90">]>,
        Is<!if(!eq(inst, Min), "Minimum", "Maximum")>;
  def : Form<inst, ".relu? t=HalfWordPairType", BinaryOperands, "8.0 sm_90",
             [ReluNeedsSignedWord]>;
  def : Form<inst, ".relu? t=ByteQuadType", BinaryOperands, ByteQuadPlatforms,
             [ReluNeedsSignedWord]>;
}

let availability = "2.0 sm_20" in {
  def : Form<Popc, "t=WordBitType", "out d: u32, a: t">, AtMost<"bits(t)">;
  def : Form<Clz, "t=WordBitType", "out d: u32, a: t">, AtMost<"bits(t)">;
  def : Form<Bfind, ".shiftamt? t=WordIntType", "out d: u32, a: t">;
  def : Form<Brev, "t=WordBitType", UnaryOperands>;
  def : Form<Bfe, "t=WordIntType",
             "out d: t, a: t, b: u32 in 0..255, c: u32 in 0..255">,
        Is<"ExtractField">;
  def : Form<Bfi, "t=WordBitType",
             "out f: t, a: t, b: t, c: u32 in 0..255, d: u32 in 0..255">;
}

def : Form<Fns, "t=.b32", "out d: t, mask: t, base: t, offset: t", "6.0 sm_30">;

def : Form<Szext, "mode=ClampOrWrap t=Int32Type", "out d: t, a: t, b: u32",
           "7.6 sm_70">;
def : Form<Bmsk, "mode=ClampOrWrap t=.b32", "out d: u32, a: u32, b: u32",
           "7.6 sm_70">,
      Deviates<"ptxas refuses floating-point operands despite '.b32'.">;

def : Form<Dp4a, "atype=Int32Type btype=Int32Type",
           "out d: u32, a: atype, b: btype, c: u32", "5.0 sm_61">;
def : Form<Dp2a, "^mode=.lo|.hi atype=Int32Type btype=Int32Type",
           "out d: u32, a: atype, b: btype, c: u32", "5.0 sm_61">;
