//===- Warp.td - Warp collectives -----------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Warp collectives" in {
  def Vote
      : Instruction<"vote",
                    "Combines a predicate across a warp, without synchronizing">;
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
