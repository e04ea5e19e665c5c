//===- Miscellaneous.td - Miscellaneous -----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Miscellaneous" in {
  def Brkpt : Instruction<"brkpt", "Stops at a breakpoint">;
  def Nanosleep : Instruction<"nanosleep", "Suspends the thread for a while">;
  def Pmevent : Instruction<"pmevent", "Signals performance monitor events">;
  def Trap : Instruction<"trap", "Aborts the kernel">;
  def Setmaxnreg
      : Instruction<"setmaxnreg",
                    "Changes the number of registers that a warp owns">;
}
