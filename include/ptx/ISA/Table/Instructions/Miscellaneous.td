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

// A debugger or the host may look at memory when the thread stops.
def : Form<Brkpt, "", "", "1.0 sm_11">, Does<[Ordering]>;
def : Form<Trap, "", "">, Does<[Ordering, EndsThread]>;

let effects = [Volatile] in {
  def : Form<Nanosleep, ".u32", "t: u32", "6.2 sm_70">,
        Deviates<"The manual asks for PTX 6.3.">;
  def : Form<Pmevent, "", "a: imm u32 in 0..15", "1.4">;
  def : Form<Pmevent, ".mask", "a: imm u32 in 0..65535", "3.0 sm_20">;
}

def : Form<Setmaxnreg, "^mode=.inc|.dec .sync .aligned t=Int32Type",
           "count: imm t in 24..256/8",
           "8.0 sm_90a|sm_100f|sm_110f|sm_120f">,
      Does<[Convergent, Volatile]>, Deviates<"ptxas also takes '.s32'.">;
