//===- Barrier.td - Barriers and fences -----------------------------------===//
//
// Part of mlir-ptx, under the Apache License v2.0 with LLVM Exceptions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

let chapter = "Barriers and fences" in {
  def Bar
      : Instruction<"bar", "Block barrier that whole warps reach together">;
  def Barrier : Instruction<"barrier", "Block barrier">;
  def BarWarpSync : Instruction<"bar.warp.sync", "Warp barrier">;
  def BarrierCluster : Instruction<"barrier.cluster", "Cluster barrier">;
  def Membar : Instruction<"membar", "Orders memory accesses at a level">;
  def Fence : Instruction<"fence", "Orders memory accesses">;
  def Griddepcontrol
      : Instruction<"griddepcontrol", "Synchronizes with dependent grids">;
  def ClusterlaunchcontrolTryCancel
      : Instruction<"clusterlaunchcontrol.try_cancel",
                    "Asks to cancel a cluster that has not started">;
  def ClusterlaunchcontrolQueryCancel
      : Instruction<"clusterlaunchcontrol.query_cancel",
                    "Decodes the answer to a cancellation">;
}
