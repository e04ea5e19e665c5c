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
