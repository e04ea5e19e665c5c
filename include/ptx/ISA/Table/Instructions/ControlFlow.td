//===- ControlFlow.td - Control flow --------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Control flow" in {
  def Bra : Instruction<"bra", "Branches to a label"> {
    let hasCustomOp = true;
  }
  def BrxIdx : Instruction<"brx.idx", "Branches through a table of labels"> {
    let hasCustomOp = true;
  }
  def Call : Instruction<"call", "Calls a function"> {
    let hasCustomOp = true;
  }
  def Ret : Instruction<"ret", "Returns from a function"> {
    let hasCustomOp = true;
  }
  def Exit : Instruction<"exit", "Ends the thread">;
}

def : Form<Bra, ".uni?", "target: label">, Does<[Volatile]>;
def : Form<BrxIdx, ".uni?", "index: u32, targets: label", "6.0 sm_30">,
      Does<[Volatile]>;

// The op checks results and arguments against the callee's signature.
let effects = [Ordering, Convergent] in {
  def : Form<Call, ".uni?",
             "out results?: list, callee: callee, arguments?: list">;
  def : Form<Call, ".uni?", [{out results?: list, pointer: reg u64 or u32,
                              arguments?: list, targets: callees}],
             "2.1 sm_20">;
}

def : Form<Ret, ".uni?", "">, Does<[Volatile]>;
def : Form<Exit, "", "">, Does<[Ordering, EndsThread]>;
