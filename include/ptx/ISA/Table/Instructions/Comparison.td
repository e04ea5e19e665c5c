//===- Comparison.td - Comparison and selection ---------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Comparison and selection" in {
  def Set : Instruction<"set", "Compares two values, giving a number">;
  def Setp : Instruction<"setp", "Compares two values, giving predicates">;
  def Selp : Instruction<"selp", "Chooses a value by a predicate">;
  def Slct : Instruction<"slct", "Chooses a value by the sign of a third">;
}
