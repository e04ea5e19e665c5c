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
