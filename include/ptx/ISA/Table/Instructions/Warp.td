//===- Warp.td - Warp collectives -----------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Warp collectives" in {
  def Vote
      : Instruction<"vote",
                    "Combines a predicate across a warp, unsynchronized">;
  def VoteSync
      : Instruction<"vote.sync", "Combines a predicate across a warp"> {
    let stem = "vote";
  }
  def MatchSync
      : Instruction<"match.sync", "Finds the lanes that hold the same value"> {
    let stem = "match";
    let pattern = "match.*.sync";
  }
  def Activemask : Instruction<"activemask", "The lanes that are active">;
  def ReduxSync : Instruction<"redux.sync", "Reduces a value across a warp"> {
    let stem = "redux";
  }
  def ElectSync : Instruction<"elect.sync", "Chooses one lane as the leader"> {
    let stem = "elect";
  }
}

def VoteMode : Group<".all .any .uni">;

def VoteNeedsSync : Removed<"mode", "6.4 sm_70", "use 'vote.sync'">;

// Every result depends on which other threads execute the instruction.
let effects = [Convergent, Volatile] in {
  def : Form<Vote, "mode=VoteMode t=.pred", "out d: t, a: pred", "1.2 sm_12",
             [VoteNeedsSync]>;
  def : Form<Vote, "mode=.ballot t=.b32", "out d: t, a: pred", "2.0 sm_20",
             [VoteNeedsSync]>;

  foreach slots = ["mode=VoteMode t=.pred", "mode=.ballot t=.b32"] in
    def : Form<VoteSync, ".sync " # slots, "out d: t, a: pred, membermask: u32",
               "6.0 sm_30">;

  def : Form<MatchSync, "mode=.any .sync t=.b32|.b64",
             "out d: u32, a: t, membermask: u32", "6.0 sm_70">;
  def : Form<MatchSync, "mode=.all .sync t=.b32|.b64",
             "out d: sink u32 | out p?: sink pred, a: t, membermask: u32",
             "6.0 sm_70",
             [Requires<"!issink(d) || !issink(p)",
                       "only one of the two results may be '_'">]>;

  def : Form<Activemask, "t=.b32", "out d: t", "6.2 sm_30">;

  defvar redux = "out dst: t, src: t, membermask: u32";
  def : Form<ReduxSync, ".sync op=.add|.min|.max t=Int32Type", redux,
             "7.0 sm_80">;
  def : Form<ReduxSync, ".sync op=BoolOperation t=.b32",
             "out dst: u32, src: u32, membermask: u32", "7.0 sm_80">;
  def : Form<ReduxSync, ".sync op=.min|.max .abs? .NaN? t=.f32", redux,
             "8.6 sm_100a; 8.8 sm_100f">;

  def : Form<ElectSync, ".sync",
             "out d: sink u32 | out p: pred, membermask: u32", "8.0 sm_90">;
}
