//===- ExtendedPrecision.td - Extended-precision integer arithmetic -------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Extended-precision integer arithmetic" in {
  def AddCc : Instruction<"add.cc", "Adds and sets the carry flag"> {
    let stem = "add";
  }
  def Addc : Instruction<"addc", "Adds with the carry flag">;
  def SubCc : Instruction<"sub.cc", "Subtracts and sets the borrow flag"> {
    let stem = "sub";
  }
  def Subc : Instruction<"subc", "Subtracts with the borrow flag">;
  def MadCc
      : Instruction<"mad.cc", "Multiplies, adds and sets the carry flag"> {
    let stem = "mad";
    let pattern = "mad.*.cc";
  }
  def Madc : Instruction<"madc", "Multiplies and adds with the carry flag">;
}

def LongCarryNeedsSm20 : Needs<".cc && Int64Type", "4.3 sm_20">;

defvar LaxWithoutCarryOut =
    "Without '.cc', ptxas also takes '.sat' and 16-bit types, and 64-bit " #
    "types before PTX 4.3.";

multiclass CarryChain<Instruction first, Instruction next, string since> {
  def : Form<first, ".cc t=WordIntType", BinaryOperands, since,
             [LongCarryNeedsSm20]>,
        Does<[WritesCarry]>;
  def : Form<next, ".cc t=WordIntType", BinaryOperands, since,
             [LongCarryNeedsSm20]>,
        Does<[ReadsCarry, WritesCarry]>;
  def : Form<next, ".sat? t=IntType", BinaryOperands, since, [SatNeedsS32]>,
        Does<[ReadsCarry]>, Deviates<LaxWithoutCarryOut>;
}

defm : CarryChain<AddCc, Addc, "1.2">;
let deviation = "The manual says PTX 1.2." in
defm : CarryChain<SubCc, Subc, "1.3">;

let deviation = "ptxas requires '.hi' or '.lo'." in {
  def : Form<MadCc, "^mode=ProductHalf .cc t=WordIntType", TernaryOperands,
             "3.0 sm_20", [LongCarryNeedsSm20]>,
        Does<[WritesCarry]>;
  def : Form<Madc, "^mode=ProductHalf .cc t=WordIntType", TernaryOperands,
             "3.0 sm_20", [LongCarryNeedsSm20]>,
        Does<[ReadsCarry, WritesCarry]>;
}
def : Form<Madc, "^mode=ProductHalf .sat? t=IntType", TernaryOperands,
           "3.0 sm_20", [SatNeedsHighHalf, SatNeedsS32]>,
      Does<[ReadsCarry]>, Deviates<LaxWithoutCarryOut>;
