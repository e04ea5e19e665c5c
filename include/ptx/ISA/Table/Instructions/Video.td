//===- Video.td - Video ---------------------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Video" in {
  def Vadd : Instruction<"vadd", "Sum of selected parts">;
  def Vsub : Instruction<"vsub", "Difference of selected parts">;
  def Vabsdiff
      : Instruction<"vabsdiff", "Absolute difference of selected parts">;
  def Vmin : Instruction<"vmin", "Minimum of selected parts">;
  def Vmax : Instruction<"vmax", "Maximum of selected parts">;
  def Vshl : Instruction<"vshl", "Left shift of selected parts">;
  def Vshr : Instruction<"vshr", "Right shift of selected parts">;
  def Vmad : Instruction<"vmad", "Multiply-add of selected parts">;
  def Vset : Instruction<"vset", "Comparison of selected parts">;
  def Vadd2 : Instruction<"vadd2", "Sum of half-word pairs">;
  def Vsub2 : Instruction<"vsub2", "Difference of half-word pairs">;
  def Vavrg2 : Instruction<"vavrg2", "Average of half-word pairs">;
  def Vabsdiff2
      : Instruction<"vabsdiff2", "Absolute difference of half-word pairs">;
  def Vmin2 : Instruction<"vmin2", "Minimum of half-word pairs">;
  def Vmax2 : Instruction<"vmax2", "Maximum of half-word pairs">;
  def Vset2 : Instruction<"vset2", "Comparison of half-word pairs">;
  def Vadd4 : Instruction<"vadd4", "Sum of four bytes">;
  def Vsub4 : Instruction<"vsub4", "Difference of four bytes">;
  def Vavrg4 : Instruction<"vavrg4", "Average of four bytes">;
  def Vabsdiff4
      : Instruction<"vabsdiff4", "Absolute difference of four bytes">;
  def Vmin4 : Instruction<"vmin4", "Minimum of four bytes">;
  def Vmax4 : Instruction<"vmax4", "Maximum of four bytes">;
  def Vset4 : Instruction<"vset4", "Comparison of four bytes">;
}
