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

let effects = [WritesCarry] in {
  foreach inst = [AddCc, SubCc] in
    def : Form<inst, ".cc t=WordIntType", BinaryOperands, "1.2",
               [LongCarryNeedsSm20]>;
  def : Form<MadCc, "^mode=ProductHalf .cc t=WordIntType", TernaryOperands,
             "3.0 sm_20", [LongCarryNeedsSm20]>,
        Deviates<"ptxas requires '.hi' or '.lo'.">;
}

let effects = [ReadsCarry, WritesCarry] in {
  foreach inst = [Addc, Subc] in
    def : Form<inst, ".cc t=WordIntType", BinaryOperands, "1.2",
               [LongCarryNeedsSm20]>;
  def : Form<Madc, "^mode=ProductHalf .cc t=WordIntType", TernaryOperands,
             "3.0 sm_20", [LongCarryNeedsSm20]>,
        Deviates<"ptxas requires '.hi' or '.lo'.">;
}

let effects = [ReadsCarry],
    deviation = "Without '.cc', ptxas takes '.sat' and every integer type, " #
                "in any version that has the instruction." in {
  foreach inst = [Addc, Subc] in
    def : Form<inst, ".sat? t=IntType", BinaryOperands, "1.2", [SatNeedsS32]>;
  def : Form<Madc, "^mode=ProductHalf .sat? t=IntType", TernaryOperands,
             "3.0 sm_20", [SatNeedsHighHalf, SatNeedsS32]>;
}
