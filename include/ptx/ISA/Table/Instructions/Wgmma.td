//===- Wgmma.td - Warpgroup matrices --------------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Warpgroup matrices" in {
  def WgmmaMmaAsync
      : Instruction<"wgmma.mma_async",
                    "Starts a matrix multiply-accumulate across a warpgroup">;
  def WgmmaMmaAsyncSp
      : Instruction<"wgmma.mma_async.sp",
                    "Starts a sparse multiply-accumulate across a warpgroup"> {
    let stem = "wgmma.mma_async";
  }
  def WgmmaFence
      : Instruction<"wgmma.fence",
                    "Orders register accesses before warpgroup operations">;
  def WgmmaCommitGroup
      : Instruction<"wgmma.commit_group",
                    "Closes a group of warpgroup operations">;
  def WgmmaWaitGroup
      : Instruction<"wgmma.wait_group",
                    "Waits for older groups of warpgroup operations">;
}
