//===- Stack.td - Stack manipulation --------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Stack manipulation" in {
  def Stacksave : Instruction<"stacksave", "Reads the stack pointer">;
  def Stackrestore : Instruction<"stackrestore", "Sets the stack pointer">;
  def Alloca : Instruction<"alloca", "Allocates on the stack">;
}

defvar AllocaAlignments = !interleave(!foreach(i, !range(24), !shl(1, i)), "|");

let availability = "7.3 sm_52" in {
  def : Form<Stacksave, "t=AddressType", "out d: t">, Does<[Volatile]>;
  // It frees memory, so accesses to that memory must stay before it.
  def : Form<Stackrestore, "t=AddressType", "a: reg t">, Does<[Ordering]>;
  def : Form<Alloca, "t=AddressType",
             !strconcat("out ptr: t, size: t, immAlign?: imm u32 in ",
                        AllocaAlignments)>,
        Does<[Volatile]>, Is<"Allocate">;
}
