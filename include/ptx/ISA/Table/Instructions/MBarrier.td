//===- MBarrier.td - Barriers in memory -----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Barriers in memory" in {
  def MbarrierInit : Instruction<"mbarrier.init", "Initializes an mbarrier">;
  def MbarrierInval : Instruction<"mbarrier.inval", "Invalidates an mbarrier">;
  def MbarrierExpectTx
      : Instruction<"mbarrier.expect_tx",
                    "Adds to the transactions that an mbarrier awaits">;
  def MbarrierCompleteTx
      : Instruction<"mbarrier.complete_tx",
                    "Completes transactions on an mbarrier">;
  def MbarrierArrive
      : Instruction<"mbarrier.arrive", "Arrives at an mbarrier">;
  def MbarrierArriveDrop
      : Instruction<"mbarrier.arrive_drop",
                    "Arrives at an mbarrier and leaves it for good">;
  def CpAsyncMbarrierArrive
      : Instruction<"cp.async.mbarrier.arrive",
                    "Arrives at an mbarrier when earlier copies finish">;
  def MbarrierTestWait
      : Instruction<"mbarrier.test_wait",
                    "Tests whether a phase of an mbarrier is complete">;
  def MbarrierTryWait
      : Instruction<"mbarrier.try_wait",
                    "Waits a while for a phase of an mbarrier">;
  def MbarrierPendingCount
      : Instruction<"mbarrier.pending_count",
                    "The arrivals that a saved mbarrier state lacks">;
  def MbarrierCheckLayout
      : Instruction<"mbarrier.check_layout",
                    "Tests the layout of an mbarrier">;
}
